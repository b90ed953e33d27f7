package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// addNames gives a graph of communities a last column with their names, if any has one.
func addNames(out *graphio.Output, names []string) {
	if names == nil {
		return
	}
	out.NodeProperties = append(out.NodeProperties, graphio.Property{Name: stored.NameProperty, At: func(row int) value.Value {
		if names[row] == "" {
			return value.Null
		}
		return value.String(names[row])
	}})
}

// chosenLabel spells the label of the one community to export, which may have been given by its name.
func chosenLabel(tx *storage.Tx, s Selection, nodes []storage.NodeID, labelOf func(storage.NodeID) value.Value) (string, error) {
	if !slices.Contains(stored.Properties(tx), s.By) {
		return s.Community, nil
	}
	var ids []value.Value
	var labels []string
	met := map[int64]bool{}
	for _, node := range nodes {
		for _, id := range memberships(labelOf(node)) {
			if !met[id.Int()] {
				met[id.Int()] = true
				ids = append(ids, id)
				labels = append(labels, spell(id))
			}
		}
	}
	i, err := stored.Choose(s.By, s.Community, labels, stored.Names(tx, s.By, ids))
	if err != nil || i < 0 {
		return s.Community, err
	}
	return labels[i], nil
}
