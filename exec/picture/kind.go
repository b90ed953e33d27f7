package picture

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/storage"
)

// kind spells a node's labels, such as Account or Admin:Person.
func (d *drawing) kind(v uint32) string {
	var names []string
	for _, label := range d.Tx.Labels(d.loaded.Nodes[v]) {
		names = append(names, d.Tx.LabelNames()[label])
	}
	slices.Sort(names)
	return strings.Join(names, ":")
}

// allAlike reports whether all nodes have the same labels.
func allAlike(tx *storage.Tx) bool {
	for label := range tx.LabelNames() {
		if count := tx.LabelCount(storage.LabelID(label)); count > 0 && count < tx.NodeCount() {
			return false
		}
	}
	return true
}
