package structure

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// setProcedures list sets of nodes.
func setProcedures() []*proc.Procedure {
	members := append(column.Of(value.TypeList, "nodes"), column.Of(value.TypeInt, "size")...)
	return []*proc.Procedure{
		graphproc.Spec{
			Name: "cliques", Summary: "Streams the maximal cliques: the sets of nodes that are all linked, and to which none can be added.",
			Example: "CALL cliques({minSize: 9}) YIELD nodes, size RETURN size, [n IN nodes | n.id] AS members LIMIT 5",
			Options: []option.Option{option.Count("minSize", 1, 1, "Leave out smaller cliques.")},
			Columns: members, Run: unweighted(streamCliques),
		}.Procedure(),
		graphproc.Spec{
			Name: "bicliques", Summary: "Streams the maximal bicliques: two sets of nodes, with each node of one linked to all of the other.",
			Example: "CALL bicliques({minLeft: 4, minRight: 4}) YIELD left, right RETURN [n IN left | n.id] AS these, [n IN right | n.id] AS those LIMIT 5",
			Options: []option.Option{
				option.Names("left", "The labels of the left side. By default, the sources of the relationships."),
				option.Count("minLeft", 1, 1, "The fewest nodes on the left."), option.Count("minRight", 1, 1, "The fewest nodes on the right."),
			},
			Columns: column.Of(value.TypeList, "left", "right"), Run: unweighted(streamBicliques),
		}.Procedure(),
		graphproc.Spec{
			Name: "modules", Summary: "Finds the tree of modules: the sets of nodes that every other node is linked to wholly or not at all.",
			Example: "CALL modules() YIELD kind, nodes, parent WHERE parent IS NOT NULL RETURN kind, [n IN nodes | n.id] AS members",
			Columns: slices.Concat(column.Of(value.TypeInt, "module", "parent"), column.Of(value.TypeString, "kind"), members),
			Run:     unweighted(streamModules),
		}.Procedure(),
	}
}

func (s *unweightedCall) list(members []uint32) value.Value {
	items := make([]value.Value, len(members))
	for i, v := range members {
		items[i] = value.Node(s.nodes[v])
	}
	return value.List(items)
}

func streamCliques(ctx context.Context, s *unweightedCall) error {
	if err := s.load(ctx, false); err != nil {
		return err
	}
	row := make([]value.Value, 2)
	return algorithms.Cliques(ctx, s.Graph, algorithms.CliquesOptions{Common: s.Common, MinSize: s.Int("minSize")}, func(members []uint32) error {
		row[0], row[1] = s.list(members), column.Int(len(members))
		return s.Yield(row...)
	})
}

func streamBicliques(ctx context.Context, s *unweightedCall) error {
	left, err := s.loadSides(ctx, "left")
	if err != nil {
		return err
	}
	if _, found := s.twoSided(); found {
		s.Graph.Forward = nil
	}
	options := algorithms.BicliquesOptions{Common: s.Common, Left: left, MinLeft: s.Int("minLeft"), MinRight: s.Int("minRight")}
	return algorithms.Bicliques(ctx, s.Graph, options, func(left, right []uint32) error { return s.Yield(s.list(left), s.list(right)) })
}

func streamModules(ctx context.Context, s *unweightedCall) error {
	if err := s.load(ctx, false); err != nil {
		return err
	}
	modules, err := algorithms.Modules(ctx, s.Graph)
	if err != nil {
		return err
	}
	for i, m := range modules {
		parent := value.Null
		if m.Parent >= 0 {
			parent = column.Int(m.Parent)
		}
		if err := s.Yield(column.Int(i), parent, value.String(m.Kind), s.list(m.Nodes), column.Int(len(m.Nodes))); err != nil {
			return err
		}
	}
	return nil
}
