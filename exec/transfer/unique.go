package transfer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// rowsOfFile is a file whose rows of edges start at first, among those that are being stored.
type rowsOfFile struct {
	path  string
	first int
	lines records.LineRuns
}

func (l *loader) positionOf(row int) diag.Position {
	for _, file := range slices.Backward(l.edgeFiles) {
		if file.first <= row {
			return diag.Position{File: file.path, Line: file.lines.Of(row - file.first)}
		}
	}
	return diag.Position{}
}

// hasUniqueRels reports whether rows of edges must be kept until they are stored, so that an error can name one.
func (l *loader) hasUniqueRels() bool {
	return slices.ContainsFunc(l.tx.Indexes(), func(ix storage.Index) bool { return ix.Unique && ix.OfRels })
}

// locateNode adds to a breach of uniqueness the file and line of the last row that has the values.
func (l *loader) locateNode(err error, sets []*records.Nodes) error {
	refusal, known := errors.AsType[*diag.Error](err)
	if !known {
		return err
	}
	for _, set := range slices.Backward(sets) {
		if row := findDuplicate(err, len(set.Numbers), relColumns(l.tx, set.Columns)); row >= 0 {
			refusal.Position = diag.Position{File: set.Path}
			if row < len(set.Lines) {
				refusal.Position.Line = set.Lines[row]
			}
			break
		}
	}
	return err
}

// locateEdge is locateNode for edges. Not every format has lines, so it also names the row by its ends.
func (l *loader) locateEdge(err error, rows *edgeRows) error {
	if row := findDuplicate(err, len(rows.sources), relColumns(l.tx, rows.Columns)); row >= 0 {
		refusal, _ := errors.AsType[*diag.Error](err)
		refusal.Position = l.positionOf(row)
		refusal.Message += fmt.Sprintf("; one is the row from %s to %s", l.tx.DescribeNode(rows.sources[row]), l.tx.DescribeNode(rows.targets[row]))
	}
	return err
}

// findDuplicate returns the last row that has the values of which an error speaks, or -1.
func findDuplicate(err error, rows int, columns []storage.RelColumn) int {
	duplicate, known := errors.AsType[*storage.DuplicateError](err)
	if !known {
		return -1
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c storage.RelColumn) bool { return !slices.Contains(duplicate.Keys, c.Key) })
	for row := rows - 1; row >= 0 && len(columns) > 0; row-- {
		differs := func(c storage.RelColumn) bool {
			return !value.Equivalent(c.At(row), duplicate.Values[slices.Index(duplicate.Keys, c.Key)])
		}
		if !slices.ContainsFunc(columns, differs) {
			return row
		}
	}
	return -1
}
