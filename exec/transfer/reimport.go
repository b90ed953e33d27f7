package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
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
	for _, index := range l.unusualIDIndexes() {
		name := l.tx.KeyNames()[index.Keys[0]]
		if slices.ContainsFunc(l.graph.Nodes, func(nodes *records.Nodes) bool { return l.repeatsStoredIDs(nodes, nodes.Find(name), index.Name) }) {
			l.names.IDProperty = name
			l.notef("the ids are kept in %s, as those of the stored nodes are", name)
			return
		}
	}
}

// unusualIDIndexes returns the indexes of the labels whose imports have never kept ids in the default property.
func (l *loader) unusualIDIndexes() []storage.Index {
	indexes := l.tx.ImportedIDIndexes()
	return slices.DeleteFunc(slices.Clone(indexes), func(index storage.Index) bool {
		return slices.ContainsFunc(indexes, func(other storage.Index) bool {
			return other.Label == index.Label && l.tx.KeyNames()[other.Keys[0]] == records.DefaultIDProperty
		})
	})
}

// checkIDProperty stops if an earlier import kept some of the same ids in another property. Those nodes would be stored twice.
func (l *loader) checkIDProperty() error {
	if l.choseIDProperty || l.names.IDProperty != records.DefaultIDProperty {
		return nil
	}
	for _, index := range l.unusualIDIndexes() {
		for _, group := range l.graph.Groups {
			if l.tx.LabelNames()[index.Label] != group.Label {
				continue
			}
			for place := group.From; place < group.To; place++ {
				if id, name := l.graph.IDs.Seek(place), l.tx.KeyNames()[index.Keys[0]]; len(l.tx.Seek(nil, index.Name, id)) > 0 {
					return diag.New(diag.Input, "", "the stored %s nodes keep ids such as %.60s in %s, and not in %s", group.Label, id, name, l.names.IDProperty).
						WithHint("use --id-property %s to join them, or --id-property %s if they are other nodes", diag.ShellWord(name), l.names.IDProperty)
				}
			}
		}
	}
	return nil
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
