package table

import (
	"cmp"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// delimited reads an edge list or a node table. Pieces of the file are parsed in parallel into blocks, which keep each
// property's cells as text; only when all are seen is a column's type known and its cells converted.
type delimited struct {
	reader
	*layout
	headings   headings
	keys       []int            // the columns of the source and target, or of the id
	spaces     []*records.Space // for each of keys
	fewest     int              // cells in a row
	properties []int            // the columns that fill a property
}

// block is the rows of one piece.
type block struct {
	first int // the number of its first row in the whole table
	refs  [2][]records.Ref
	lines []int   // for each row of a node table
	cells []cells // for each of the table's properties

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
func (in reader) startTable(source *pieces) (*delimited, error) {
	top := ""
	for size := pieceBytes; size <= MaxRecordBytes; size *= 4 {
		if err := source.fill(size); err != nil {
			return nil, err
		}
		if top = string(source.pending); source.ended {
			break
		}
		if top = top[:strings.LastIndexAny(top, "\r\n")+1]; input.CountLines(top) > in.SkipLines+2*maxTitleRows {
			break
		}
	}
	if err := source.Check(top, 1); err != nil {
		return nil, err
	}
	l, err := in.findLayout(top)
	if err != nil {
		return nil, err
	}
	if len(l.rows) == 0 && l.header == nil {
		if !source.ended {
			return nil, in.Errorf(1, "no row of a table was found at the top of the file")
		}
		return nil, in.Errorf(0, "the file has no rows")
	}
	if in.LoneHeader != "" && l.header == nil && len(in.Columns) == 0 && !in.NoHeader {
		return nil, in.Errorf(0, "the file has no header, and %s has nothing else", in.LoneHeader).
			WithHint("if they are one table, join them: cat HEADER ROWS | cgdb import DB -; otherwise leave that file out")
	}
	if in.LoneHeader = ""; len(l.rows) == 0 {
		in.LoneHeader = in.Path
	}
	source.pending, source.line = source.pending[l.start:], 1+input.CountLines(top[:l.start])
	t := &delimited{reader: in, layout: l, fewest: l.fewestCells()}
	if t.headings, err = in.tableHeadings(l); err != nil {
		return nil, err
	}
	t.keys, t.spaces = in.keyColumns(t.headings, l.konect == "bip")
	t.numericIDs = isNumberColumn(l.rows, t.keys[0]) && t.keys[0] == 0
	for i, h := range t.headings {
		if h.Name != "" {
			t.properties = append(t.properties, i)
		}
	}
	if l.header == nil {
		in.Notef("separated by %s; no header, so the first row is data", l.delimiter)
	} else {
		in.Notef("separated by %s, with a header", l.delimiter)
	}
	in.Notef("%s", t.headings.describe())
	t.noteFloatIDs()
	return t, nil
}

// keyColumns returns the columns that hold ids, and the space of each.
func (in reader) keyColumns(hs headings, bipartite bool) ([]int, []*records.Space) {
	if id := hs.index(isID); id >= 0 {
		return []int{id}, []*records.Space{in.Space(hs[id].space)}
	}
	source, target := hs.index(isSource), hs.index(isTarget)
	left, right := hs[source].space, hs[target].space
	if bipartite {
		left, right = "Left", "Right"
	}
	return []int{source, target}, []*records.Space{in.Space(in.SourceLabel, left), in.Space(in.TargetLabel, right)}
}

// parsePieces lets each worker in turn cut a piece off the file, and parse it while the others read on.
func (t *delimited) parsePieces(source *pieces) ([]*block, error) {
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
	err := parallel.For(t.Context, workers, workers, func(_, _ int) error {
		parser := rowParser{delimited: t, cells: make([]cells, len(t.properties))}
		for b, piece, line := take(nil, false); len(piece) > 0; {
			if b.failure = source.Check(records.AsString(piece), line); b.failure == nil {
				parser.parse(records.AsString(piece), line, b)
			}
			b, piece, line = take(piece, b.failure != nil || len(b.bad) > 0 && !t.SkipBadRows)
		}
		return nil
	})
	return blocks, err
}

// assemble joins the blocks into a set of nodes or edges.
func (t *delimited) assemble(blocks []*block) error {
	rows, comments := 0, 0
	for _, b := range blocks {
		if b.failure != nil {
			return b.failure
		}
		for _, bad := range b.bad {
			if err := t.BadRow(bad); err != nil {
				return err
			}
		}
		t.Graph.SkippedRows += b.unlistedBad
		b.first, rows, comments = rows, rows+len(b.refs[0]), comments+b.comments
	}
	if comments > 0 {
		t.Notef("skipped %s among the rows", diag.Count(comments, "comment"))
	}
	var refs [2][]records.Ref
	var lines []int
	for k := range t.keys {
		refs[k] = hugepage.Make[records.Ref](rows)
	}
	err := parallel.For(t.Context, parallel.Workers(0), len(blocks), func(_, i int) error {
		for k := range t.keys {
			copy(refs[k][blocks[i].first:], blocks[i].refs[k])
			blocks[i].refs[k] = nil
		}
		return nil
	})
	var properties records.Properties
	if err = cmp.Or(err, t.convertColumns(blocks, rows, &properties)); err != nil {
		return err
	}
	for _, b := range blocks {
		lines = append(lines, b.lines...)
	}
	if t.addRows(t.spaces, refs, lines, properties); len(t.Nodes) > 0 {
		return t.checkTotalRow(t.Nodes[0])
	}
	return nil
}

// addRows makes a table's rows edges if they have two ids each, and otherwise nodes.
func (in reader) addRows(spaces []*records.Space, refs [2][]records.Ref, lines []int, properties records.Properties) {
	if len(spaces) == 2 {
		edges := in.NewEdges(spaces[0], spaces[1])
		edges.Sources, edges.Targets, edges.Properties = refs[0], refs[1], properties
	} else {
		nodes := in.NewNodes(spaces[0])
		nodes.Numbers, nodes.Lines, nodes.Properties = refs[0], lines, properties
	}
}
