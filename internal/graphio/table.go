package graphio

import (
	"cmp"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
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
