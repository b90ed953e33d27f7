package transfer

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// captionProperty is what Gephi and Graphviz show on a node.
const captionProperty = "label"

// addNames gives a graph of communities their names and captions, if any has a name.
func addNames(out *graphio.Output, names []string) {
	if names == nil {
		return
	}
	out.NodeProperties = append(out.NodeProperties,
		graphio.Property{Name: stored.NameProperty, At: func(row int) value.Value { return textOrNull(names[row]) }},
		graphio.Property{Name: captionProperty, At: func(row int) value.Value {
			return value.String(cmp.Or(names[row], spell(out.IDs[row])))
		}})
}

func textOrNull(text string) value.Value {
	if text == "" {
		return value.Null
	}
	return value.String(text)
}

// addMembersNames gives each node the name of its community, or a list of those that its communities have.
func addMembersNames(out *graphio.Output, tx *storage.Tx, by string, nodes []storage.NodeID) {
	if !slices.Contains(stored.Properties(tx), by) {
		return
	}
	labelOf := stored.LabelReader(tx, by)
	ids := communitiesOf(nodes, labelOf)
	names := stored.Names(tx, by, ids)
	if names == nil {
		return
	}
	nameOf := map[int64]string{}
	for i, id := range ids {
		nameOf[id.Int()] = names[i]
	}
	column := make([]value.Value, len(nodes))
	for row, node := range nodes {
		label := labelOf(node)
		var own []value.Value
		for _, id := range memberships(label) {
			if name := nameOf[id.Int()]; name != "" {
				own = append(own, value.String(name))
			}
		}
		if label.Kind() == value.KindList {
			column[row] = value.List(own)
		} else if own != nil {
			column[row] = own[0]
		}
	}
	title := by + "_" + stored.NameProperty
	for title == out.IDProperty || slices.ContainsFunc(out.NodeProperties, func(p graphio.Property) bool { return p.Name == title }) {
		title += "_"
	}
	out.NodeProperties = append(out.NodeProperties, graphio.Property{Name: title, At: func(row int) value.Value { return column[row] }})
}

// communitiesOf returns each id that a clustering gives some nodes, once.
func communitiesOf(nodes []storage.NodeID, labelOf func(storage.NodeID) value.Value) (ids []value.Value) {
	met := map[int64]bool{}
	for _, node := range nodes {
		for _, id := range memberships(labelOf(node)) {
			if !met[id.Int()] {
				met[id.Int()] = true
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// chosenCommunity returns a test for the nodes of the one community to export. That of a clustering may be at any level,
// and may have been given by its name.
func chosenCommunity(ctx context.Context, part scope, s Selection, nodes []storage.NodeID) (has func(storage.NodeID) bool, err error) {
	carries := func(label string) func(storage.NodeID) bool {
		return func(node storage.NodeID) bool {
			return slices.ContainsFunc(memberships(part.labelOf(node)), func(c value.Value) bool { return spell(c) == label })
		}
	}
	if !slices.Contains(stored.Properties(part.tx), s.By) {
		return carries(s.Community), nil
	}
	ids := communitiesOf(nodes, part.labelOf)
	labels := make([]string, len(ids))
	for i, id := range ids {
		labels[i] = spell(id)
	}
	i, err := stored.Choose(s.By, s.Community, labels, stored.Names(part.tx, s.By, ids))
	if err != nil {
		return nil, err
	}
	if i >= 0 {
		return carries(labels[i]), nil
	}
	directory, err := stored.Directories{}.Open(part.tx, s.By)
	if err != nil {
		return nil, err
	}
	_, has, err = directory.ChooseGroup(ctx, s.Community)
	return has, err
}
