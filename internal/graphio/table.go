package graphio

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

// table reads an edge list or a node table. Pieces of the file are parsed in parallel into blocks, which keep each
// property's cells as text; only when all are seen is a column's type known and its cells converted.
type table struct {
	*input
	*layout
	headings   headings
	keys       []int      // the columns of the source and target, or of the id
	spaces     []*idSpace // for each of keys
	fewest     int        // cells in a row
	properties []int      // the columns that fill a property
}

// block is the rows of one piece.
type block struct {
	first int // the number of its first row in the whole table
	refs  [2][]ref
	lines []int   // for each row of a node table
	cells []cells // for each of the table's properties

	failure     error
	bad         []*diag.Error
	unlistedBad int
	comments    int
}

func readTable(in *input) error {
	from, err := in.text("")
	if err != nil {
		return err
	}
	source := &pieces{text: from, line: 1}
	t, err := in.startTable(source)
	if err != nil {
		return err
	}
	blocks, err := t.parsePieces(source)
	if err != nil {
		return err
	}
	return t.assemble(blocks)
}

// startTable reads the top of the file and leaves source at the first row of data.
func (in *input) startTable(source *pieces) (*table, error) {
	top := ""
	for size := pieceBytes; size <= maxRecordBytes; size *= 4 {
		if err := source.fill(size); err != nil {
			return nil, err
		}
		if top = string(source.pending); source.ended {
			break
		}
		if top = top[:strings.LastIndexAny(top, "\r\n")+1]; countLines(top) > in.SkipLines+2*maxTitleRows {
			break
		}
	}
	if err := source.check(top, 1); err != nil {
		return nil, err
	}
	l, err := in.findLayout(top)
	if err != nil {
		return nil, err
	}
	if len(l.rows) == 0 && l.header == nil {
		if !source.ended {
			return nil, in.errorf(1, "no row of a table was found at the top of the file")
		}
		return nil, in.errorf(0, "the file has no rows")
	}
	if in.loneHeader != "" && l.header == nil && len(in.Columns) == 0 && !in.NoHeader {
		return nil, in.errorf(0, "the file has no header, and %s has nothing else", in.loneHeader).
			WithHint("if they are one table, join them: cat HEADER ROWS | cgdb import DB -; otherwise leave that file out")
	}
	if in.loneHeader = ""; len(l.rows) == 0 {
		in.loneHeader = in.Path
	}
	source.pending, source.line = source.pending[l.start:], 1+countLines(top[:l.start])
	t := &table{input: in, layout: l, fewest: l.fewestCells()}
	if t.headings, err = in.tableHeadings(l); err != nil {
		return nil, err
	}
	t.keys, t.spaces = in.keyColumns(t.headings, l.konect == "bip")
	t.numericIDs = isNumberColumn(l.rows, t.keys[0]) && t.keys[0] == 0
	for i, h := range t.headings {
		if h.name != "" {
			t.properties = append(t.properties, i)
		}
	}
	if l.header == nil {
		in.notef("separated by %s; no header, so the first row is data", l.delimiter)
	} else {
		in.notef("separated by %s, with a header", l.delimiter)
	}
	in.notef("%s", t.headings.describe())
	t.noteFloatIDs()
	return t, nil
}

// floatID matches a whole number that pandas, R or a spreadsheet has saved as a float.
var floatID = regexp.MustCompile(`^\d+\.0$|^\d(\.\d+)?[eE]\+\d\d$`)

func (t *table) noteFloatIDs() {
	for _, row := range t.rows {
		for _, column := range t.keys {
			if column < len(row.cells) && floatID.MatchString(row.cells[column]) {
				t.notef("the id %s is text, and not the node of any integer; if the ids are whole numbers, save them so", excerpt(row.cells[column]))
				return
			}
		}
	}
}

// keyColumns returns the columns that hold ids, and the space of each.
func (in *input) keyColumns(hs headings, bipartite bool) ([]int, []*idSpace) {
	if id := hs.index(isID); id >= 0 {
		return []int{id}, []*idSpace{in.space(hs[id].space)}
	}
	source, target := hs.index(isSource), hs.index(isTarget)
	left, right := hs[source].space, hs[target].space
	if bipartite {
		left, right = "Left", "Right"
	}
	return []int{source, target}, []*idSpace{in.space(in.SourceLabel, left), in.space(in.TargetLabel, right)}
}

