package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

// matrixReader reads Matrix Market. Each stored entry is one relationship, from its row to its column.
type matrixReader struct {
	wordReader
	edges                  *records.Edges
	rows, columns, entries int
	dense, symmetric, skew bool
	row, column            int // of the last entry of a dense matrix
	fields                 []value.Field
}

func readMatrixMarket(in *input.File) error {
	doc, err := in.Document("")
	if err != nil {
		return err
	}
	r := &matrixReader{wordReader: wordReader{doc}, column: 1}
	if err := r.readHeader(); err != nil {
		return err
	}
	var line table.Record
	seen, plain := 0, plainEdges{sources: r.rows, targets: r.columns}
	for {
		before := len(r.edges.Sources)
		if !r.dense {
			if err := plain.take(doc, r.edges); err != nil {
				return err
			}
			seen += len(r.edges.Sources) - before
		}
		at, ok := r.nextWords(&line)
		if !ok {
			break
		}
		seen++
		if seen > r.entries {
			return r.ErrorAt(at, "the file declares %s, but has more", diag.Count(r.entries, "entry"))
		}
		if bad := r.readEntry(line.Cells, at); bad != nil {
			err = r.BadRow(bad)
		}
		if err = cmp.Or(err, r.Interrupted()); err != nil {
			return err
		}
	}
	if seen != r.entries {
		return r.ErrorAt(r.At, "the file declares %s, but has %d", diag.Count(r.entries, "entry"), seen)
	}
	return nil
}

func (r *matrixReader) readHeader() (err error) {
	r.Peek()
	end, _ := input.LineEnd(r.Text, r.At)
	banner := strings.Fields(strings.ToLower(strings.TrimLeft(r.Text[r.At:end], "%")))
	if len(banner) < 4 || banner[0] != "matrixmarket" || banner[1] != "matrix" {
		return r.Expected("%%MatrixMarket matrix").WithHint("use --format edges for a plain edge list")
	}
	if slices.Contains(banner, "complex") {
		return r.ErrorAt(r.At, "a complex matrix cannot be read as a graph")
	}
	r.dense, r.skew = banner[2] == "array", slices.Contains(banner, "skew-symmetric")
	r.symmetric = r.skew || slices.Contains(banner, "symmetric")
	var line table.Record
	at, ok := r.nextWords(&line)
	sizes := line.Cells
	if !ok || r.dense && len(sizes) != 2 || !r.dense && len(sizes) != 3 {
		r.At = at
		return r.Expected("the size of the matrix")
	}
	if r.rows, err = r.nodeCount(sizes[0], at); err != nil {
		return err
	}
	if r.columns, err = r.nodeCount(sizes[1], at); err != nil {
		return err
	}
	switch {
	case r.symmetric && r.rows != r.columns:
		return r.ErrorAt(at, "a symmetric matrix must be square")
	case !r.dense:
		if r.entries, err = strconv.Atoi(sizes[2]); err != nil || r.entries < 0 {
			return r.ErrorAt(at, "expected the number of entries, but found %s", input.Excerpt(sizes[2]))
		}
	case r.skew:
		r.entries, r.row = r.rows*(r.rows-1)/2, 1
	case r.symmetric:
		r.entries = r.rows * (r.rows + 1) / 2
	default:
		r.entries = r.rows * r.columns
	}
	from, to := r.Space(r.SourceLabel), r.Space(r.TargetLabel)
	if r.rows != r.columns {
		from, to = r.Space(r.SourceLabel, "Row"), r.Space(r.TargetLabel, "Column")
		r.Notef("the matrix is not square, so its rows are %s nodes and its columns %s nodes", from.Label, to.Label)
	}
	from.Numbered = max(from.Numbered, r.rows)
	to.Numbered = max(to.Numbered, r.columns)
	r.edges = r.NewEdges(from, to)
	r.edges.Undirected = r.symmetric && !r.skew
	return nil
}

func (r *matrixReader) readEntry(words []string, at int) (bad *diag.Error) {
	if r.dense {
		return r.readDenseEntry(words, at)
	}
	if len(words) < 2 || len(words) > 3 {
		return r.ErrorAt(at, "expected a row, a column and perhaps a value, but found %s", diag.Count(len(words), "word"))
	}
	r.fields = r.fields[:0]
	if len(words) == 3 {
		r.fields, bad = r.weight(r.fields, words[2], at)
	}
	row, badRow := r.nodeNumber(words[0], r.rows, at)
	column, badColumn := r.nodeNumber(words[1], r.columns, at)
	bad = cmp.Or(badRow, badColumn, bad)
	if bad == nil {
		r.edges.Add(row, column, r.fields)
	}
	return bad
}

// readDenseEntry goes down each column in turn, from the diagonal if the matrix is symmetric. Zero is no edge.
func (r *matrixReader) readDenseEntry(words []string, at int) (bad *diag.Error) {
	r.row++
	if r.row > r.rows {
		r.column, r.row = r.column+1, 1
		if r.skew {
			r.row = r.column + 1
		} else if r.symmetric {
			r.row = r.column
		}
	}
	r.fields, bad = r.weight(r.fields[:0], strings.Join(words, " "), at)
	if bad == nil && r.fields[0].Value.Float() != 0 {
		r.edges.Add(records.Ref(r.row), records.Ref(r.column), r.fields)
	}
	return bad
}
