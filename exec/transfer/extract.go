package transfer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Selection says what to take out of a database. The zero Selection is the whole graph.
type Selection struct {
	By          string // the property that holds the communities
	Community   string // only the members of this one
	Communities bool   // the graph of the communities
	IDProperty  string
	Undirected  bool
	View        subgraph.ViewOptions
	Notices     *proc.Notices // may be nil
}

// Check finds a selection that is wrong whatever the database holds.
func (s Selection) Check() error {
	switch {
	case s.Community != "" && s.Communities:
		return diag.New(diag.Argument, "", "--community and --communities contradict each other")
	case (s.Community != "" || s.Communities) && s.By == "":
		return diag.New(diag.Argument, "", "--by must name the property that holds the communities")
	case len(s.View.MemberLabels) > 0 && !s.Communities:
		return diag.New(diag.Argument, "", "--member-labels needs --communities, whose sizes it sets").WithHint("to leave the other nodes out, use --node-labels")
	}
	return subgraph.CheckOptions(s.View)
}

// Extract prepares a graph for writing. The result reads its properties from tx, so check tx.Err after using it.
func Extract(ctx context.Context, tx *storage.Tx, s Selection) (*graphio.Output, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if by, known := tx.Key(s.By); s.By != "" && (!known || tx.NodeKeyCount(by) == 0) {
		return nil, diag.New(diag.Argument, "", "no node has the property %s", s.By).Suggest(s.By, tx.KeyNames())
	}
	part, err := scopeOf(tx, s)
	if err != nil {
		return nil, err
	}
	if s.Communities {
		out, err := communityGraph(ctx, part)
		if err == nil {
			addNames(out, stored.Names(tx, s.By, out.IDs))
		}
		return out, err
	}
	nodes := part.Nodes()
	if s.Community != "" {
		has, err := chosenCommunity(ctx, part, s, nodes)
		if err != nil {
			return nil, err
		}
		nodes = slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return !has(node) })
		if len(nodes) == 0 && part.Err() == nil {
			return nil, diag.New(diag.Argument, "", "no node has %s in %s", s.Community, s.By)
		}
	}
	out := &graphio.Output{IDProperty: cmp.Or(s.IDProperty, records.DefaultIDProperty), IDs: idsOf(tx, nodes, s.IDProperty), Undirected: s.Undirected}
	rels, types, err := extractEdges(ctx, tx, part.View, nodes, out)
	if err != nil {
		return nil, err
	}
	if s.View.Aggregation != "" {
		types = mergeParallel(out, part.View, nodes, rels, types)
	} else {
		out.EdgeProperties = edgeProperties(tx, rels, s.View.Weight)
	}
	out.Labels, out.Types, out.NodeProperties = labelsOf(tx, nodes), typesOf(tx, types), nodeProperties(tx, nodes, out)
	addMembersNames(out, tx, s.By, nodes)
	for _, properties := range [][]graphio.Property{out.NodeProperties, out.EdgeProperties} {
		slices.SortFunc(properties, func(a, b graphio.Property) int { return strings.Compare(a.Name, b.Name) })
	}
	return out, part.Err()
}

// nodeProperties leaves out the id property, unless some node has a value there that is not its id.
func nodeProperties(tx *storage.Tx, nodes []storage.NodeID, out *graphio.Output) (properties []graphio.Property) {
	for i, name := range tx.KeyNames() {
		key := storage.KeyID(i)
		at := func(row int) value.Value { return tx.NodeProperty(nodes[row], key) }
		needed := name != out.IDProperty
		for row := 0; row < len(nodes) && !needed; row++ {
			own := at(row)
			needed = !own.IsNull() && !value.Identical(own, out.IDs[row])
		}
		if needed && tx.NodeKeyCount(key) > 0 {
			properties = append(properties, graphio.Property{Name: name, At: at})
		}
	}
	return properties
}