// parsePieces lets each worker in turn cut a piece off the file, and parse it while the others read on.
func (t *table) parsePieces(source *pieces) ([]*block, error) {
	var (
		mu      sync.Mutex
		blocks  []*block
		stopped bool
	)
	take := func(buffer []byte, failed bool) (b *block, piece []byte, line int) {
		mu.Lock()
		defer mu.Unlock()
		if stopped = stopped || failed; stopped {
			return nil, nil, 0
		}
		b = &block{cells: make([]cells, len(t.properties))}
		blocks = append(blocks, b)
		piece, line, b.failure = source.next(t.delimiter, buffer)
		stopped = len(piece) == 0
		return b, piece, line
	}
	workers := parallel.Workers(0)
	err := parallel.For(t.ctx, workers, workers, func(_, _ int) error {
		parser := rowParser{table: t, cells: make([]cells, len(t.properties))}
		for b, piece, line := take(nil, false); len(piece) > 0; {
			if b.failure = source.check(asString(piece), line); b.failure == nil {
				parser.parse(asString(piece), line, b)
			}
			b, piece, line = take(piece, b.failure != nil || len(b.bad) > 0 && !t.SkipBadRows)
		}
		return nil
	})
	return blocks, err
}

// rowParser is one worker's scratch space.
type rowParser struct {
	*table
	record   record
	readings []readings
	cells    []cells
	refs     [2][]ref
	ids      [2][]string // those that need the hash table, to be looked up together
	idRows   [2][]uint32

	mayHaveAccents bool // in the current piece
}

func (p *rowParser) parse(text string, line int, b *block) {
	for k := range p.keys {
		p.refs[k], p.ids[k], p.idRows[k] = p.refs[k][:0], p.ids[k][:0], p.idRows[k][:0]
	}
	for i, used := range p.cells {
		p.cells[i] = cells{text: used.text[:0], ends: used.ends[:0]}
	}
	p.mayHaveAccents = !p.Raw && !isASCII(text)
	plainPairs := slices.Equal(p.keys, []int{0, 1}) && (p.header == nil || len(p.headings) == 2) && p.width == 2
	for at := 0; at < len(text); at, line = p.record.next, line+p.record.lines {
		if plainPairs {
			before := len(p.refs[0])
			at = p.parsePairs(text, at)
			line += len(p.refs[0]) - before
		}
		if p.split(text, at) {
			b.comments++
			continue
		}
		if len(p.record.cells) == 0 {
			continue
		}
		if bad := p.checkRow(line); bad == nil {
			p.addRow(line, b)
		} else if len(b.bad) < maxListed {
			b.bad = append(b.bad, bad)
		} else {
			b.unlistedBad++
		}
		if len(b.bad) > 0 && !p.SkipBadRows {
			return
		}
	}
	for k := range p.keys {
		b.refs[k] = slices.Clone(p.refs[k])
		p.spaces[k].refs(p.ids[k], p.idRows[k], b.refs[k])
	}
	for i, c := range p.cells {
		b.cells[i] = cells{slices.Clone(c.text), slices.Clone(c.ends), c.evidence}
	}
}

// parsePairs takes the rows that are just two small integers, and returns where the first other row starts.
func (p *rowParser) parsePairs(text string, at int) int {
	sources, targets, d := p.refs[0], p.refs[1], p.delimiter
	for {
		source, end, ok := leadingRef(text, at)
		if !ok || end == len(text) || !d.matches(text[end]) {
			break
		}
		target, end, ok := leadingRef(text, end+1)
		if ok && end < len(text) && text[end] == '\r' {
			end++
		}
		if !ok || end == len(text) || text[end] != '\n' {
			break
		}
		sources, targets, at = append(sources, source), append(targets, target), end+1
	}
	p.refs[0], p.refs[1] = sources, targets
	return at
}

// split reads the record at text[at:], and reports whether it is a comment.
func (p *rowParser) split(text string, at int) (comment bool) {
	r, rest := &p.record, text[p.delimiter.skipPadding(text, at):]
	p.delimiter.split(text, at, r)
	if mayBeComment(rest) && (p.numericIDs || len(r.cells) < min(2, p.width)) || isComment(rest) {
		_, r.next = lineEnd(text, at)
		r.lines = 1
		return true
	}
	if len(r.cells) > 2 && p.headings[len(p.headings)-1].dictionary {
		end, next := lineEnd(text, at)
		if open := strings.IndexByte(text[at:end], '{'); open >= 0 {
			r.cells, r.next, r.lines, r.unclosed = append(r.cells[:2], text[at+open:end]), next, 1, false
		}
	}
	return false
}

// checkRow says what is wrong with the record, if anything, and notes how each property can be read.
func (p *rowParser) checkRow(line int) *diag.Error {
	row := p.record.cells
	switch {
	case p.record.unclosed:
		return p.errorf(line, "a quote opens a cell and is not closed")
	case len(row) > len(p.headings):
		return p.errorf(line, "the row has %d cells, but the table has %s", len(row), diag.Count(len(p.headings), "column")).
			WithHint("quote a cell that holds the delimiter; --skip-bad-rows leaves such rows out")
	}
	repeatsHeader := len(p.headings) > 1 && p.header != nil
	for _, column := range p.keys {
		if column >= len(row) || row[column] == "" {
			return p.errorf(line, "the row %s has no %s", excerpt(strings.Join(row, string(rune(p.delimiter)))), p.headings[column].role)
		}
		repeatsHeader = repeatsHeader && column < len(p.header) && row[column] == p.header[column]
	}
	if p.record.width < p.fewest {
		return p.errorf(line, "the row has %s, but the header has %d", diag.Count(p.record.width, "cell"), p.fewest).
			WithHint("add a delimiter for each empty cell; --skip-bad-rows leaves such rows out")
	}
	if repeatsHeader && slices.Equal(row, p.header) {
		return p.errorf(line, "the header is repeated here")
	}
	if len(row) == 1 && strings.HasPrefix(row[0], "```") {
		return p.errorf(line, "this line is a code fence, not a row")
	}
	p.readings = p.readings[:0]
	for _, column := range p.properties {
		var possible readings
		if column < len(row) && row[column] != "" {
			var bad *diag.Error
			if possible, bad = p.checkCell(row[column], &p.headings[column], line); bad != nil {
				return bad
			}
		}
		p.readings = append(p.readings, possible)
	}
	return nil
}

