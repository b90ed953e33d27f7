package table

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

const (
	sampledRows  = 200 // how many rows the delimiter is judged by
	maxTitleRows = 20
)

// layout is how a table is arranged, as its first rows show.
type layout struct {
	delimiter Delimiter
	header    []string // nil if there is none
	sampled   []sampledRow
	whole     bool        // whether the sampled rows are all that there are
	width     int         // the usual number of cells in a row
	matrix    *matrixForm // nil unless the table is one
	konect    string      // "sym", "asym" or "bip" in a KONECT file
	start     int         // where the data begins
}

type sampledRow struct {
	cells      []string
	width      int
	start, end int
	afterBlank bool
	comment    bool
	quoted     bool // it starts with a quote
}

// sample splits the first rows of text, leaving out the empty ones.
func sample(text string, at int, d Delimiter, count int) (rows []sampledRow) {
	blank := false
	for data := 0; at < len(text) && data < count; {
		var r Record
		row := sampledRow{start: at, afterBlank: blank, quoted: text[at] == '"', comment: isComment(text[d.SkipPadding(text, at):])}
		if row.comment {
			end, next := input.LineEnd(text, at)
			d.Split(strings.TrimLeft(text[at:end], "#%/ \t"), 0, &r)
			r.next = next
		} else {
			d.Split(text, at, &r)
		}
		row.cells, row.width, row.end, at = r.Cells, r.width, r.next, r.next
		blank = len(r.Cells) == 0
		if !blank {
			rows = append(rows, row)
		}
		if !blank && !row.comment {
			data++
		}
	}
	return rows
}

// isComment reports whether a line is certainly a comment. One such as "#rust,#go" may be data.
func isComment(line string) bool {
	if strings.HasPrefix(line, "// ") {
		return true
	}
	return mayBeComment(line) && (len(line) == 1 || input.IsSpace(line[1]) || line[1] == line[0])
}

func mayBeComment(line string) bool { return line != "" && (line[0] == '#' || line[0] == '%') }

func withoutComments(rows []sampledRow) []sampledRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row sampledRow) bool { return row.comment })
}

func cellsOf(rows []sampledRow) [][]string {
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = row.cells
	}
	return cells
}

// usualWidth returns the commonest number of cells in a row; of two as common, the later one.
func usualWidth(rows []sampledRow) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		counts[len(row.cells)]++
		if counts[len(row.cells)] >= counts[width] {
			width = len(row.cells)
		}
	}
	return width
}

// findLayout reads the top of a table, or all of it if whole.
func (in reader) findLayout(text string, whole bool) (l *layout, err error) {
	l, all := in.sampleTop(text, whole)
	l.matrix, err = in.findMatrix(l)
	if l.matrix != nil || err != nil {
		return l, err
	}
	return l, in.settleHeader(l, text, all)
}

// sampleTop finds the delimiter, and splits the first rows. It also returns them with the comments among them.
func (in reader) sampleTop(text string, whole bool) (l *layout, all []sampledRow) {
	l = &layout{}
	for skipped := 0; skipped < in.SkipLines && l.start < len(text); skipped++ {
		_, l.start = input.LineEnd(text, l.start)
	}
	end, next := input.LineEnd(text, l.start)
	first := text[l.start:end]
	if words := strings.Fields(strings.TrimPrefix(first, "%")); isComment(first) && first[0] == '%' && len(words) > 0 &&
		slices.Contains([]string{"sym", "asym", "bip"}, words[0]) {
		l.konect = words[0]
	}
	if name, forExcel := strings.CutPrefix(strings.Trim(first, `"`), "sep="); forExcel {
		l.delimiter, _ = ParseDelimiter(name)
		l.start = next
	}
	if given, ok := ParseDelimiter(in.Delimiter); ok {
		l.delimiter = given
	} else if l.delimiter == 0 {
		l.delimiter = findDelimiter(text, l.start)
	}
	all = sample(text, l.start, l.delimiter, topRows)
	l.sampled = withoutComments(all)
	l.width, l.whole = usualWidth(l.sampled), whole && len(l.sampled) < topRows
	return l, all
}

// settleHeader finds the header, in a row or a comment, and where the data begins. It asks if it cannot tell.
func (in reader) settleHeader(l *layout, text string, all []sampledRow) error {
	if err := in.findHeader(l, text); err != nil {
		return err
	}
	if l.header == nil && len(l.sampled) > 0 {
		l.start = l.sampled[0].start
		if i := slices.IndexFunc(all, func(row sampledRow) bool { return row.start == l.start }); i > 0 && !in.NoHeader {
			l.header = commentedHeader(all[i-1], l.width)
		}
	}
	if l.header == nil && !in.NoHeader && l.mayHaveHeader() {
		err := in.Errorf(input.CountLines(text[:l.start])+1, "this row is unlike those below it, and may be a header").
			WithHint("use --header if it names the columns, or else --no-header")
		err.Rows = preview(nil, cellsOf(l.sampled))
		return err
	}
	return nil
}

// findDelimiter prefers one that shows a known header, and then one that splits most rows.
func findDelimiter(text string, at int) Delimiter {
	candidates := []Delimiter{'\t', ';', ',', '|', ' '}
	samples := map[Delimiter][]sampledRow{}
	for _, d := range candidates {
		samples[d] = withoutComments(sample(text, at, d, sampledRows))
	}
	if rows := samples[' ']; len(rows) > 0 && len(rows[0].cells) == 1 && isIDName(rows[0].cells[0]) && !strings.Contains(rows[0].cells[0], ":") {
		return ',' // a single column, whose ids may have spaces
	}
	best, earliest := Delimiter(0), len(text)
	for _, d := range candidates[:len(candidates)-1] {
		for _, row := range samples[d][:min(len(samples[d]), maxTitleRows)] {
			if row.start < earliest && len(row.cells) > 1 && isKeyHeader(row.cells) {
				best, earliest = d, row.start
			}
		}
	}
	if best != 0 {
		return best
	}
	for _, d := range candidates {
		split := 0
		for _, row := range samples[d] {
			if len(row.cells) > 1 {
				split++
			}
		}
		if split > 0 && split*2 >= len(samples[d]) && !splitsBetterAtSpaces(d, samples[d], samples[' ']) {
			return d
		}
	}
	return ' '
}

// splitsBetterAtSpaces recognises numbers between a mix of tabs and spaces, and rows such as "ann raj 0,5".
func splitsBetterAtSpaces(d Delimiter, rows, atSpaces []sampledRow) bool {
	if len(atSpaces) == 0 {
		return false
	}
	body := atSpaces[min(1, len(atSpaces)-1):]
	switch d {
	case '\t':
		ragged := slices.ContainsFunc(rows[min(1, len(rows)-1):], func(row sampledRow) bool {
			return len(row.cells) < 2 || slices.ContainsFunc(row.cells[:2], func(cell string) bool { return !isNumber(cell) })
		})
		return ragged && isNumberColumn(body, 0) && isNumberColumn(body, 1)
	case ',':
		return !slices.ContainsFunc(body, func(row sampledRow) bool {
			return len(row.cells) < 3 || strings.Contains(row.cells[0]+row.cells[1], ",") || !isNumber(row.cells[2])
		})
	}
	return false
}
