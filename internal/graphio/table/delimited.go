package table

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/spreadsheet"
)

// delimited reads an edge list or a node table. Pieces of the file are parsed in parallel into blocks, which keep each
// property's cells as text; only when all are seen is a column's type known and its cells converted.
type delimited struct {
	*shape
	*layout
	ids        []idColumn
	properties []int // the columns that fill a property
	fewest     int   // cells in a row
	numericIDs bool  // in the first column, so that a row that starts with # is a comment
	listedBad  int   // rows in the blocks that are summed up
}

func (t *delimited) property(i int) *heading { return &t.headings[t.properties[i]] }

// block is the rows of one piece.
type block struct {
	first    int // the number of its first row in the whole table
	refs     [2][]records.Ref
	lines    []int            // for each row, unless it is an edge
	lineRuns records.LineRuns // for edges
	cells    []cells          // for each of the table's properties

	room *spill.Room
	text []byte   // of all the cells
	ends []uint32 // of all the cells

	parsed      bool
	failure     error
	bad         []*diag.Error
	unlistedBad int
	comments    int
}

// reader reads one file as a table.
type reader struct{ *input.File }

// ReadDelimited reads a table saved as text.
func ReadDelimited(file *input.File) error {
	from, err := file.Decode("")
	if err != nil {
		return err
	}
	return reader{file}.readText(from)
}

func (in reader) readText(from *input.Text) error {
	source := &pieces{Text: from, line: 1}
	l, err := in.readTop(source, in.findLayout)
	if err != nil {
		return err
	}
	if l.matrix != nil {
		return in.readMatrix(source, l, l.matrix)
	}
	t, err := in.startTable(l, source.line)
	if err != nil {
		return err
	}
	blocks, err := t.parsePieces(source)
	if err != nil {
		return err
	}
	return t.assemble(blocks)
}

// readTop finds the layout, and leaves source at the first row of data.
func (in reader) readTop(source *pieces, findLayout func(top string, whole bool) (*layout, error)) (*layout, error) {
	top := ""
	for size := pieceBytes; size <= MaxRecordBytes; size *= 4 {
		if err := source.fill(size); err != nil {
			return nil, err
		}
		top = string(source.pending)
		if source.ended {
			break
		}
		top = top[:strings.LastIndexAny(top, "\r\n")+1]
		if input.CountLines(top) > in.SkipLines+2*maxTitleRows {
			break
		}
	}
	if err := source.Check(top, 1); err != nil {
		return nil, err
	}
	l, err := findLayout(top, source.ended)
	if err != nil {
		return nil, err
	}
	if len(l.sampled) == 0 && l.header == nil {
		if !source.ended {
			return nil, in.Errorf(1, "no row of a table was found at the top of the file")
		}
		return nil, in.Errorf(0, "the file has no rows")
	}
	if in.LoneHeader != "" && l.header == nil && len(in.Columns) == 0 && !in.NoHeader {
		return nil, in.Errorf(0, "the file has no header, and %s has nothing else", in.LoneHeader).
			WithHint("if they are one table, join them: cat HEADER ROWS | cgdb import DB -; otherwise leave that file out")
	}
	in.LoneHeader = ""
	if len(l.sampled) == 0 {
		in.LoneHeader = in.Path
	}
	source.pending, source.line = source.pending[l.start:], 1+input.CountLines(top[:l.start])
	return l, nil
}

// startTable works out what each column means.
func (in reader) startTable(l *layout, firstLine int) (*delimited, error) {
	width := len(in.Columns)
	if l.header == nil {
		width = max(width, l.width)
	}
	titles := slices.Clone(l.header)
	for i := 0; i < len(titles) && !in.Raw; i++ {
		titles[i] = spreadsheet.Unguard(titles[i])
	}
	s := &shape{
		reader:    in,
		top:       &top{rows: cellsOf(l.sampled), width: l.width, titled: l.header != nil || len(in.Columns) > 0},
		headings:  in.parseHeadings(titles, width, !in.Raw && IsCapitalized(titles)),
		firstLine: firstLine, konect: l.konect,
	}
	if err := s.readShape(); err != nil {
		return nil, err
	}
	t := &delimited{shape: s, layout: l, ids: s.idColumns(), fewest: l.fewestCells()}
	t.numericIDs = s.keys[0] == 0 && isNumberColumn(l.sampled, 0)
	for i, h := range t.headings {
		if h.name != "" {
			t.properties = append(t.properties, i)
		}
	}
	if l.header == nil {
		in.Notef("separated by %s; no header, so the first row is data", l.delimiter)
	} else {
		in.Notef("separated by %s, with a header", l.delimiter)
	}
	in.Notef("%s", t.headings.describe())
	return t, t.prepareTimes()
}

