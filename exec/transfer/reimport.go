package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// recallIDProperty lets an export come back with no flag to the database that it left. If an earlier import kept its ids
// in another property, and the file repeats its ids in a column of that name, the same property holds them now.
func (l *loader) recallIDProperty() {
	if l.choseIDProperty {
		return
	}
	indexes := l.tx.ImportedIDIndexes()
	name := func(index storage.Index) string { return l.tx.KeyNames()[index.Keys[0]] }
	for _, index := range indexes {
		isUsual := func(other storage.Index) bool {
			return other.Label == index.Label && name(other) == records.DefaultIDProperty
		}
		repeats := func(nodes *records.Nodes) bool {
			return l.repeatsStoredIDs(nodes, nodes.Find(name(index)), index.Name)
		}
		if !slices.ContainsFunc(indexes, isUsual) && slices.ContainsFunc(l.graph.Nodes, repeats) {
			l.names.IDProperty = name(index)
			l.notef("the ids are kept in %s, as those of the stored nodes are", name(index))
			return
		}
	}
}

// repeatsStoredIDs reports whether a column has each row's id, and an index has any of them.
func (l *loader) repeatsStoredIDs(nodes *records.Nodes, column *records.Column, index string) (stored bool) {
	for row := 0; column != nil && row < len(nodes.Numbers); row++ {
		id := l.graph.IDs.Seek(int(nodes.Numbers[row]))
		if !value.Equivalent(column.At(row), id) {
			return false
		}
		stored = stored || len(l.tx.Seek(nil, index, id)) > 0
	}
	return stored
}
