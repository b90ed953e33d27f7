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
	sides := []option.Option{
		option.Names("left", "The labels of the left side. By default, the sources of the relationships."),
		option.Count("minLeft", 1, 1, "The fewest nodes on the left."), option.Count("minRight", 1, 1, "The fewest nodes on the right."),
	}
	return []*proc.Procedure{
		graphproc.Spec{
			Name: "cliques", Summary: "Streams the maximal cliques: the sets of nodes that are all linked, and to which none can be added.",
			Example: "CALL cliques({minSize: 9}) YIELD nodes, size RETURN size, [n IN nodes | n.id] AS members LIMIT 5",
			Options: []option.Option{
				option.Count("minSize", 1, 1, "Leave out smaller cliques."),
				option.Count("hops", 1, 1, "How far apart two members may be. Above 1, the sets are n-cliques."),
				option.Flag("clans", false, "Keep only the n-clans, whose members are that close by paths inside the set."),
				option.Force,
			},
			Columns: members, Run: unweighted(streamCliques),
		}.Procedure(),
		graphproc.Spec{
			Name: "bicliques", Summary: "Streams the maximal bicliques: two sets of nodes, with each node of one linked to all of the other.",
			Example: "CALL bicliques({minLeft: 4, minRight: 4}) YIELD left, right RETURN [n IN left | n.id] AS these, [n IN right | n.id] AS those LIMIT 5",
			Options: sides, Columns: column.Of(value.TypeList, "left", "right"), Run: unweighted(streamBicliques),
		}.Procedure(),
		graphproc.Spec{
			Name: "bicliques.cover", Summary: "Streams a few bicliques, or near-bicliques, that together hold the edges between two sides.",
			Example: "CALL bicliques.cover({directed: true, density: 0.8}) YIELD left, right, newEdges RETURN size(left), size(right), newEdges LIMIT 5",
			Options: append(slices.Clip(sides),
				option.Number("density", 1, algorithms.MinBicliqueDensity, 1, "The least share of the other side that each node is linked to."), option.Force),
			Columns: slices.Concat(column.Of(value.TypeList, "left", "right"), column.Of(value.TypeFloat, "density"), column.Of(value.TypeInt, "newEdges")),
			Run:     unweighted(streamBicliqueCover),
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
	options := algorithms.CliquesOptions{Common: s.Common, MinSize: s.Int("minSize"), Hops: s.Int("hops"), Clans: s.Bool("clans"), Force: s.Bool("force")}
	return s.outcome(algorithms.Cliques(ctx, s.Graph, options, func(members []uint32) error {
		row[0], row[1] = s.list(members), column.Int(len(members))
		return s.yield(row...)
	}))
}

func streamBicliques(ctx context.Context, s *unweightedCall) error {
	left, err := s.loadSides(ctx, "left")
	if err != nil {
		return err
	}
	if _, found := s.twoSided(); found {
		s.Graph.Forward = nil
	}
	return algorithms.Bicliques(ctx, s.Graph, s.bicliquesOptions(left), func(left, right []uint32) error { return s.Yield(s.list(left), s.list(right)) })
}

func (s *unweightedCall) bicliquesOptions(left []bool) algorithms.BicliquesOptions {
	return algorithms.BicliquesOptions{Common: s.Common, Left: left, MinLeft: s.Int("minLeft"), MinRight: s.Int("minRight")}
}

func streamBicliqueCover(ctx context.Context, s *unweightedCall) error {
	left, err := s.loadTwoSides(ctx, "left")
	if err != nil {
		return err
	}
	options := algorithms.BicliqueCoverOptions{BicliquesOptions: s.bicliquesOptions(left), Density: s.Float("density"), Force: s.Bool("force")}
	return s.outcome(algorithms.BicliqueCover(ctx, s.Graph, options, func(b algorithms.Biclique) error {
		density := float64(b.Edges) / float64(len(b.Left)) / float64(len(b.Right))
		return s.yield(s.list(b.Left), s.list(b.Right), value.Float(density), column.Int(b.NewEdges))
	}))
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
