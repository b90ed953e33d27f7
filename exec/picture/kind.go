package picture

import (
	"slices"
	"strings"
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
