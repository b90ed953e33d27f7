package transfer

import (
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// joinEdges gives the rows of all the files as one batch, in order, so that each relationship is written only once.
// The keys are the properties that must match.
func (l *loader) joinEdges() (rows storage.RelBatch, keys []mergeKey, err error) {
	sets := slices.DeleteFunc(l.graph.Edges, func(e *records.Edges) bool { return len(e.Sources) == 0 })
	l.graph.Edges = nil
	var joined joinedRows
	for i, edges := range sets {
		l.edgeFiles = append(l.edgeFiles, rowsOfFile{edges.Path, len(joined.batch.Sources)})
		err = l.nameKeys(edges)
		if err == nil {
			rows, err = l.prepare(edges)
		}
		if err == nil && len(sets) > 1 {
			err = l.conformToEarlier(edges, rows, &joined)
			rows = joined.add(l.tx, edges, rows)
		}
		if err != nil {
			return storage.RelBatch{}, nil, err
		}
		sets[i] = nil
	}
	keys, err = l.makeKeys(rows)
	return rows, keys, err
}

// joinedRows is the rows of several files.
type joinedRows struct {
	batch storage.RelBatch
	records.Properties
}

// add appends a file's rows, and returns all so far.
func (j *joinedRows) add(tx *storage.Tx, edges *records.Edges, batch storage.RelBatch) storage.RelBatch {
	first := len(j.batch.Sources)
	j.batch.Sources = append(j.batch.Sources, batch.Sources...)
	j.batch.Targets = append(j.batch.Targets, batch.Targets...)
	for row := range batch.Sources {
		j.batch.Types = append(j.batch.Types, batch.TypeOf(uint32(row)))
	}
	for _, column := range edges.Columns {
		into := j.Column(column.Name)
		for row, v := range column.All() {
			into.Set(first+row, v)
		}
	}
	j.batch.Properties = relColumns(tx, j.Columns)
	return j.batch
}

// conformToEarlier does for the earlier files, which are not stored yet, what conformEdges does for the store.
func (l *loader) conformToEarlier(edges *records.Edges, batch storage.RelBatch, earlier *joinedRows) error {
	hasType := make([]bool, len(l.tx.TypeNames()))
	for row := range batch.Sources {
		hasType[batch.TypeOf(uint32(row))] = true
	}
	replaced := map[*records.Column]map[int]value.Value{}
	columns := slices.DeleteFunc(slices.Clone(edges.Columns), func(c *records.Column) bool {
		return c.Name == records.WeightProperty || earlier.Find(c.Name) == nil
	})
	err := l.conformColumns(edges.Path, columns, func(key storage.KeyID) iter.Seq[storedValue] {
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
				if hasType[earlier.batch.Types[row]] && !yield(storedValue{v, set}) {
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