func (p *rowParser) addRow(line int, b *block) {
	row, number := p.record.cells, len(p.refs[0])
	for k, column := range p.keys {
		id, direct := directRef(row[column])
		if !direct {
			p.ids[k], p.idRows[k] = append(p.ids[k], p.cleanID(row[column])), append(p.idRows[k], uint32(number))
		}
		p.refs[k] = append(p.refs[k], id)
	}
	for i, column := range p.properties {
		if column < len(row) && row[column] != "" {
			p.cells[i].add(number, line, p.unguard(row[column]), p.readings[i])
		}
	}
	if len(p.keys) == 1 {
		b.lines = append(b.lines, line)
	}
}

func (t *table) unguard(cell string) string {
	if cell[0] != '\'' || t.Raw {
		return cell
	}
	return spreadsheet.Unguard(cell)
}

// cleanID also composes accents, which some systems save as separate characters, so that one name is one node.
func (p *rowParser) cleanID(cell string) string {
	if cell = p.unguard(cell); p.mayHaveAccents {
		return norm.NFC.String(cell)
	}
	return cell
}

func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}

// assemble joins the blocks into a set of nodes or edges.
func (t *table) assemble(blocks []*block) error {
	rows, comments := 0, 0
	for _, b := range blocks {
		if b.failure != nil {
			return b.failure
		}
		for _, bad := range b.bad {
			if err := t.badRow(bad); err != nil {
				return err
			}
		}
		t.graph.SkippedRows += b.unlistedBad
		b.first, rows, comments = rows, rows+len(b.refs[0]), comments+b.comments
	}
	if comments > 0 {
		t.notef("skipped %s among the rows", diag.Count(comments, "comment"))
	}
	var refs [2][]ref
	var lines []int
	for k := range t.keys {
		refs[k] = hugepage.Make[ref](rows)
	}
	err := parallel.For(t.ctx, parallel.Workers(0), len(blocks), func(_, i int) error {
		for k := range t.keys {
			copy(refs[k][blocks[i].first:], blocks[i].refs[k])
			blocks[i].refs[k] = nil
		}
		return nil
	})
	var properties Properties
	if err = cmp.Or(err, t.convertColumns(blocks, rows, &properties)); err != nil {
		return err
	}
	for _, b := range blocks {
		lines = append(lines, b.lines...)
	}
	if t.addRows(t.spaces, refs, lines, properties); len(t.nodes) > 0 {
		return t.checkTotalRow(t.nodes[0])
	}
	return nil
}

// addRows makes a table's rows edges if they have two ids each, and otherwise nodes.
func (in *input) addRows(spaces []*idSpace, refs [2][]ref, lines []int, properties Properties) {
	if len(spaces) == 2 {
		edges := in.newEdges(spaces[0], spaces[1])
		edges.Sources, edges.Targets, edges.Properties = refs[0], refs[1], properties
	} else {
		nodes := in.newNodes(spaces[0])
		nodes.Numbers, nodes.lines, nodes.Properties = refs[0], lines, properties
	}
}

// checkTotalRow catches a spreadsheet's last row of sums, which would otherwise become a node.
func (t *table) checkTotalRow(nodes *Nodes) error {
	last := len(nodes.Numbers) - 1
	if last < 2 || nodes.Numbers[last] < directRefs {
		return nil
	}
	isTotal := false
	nodes.space.each(func(_ int, r ref, id string) {
		if r == nodes.Numbers[last] {
			isTotal = slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.ToLower(strings.TrimSuffix(id, ":")))
		}
	})
	for _, column := range nodes.Columns {
		if !isTotal || column.Kinds&^value.TypeNumber != 0 || column.At(last).IsNull() {
			continue
		}
		total, sum := column.At(last).Float(), 0.0
		for _, v := range column.All() {
			sum += v.Float()
		}
		if ratio := sum / total; ratio > 1.999 && ratio < 2.001 {
			return t.errorf(nodes.lines[last], "this row is a total of the column %s, not a node", excerpt(column.Name)).
				WithHint("remove the row, or use --text to keep it")
		}
	}
	return nil
}
