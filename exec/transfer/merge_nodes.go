package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// requireIDs refuses the nodes of an export that have no label or no id, which every merge would create again.
func (l *loader) requireIDs() error {
	for _, set := range l.graph.Nodes {
		for _, place := range set.Numbers {
			lacks := ""
			if l.classes[l.classOf[place]].home == "" {
				lacks = "label"
			} else if own, local := l.ownIDs[place]; local && own.IsNull() {
				lacks = l.names.IDProperty
			}
			if lacks != "" {
				return diag.New(diag.Input, "", "the node %.60s has no %s, so a merge cannot find it", l.graph.IDs.At(int(place)), lacks).
					At(diag.Position{File: set.Path}).WithHint("give every node a label and an id, or import the file without merging")
			}
		}
	}
	return nil
}

// keepLaterFiles empties the cells that a later file gives a value too. Writing them in turn would end the same way,
// but would change what is stored, and change it back, each time that the files are merged.
func (l *loader) keepLaterFiles() error {
	for name, sets := range l.nodeSetsByColumn() {
		if len(sets) < 2 {
			continue
		}
		given := l.newPlaceSet()
		for _, i := range slices.Backward(sets) {
			set := l.graph.Nodes[i]
			column := set.Find(name)
			column.Replace(func(row int, v value.Value) value.Value {
				if given.has(set.Numbers[row]) {
					return value.Null
				}
				return v
			})
			for row := range column.All() {
				given.add(set.Numbers[row])
			}
		}
		spill.Free(l.room, given)
	}
	return l.ctx.Err()
}

// keepChanges drops the entries, each a node above its row, whose values are stored already.
func (l *loader) keepChanges(column *records.Column, entries []uint64) []uint64 {
	key := l.tx.MakeKey(column.Name)
	return slices.DeleteFunc(entries, func(entry uint64) bool {
		node, row := storage.NodeID(entry>>32), int(uint32(entry))
		if !changes(l.tx.NodeProperty(node, key), column.At(row)) {
			return true
		}
		l.countUpdated(node)
		return false
	})
}

// countUpdated notes that a merge has changed a node. A new one does not count.
func (l *loader) countUpdated(node storage.NodeID) {
	if l.graph.Merge && node < l.firstNew && !l.updated.has(node) {
		l.updated.add(node)
		l.UpdatedNodes++
	}
}