// parsePieces lets each worker in turn cut a piece off the file, and parse it while the others read on.
func (t *delimited) parsePieces(source *pieces) ([]*block, error) {
	var (
		mu      sync.Mutex
		blocks  []*block
		summed  int // see sumUp
		stopped bool
	)
	take := func(buffer []byte, last *block) (b *block, piece []byte, line int) {
		mu.Lock()
		defer mu.Unlock()
		if last != nil {
			last.parsed, stopped = true, stopped || last.failure != nil || last.unlistedBad > 0 && !t.SkipBadRows
		}
		if stopped {
			return nil, nil, 0
		}
		for ; summed < len(blocks) && blocks[summed].parsed; summed++ {
			t.sumUp(blocks[0], blocks[summed])
		}
		t.Graph.Room.Hold(t.blockBytes(), "the import")
		b = &block{cells: make([]cells, len(t.properties))}
		blocks = append(blocks, b)
		piece, line, b.failure = source.next(t.delimiter, buffer)
		stopped = len(piece) == 0
		return b, piece, line
	}
	workers := parallel.Workers(0)
	err := parallel.For(t.Context, workers, workers, func(_, _ int) error {
		defer func() { // after a panic too
			mu.Lock()
			stopped = true
			mu.Unlock()
		}()
		parser := rowParser{delimited: t, cells: make([]cells, len(t.properties))}
		for b, piece, line := take(nil, nil); len(piece) > 0; {
			b.failure = source.Check(records.AsString(piece), line)
			if b.failure == nil {
				parser.parse(records.AsString(piece), line, b)
			}
			b, piece, line = take(piece, b)
		}
		return nil
	})
	return blocks, err
}

// blockBytes is what a block takes beside its rows.
func (t *delimited) blockBytes() int64 {
	return int64(unsafe.Sizeof(block{})) + int64(len(t.properties))*int64(unsafe.Sizeof(cells{}))
}

// sumUp moves a block's evidence to the first, and forgets the bad rows that will not be listed, since both would
// otherwise grow with the file.
func (t *delimited) sumUp(first, b *block) {
	for i := 0; i < len(b.cells) && b != first; i++ {
		first.cells[i].merge(b.cells[i].evidence)
		b.cells[i].evidence = nil
	}
	if t.listedBad >= input.MaxListed {
		b.bad, b.unlistedBad = nil, b.unlistedBad+len(b.bad)
	}
	t.listedBad += len(b.bad)
}

// assemble joins the blocks into a set of nodes or edges.
func (t *delimited) assemble(blocks []*block) error {
	rows, comments := 0, 0
	for _, b := range blocks {
		b.first, rows, comments = rows, rows+len(b.refs[0]), comments+b.comments
		t.GoodRows = rows
		for _, bad := range b.bad {
			if err := t.BadRow(bad); err != nil {
				return err
			}
		}
		if b.failure != nil {
			return b.failure
		}
		t.BadRows += b.unlistedBad
	}
	t.noteComments(comments)
	refs, lines, err := t.joinIDs(blocks, rows)
	properties := t.NewProperties()
	if err = cmp.Or(err, t.convertColumns(blocks, rows, &properties)); err != nil {
		return err
	}
	for _, b := range blocks {
		spill.Drop(b.room, &b.text)
		spill.Drop(b.room, &b.ends)
		b.cells = nil
	}
	t.Graph.Room.Release(int64(len(blocks)) * t.blockBytes())
	if err := t.addRows(t.ids, refs, lines, properties); err != nil || len(t.keys) < 2 {
		return err
	}
	t.Edges[len(t.Edges)-1].Lines = t.joinLineRuns(blocks)
	return nil
}

// joinLineRuns returns the lines of a table of edges. A sheet's rows may not be its lines, and are then left unknown.
func (t *delimited) joinLineRuns(blocks []*block) (runs records.LineRuns) {
	for _, b := range blocks {
		for _, run := range b.lineRuns {
			if run.Row += b.first; len(t.RowOfLine) == 0 && runs.Breaks(run.Row, run.Line) {
				runs = spill.Push(b.room, runs, run)
			}
		}
		spill.Free(b.room, b.lineRuns)
	}
	return runs
}

// joinIDs moves the blocks' refs, and the lines of nodes, into one array each.
func (t *delimited) joinIDs(blocks []*block, rows int) (refs [2][]records.Ref, lines []int, err error) {
	room := t.Graph.Room
	if err := t.settleIDs(t.ids); err != nil {
		return refs, nil, err
	}
	for k := range t.keys {
		refs[k] = spill.Make[records.Ref](room, rows)
	}
	if len(t.keys) < 2 {
		lines = spill.Make[int](room, rows)
	}
	return refs, lines, parallel.For(t.Context, parallel.Workers(0), len(blocks), func(_, i int) error {
		b := blocks[i]
		for k := range t.keys {
			copy(refs[k][b.first:], b.refs[k])
			spill.Drop(room, &b.refs[k])
		}
		if lines != nil {
			copy(lines[b.first:], b.lines)
			spill.Drop(room, &b.lines)
		}
		return nil
	})
}