// edgeProperties gives a chosen weight under the name by which other programs know one, as well as under its own.
func edgeProperties(tx *storage.Tx, rels []value.RelID, weight string) (properties []graphio.Property) {
	weight = cmp.Or(weight, records.WeightProperty)
	for i, name := range tx.KeyNames() {
		key := storage.KeyID(i)
		if tx.RelKeyCount(key) == 0 {
			continue
		}
		at := func(row int) value.Value { return tx.RelProperty(rels[row], key) }
		if name == weight {
			properties = append(properties, graphio.Property{Name: records.WeightProperty, At: at})
		}
		if name != records.WeightProperty {
			properties = append(properties, graphio.Property{Name: name, At: at})
		}
	}
	return properties
}

// idsOf returns what some nodes have in a property or, if none is named, what identifies each.
func idsOf(tx *storage.Tx, nodes []storage.NodeID, property string) []value.Value {
	ids := alloc.Make[value.Value](len(nodes))
	identifier := tx.Identifier()
	key, known := tx.Key(property)
	for row, node := range nodes {
		if property == "" {
			ids[row] = identifier.ID(node)
		} else if known {
			ids[row] = tx.NodeProperty(node, key)
		}
	}
	return ids
}

// memberships lists the communities in a node's label, which may be a list.
func memberships(label value.Value) []value.Value {
	if label.IsNull() || label.Kind() == value.KindList {
		return label.List()
	}
	return []value.Value{label}
}

// extractEdges lists the view's relationships among nodes, and returns the number and type of each.
func extractEdges(ctx context.Context, tx *storage.Tx, view *subgraph.View, nodes []storage.NodeID, out *graphio.Output) (ids []value.RelID, types []storage.TypeID, err error) {
	rows := alloc.Filled[uint32](int(tx.NodeLimit()), absent)
	for row, node := range nodes {
		rows[node] = uint32(row)
	}
	count := tx.RelCount()
	if len(nodes) == tx.NodeCount() {
		out.Sources, out.Targets = alloc.Make[uint32](count)[:0], alloc.Make[uint32](count)[:0]
		ids, types = alloc.Make[value.RelID](count)[:0], alloc.Make[storage.TypeID](count)[:0]
	}
	var rels []storage.Rel
	for row, node := range nodes {
		if row%storage.ChunkNodes == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		rels = view.AppendLinking(rels[:0], node)
		for _, rel := range rels {
			if target := rows[rel.Target]; target != absent {
				out.Sources, out.Targets = append(out.Sources, uint32(row)), append(out.Targets, target)
				ids, types = append(ids, rel.ID), append(types, rel.Type)
			}
		}
	}
	return ids, types, view.Err()
}

// labelsOf returns nil if every node has just the default label.
func labelsOf(tx *storage.Tx, nodes []storage.NodeID) func(row int) value.Value {
	names := tx.LabelNames()
	unusual := func(node storage.NodeID) bool {
		labels := tx.Labels(node)
		return len(labels) != 1 || names[labels[0]] != records.DefaultLabel
	}
	if !slices.ContainsFunc(nodes, unusual) {
		return nil
	}
	return func(row int) value.Value {
		var labels []value.Value
		for _, label := range tx.Labels(nodes[row]) {
			labels = append(labels, value.String(names[label]))
		}
		slices.SortFunc(labels, value.Order)
		return value.List(labels)
	}
}

// typesOf returns nil if every relationship has the default type.
func typesOf(tx *storage.Tx, types []storage.TypeID) func(row int) value.Value {
	names := tx.TypeNames()
	name := func(t storage.TypeID) string {
		if t == mixedTypes {
			return records.DefaultType
		}
		return names[t]
	}
	if !slices.ContainsFunc(types, func(t storage.TypeID) bool { return name(t) != records.DefaultType }) {
		return nil
	}
	return func(row int) value.Value { return value.String(name(types[row])) }
}
