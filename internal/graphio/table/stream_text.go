package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

func (s *Stream) surveyText(in *input.File) error {
	t, source, err := s.startText(in)
	if err != nil {
		return err
	}
	for i := range t.properties {
		s.column(t.property(i).name)
	}
	comments := 0
	err = t.eachBlock(source, func(b *block) error {
		for i := range b.cells {
			s.column(t.property(i).name).add(t.property(i), &b.cells[i])
		}
		comments += b.comments
		return s.Emit(newBatch(in, surveying))
	})
	if err != nil || comments == 0 {
		return err
	}
	t.noteComments(comments)
	return s.Emit(newBatch(in, surveying))
}

func (c *surveyedColumn) add(h *heading, later *cells) {
	c.merge(later.evidence)
	if later.ruledOut&asInteger == 0 {
		return
	}
	for _, mark := range []readings{withPoint, withComma} {
		if (c.ruledOut|c.fractions)&mark != 0 {
			continue
		}
		parse := scalarParser(h, mark)
		later.each(func(_ int, cell string, _ int) {
			if parse(cell).Kind() == value.KindFloat {
				c.fractions |= mark
			}
		})
	}
}

func (s *Stream) readText(in *input.File, partition []value.Field) error {
	t, source, err := s.startText(in)
	if err != nil {
		return err
	}
	in.Notes = nil // the survey has given them
	surveyed := make([]evidence, len(t.properties))
	for i := range surveyed {
		surveyed[i] = s.column(t.property(i).name).evidence
	}
	file, chosen := provenHabits(surveyed), make([]readings, len(surveyed))
	for i := range chosen {
		if !s.Wants(t.property(i).name) {
			continue
		}
		chosen[i], err = t.chooseReading(t.property(i), &surveyed[i], file)
		if err != nil {
			return err
		}
	}
	return t.eachBlock(source, func(b *block) error {
		var converted records.Properties
		for i, reading := range chosen {
			name := t.property(i).name
			if !s.Wants(name) {
				continue
			}
			if b.cells[i].ruledOut&^surveyed[i].ruledOut != 0 {
				return in.Errorf(0, "the file changed while it was being read")
			}
			if err := t.convertColumn([]*block{b}, i, len(b.lines), reading, &converted); err != nil {
				return err
			}
			column := converted.Column(name)
			if s.column(name).fractions&reading != 0 {
				widen(column)
			}
		}
		for row, line := range b.lines {
			b.lines[row] = cmp.Or(in.RowOfLine[line], line)
		}
		return s.emitRows(in, converted.Columns, partition, b.lines)
	})
}

// eachBlock parses the pieces in turn. A bad row is an error.
func (t *delimited) eachBlock(source *pieces, visit func(*block) error) error {
	parser := rowParser{delimited: t, cells: make([]cells, len(t.properties))}
	return source.each(t.delimiter, func(piece string, line int) error {
		b := &block{cells: make([]cells, len(t.properties))}
		parser.parse(piece, line, b)
		if len(b.bad) > 0 {
			return b.bad[0]
		}
		return visit(b)
	})
}

// startText prepares a table in which every column is a property, and leaves source at its first row.
func (s *Stream) startText(file *input.File) (t *delimited, source *pieces, err error) {
	from, err := file.Decode("")
	if err != nil {
		return nil, nil, err
	}
	in, source := reader{file}, &pieces{Text: from, line: 1}
	l, err := in.readTop(source, func(top string, whole bool) (*layout, error) { return in.findPlainLayout(top, whole, s.Keys) })
	if err != nil {
		return nil, nil, err
	}
	titles, width := slices.Clone(l.header), 0
	for i := range titles {
		titles[i] = spreadsheet.Unguard(titles[i])
	}
	if l.header == nil {
		width = len(slices.MaxFunc(l.sampled, byLength).cells)
	}
	t = &delimited{shape: &shape{reader: in, headings: in.parseHeadings(titles, width, false)}, layout: l}
	t.fewest, t.numericIDs = l.fewestCells(), isNumberColumn(l.sampled, 0)
	var names []string
	for i := range t.headings {
		h := &t.headings[i]
		if h.role == isIgnored {
			continue
		}
		if h.role != isProperty {
			h.role = isID // neo4j-admin's ids and ends, each of which is an integer or text by itself
		}
		h.name = strings.TrimPrefix(cmp.Or(h.name, h.title, untitledColumn(i)), records.PropertyPrefix)
		if slices.Contains(in.TextColumns, i) || slices.Contains(in.Options.Text, h.name) {
			h.kind = value.KindString
		}
		h.keptAsTimes = slices.Contains(in.Times, h.name)
		if slices.Contains(names, h.name) {
			return nil, nil, in.Errorf(0, "two columns are named %s", input.Excerpt(h.name)).
				WithHint("name them apart, or read each row as a list with LOAD CSV")
		}
		t.properties, names = append(t.properties, i), append(names, h.name)
	}
	err = t.prepareTimes()
	for i := range t.headings {
		if !s.Wants(t.headings[i].name) {
			t.headings[i].timeFamilies = 0 // a stray cell matters only where it is read
		}
	}
	return t, source, err
}

func untitledColumn(i int) string { return "column" + strconv.Itoa(i+1) }

// findPlainLayout is findLayout for a table that need not be a graph's, so that its header may have any words. Where
// an import would see none, or would ask, the keys that the statement reads decide, or else the look of the first row.
func (in reader) findPlainLayout(text string, whole bool, keys []string) (*layout, error) {
	given := in.Options
	defer func() { in.Options = given }()
	l, rows := in.sampleTop(text, whole)
	if len(l.sampled) == 0 {
		return l, nil
	}
	if l.delimiter == ' ' && in.Format != "edges" && len(l.sampled[0].cells) == 1 { // one column, whose cells may have spaces
		in.Delimiter = ","
		l, rows = in.sampleTop(text, whole)
	}
	known := *l
	if in.settleHeader(&known, text, rows) == nil && known.header != nil {
		return &known, nil
	}
	first := l.sampled[0].cells
	isData := l.sharesAnID(0) || slices.ContainsFunc(first, func(cell string) bool { return cell != "" && contentOf(cell) != texts })
	for i, cell := range first {
		if slices.Contains(keys, cell) {
			isData = false
			break
		}
		isData = isData || cell != "" && slices.Contains(keys, untitledColumn(i))
	}
	in.Header, in.NoHeader = !isData, isData
	return l, in.settleHeader(l, text, rows)
}
