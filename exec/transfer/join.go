package transfer

import (
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// joinEdges gives the rows of some files as one, in order.
func (l *loader) joinEdges(sets []*records.Edges) (*edgeRows, error) {
	joined, total := &edgeRows{Properties: records.Properties{Room: l.room}}, 0
	l.edgeFiles = nil
	for _, edges := range sets {
		l.edgeFiles = append(l.edgeFiles, rowsOfFile{edges.Path, total, edges.Lines})
		total += len(edges.Sources)
	}
	if len(sets) == 1 {
		return l.prepare(sets[0])
	}
	joined.reserve(total)
	for _, edges := range sets {
		rows, err := l.prepare(edges)
		if err == nil {
			err = l.conformToEarlier(edges, rows, joined)
		}
		if err != nil {
			return nil, err
		}
		joined.take(rows)
	}
	for _, column := range joined.Columns {
		column.Settle()
	}
	return joined, nil
}

// conformToEarlier does for the earlier files, which are not stored yet, what conformEdges does for the store.
func (l *loader) conformToEarlier(edges *records.Edges, rows, earlier *edgeRows) error {
	hasType := make([]bool, len(l.tx.TypeNames()))
	for _, t := range rows.typesIn() {
		hasType[t] = true
	}
	replaced := map[*records.Column]map[int]value.Value{}
	columns := slices.DeleteFunc(slices.Clone(rows.Columns), func(c *records.Column) bool {
		return c.Name == records.WeightProperty || earlier.Find(c.Name) == nil
	})
	err := l.conformColumns(edges.Path, edges.Lines.Of, columns, func(key storage.KeyID) iter.Seq[storedValue] {
		column := earlier.Find(l.tx.KeyNames()[key])
		return func(yield func(storedValue) bool) {
			for row, v := range column.All() {
				set := func(v value.Value) error {
					if replaced[column] == nil {
						replaced[column] = map[int]value.Value{}
					}
					replaced[column][row] = v
					return nil
				}
				if hasType[earlier.typeOf(row)] && !yield(storedValue{v, set}) {
					return
				}
			}
		}
	})
	for column, values := range replaced {
		column.Replace(func(row int, old value.Value) value.Value {
			if v, found := values[row]; found {
				return v
			}
			return old
		})
	}
	return err
}
