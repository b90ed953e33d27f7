package community

import (
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// structureProcedures list sets of nodes.
func structureProcedures() []*proc.Procedure {
	members := append(columnsOf(value.TypeList, "nodes"), columnsOf(value.TypeInt, "size")...)
	return []*proc.Procedure{
		inquiry{
			name: "cliques", summary: "Streams the maximal cliques: the sets of nodes that are all linked, and to which none can be added.",
			example: "CALL cliques({minSize: 9}) YIELD nodes, size RETURN size, [n IN nodes | n.id] AS members LIMIT 5",
			options: []Option{count("minSize", 1, 1, "Leave out smaller cliques.")},
			columns: members, run: onShape(streamCliques),
		}.procedure(),
		inquiry{
			name: "bicliques", summary: "Streams the maximal bicliques: two sets of nodes, with each node of one linked to all of the other.",
			example: "CALL bicliques({minLeft: 4, minRight: 4}) YIELD left, right RETURN [n IN left | n.id] AS these, [n IN right | n.id] AS those LIMIT 5",
			options: []Option{
				names("left", "The labels of the left side. By default, the sources of the relationships."),
				count("minLeft", 1, 1, "The fewest nodes on the left."), count("minRight", 1, 1, "The fewest nodes on the right."),
			},
			columns: columnsOf(value.TypeList, "left", "right"), run: onShape(streamBicliques),
		}.procedure(),
		inquiry{
			name: "modules", summary: "Finds the tree of modules: the sets of nodes that every other node is linked to wholly or not at all.",
			example: "CALL modules() YIELD kind, nodes, parent WHERE parent IS NOT NULL RETURN kind, [n IN nodes | n.id] AS members",
			columns: slices.Concat(columnsOf(value.TypeInt, "module", "parent"), columnsOf(value.TypeString, "kind"), members),
			run:     onShape(streamModules),
		}.procedure(),
	}
}

// shape is a call of a procedure that asks which nodes are linked, and not how strongly.
type shape struct {
	*inquiryCall
	nodes   []storage.NodeID
	loading time.Duration
}

func onShape(run func(context.Context, *shape) error) func(context.Context, *inquiryCall) error {
	return func(ctx context.Context, call *inquiryCall) error { return run(ctx, &shape{inquiryCall: call}) }
}

// load reads the subgraph without its weights.
func (s *shape) load(ctx context.Context, directed bool) error {
	selection, start := s.selection(), time.Now()
	selection.Weight, selection.Directed = "", directed
	loaded, err := subgraph.Load(ctx, s.Tx, selection, s.Common.Concurrency, s.GraphMemory)
	if err == nil {
		s.Graph, s.nodes, s.loading = loaded.Graph, loaded.Nodes, time.Since(start)
	}
	return err
}

// loadSides reads the subgraph, and marks the nodes that have one of the labels that an option names.
// Without the option it marks none, and keeps the directions instead.
func (s *shape) loadSides(ctx context.Context, option string) (marked []bool, err error) {
	side := subgraph.Selection{Labels: s.Texts(option)}
	if err := side.CheckNames(s.Tx); err != nil {
		return nil, err
	}
	if err := s.load(ctx, side.Labels == nil); err != nil || side.Labels == nil {
		return nil, err
	}
	start := time.Now()
	view, marked := subgraph.Open(s.Tx, side), make([]bool, len(s.nodes))
	for v, node := range s.nodes {
		marked[v] = view.Has(node)
	}
	s.loading += time.Since(start)
	return marked, view.Err()
}

// twoSided returns a node that is both a source and a target, if the sides are left to directions that the user has
// not vouched for.
func (s *shape) twoSided() (node storage.NodeID, found bool) {
	g := s.Graph
	if !g.Directed() || s.Bool("directed") {
		return 0, false
	}
	for v, node := range s.nodes {
		out := 0.0
		for _, forward := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
			out += forward
		}
		if out > 0 && out < g.Strength(uint32(v)) || g.Loop(uint32(v)) > 0 {
			return node, true
		}
	}
	return 0, false
}

func (s *shape) list(members []uint32) value.Value {
	items := make([]value.Value, len(members))
	for i, v := range members {
		items[i] = value.Node(s.nodes[v])
	}
	return value.List(items)
}

func streamCliques(ctx context.Context, s *shape) error {
	if err := s.load(ctx, false); err != nil {
		return err
	}
	row := make([]value.Value, 2)
	return algorithms.Cliques(ctx, s.Graph, algorithms.CliquesOptions{Common: s.Common, MinSize: s.Int("minSize")}, func(members []uint32) error {
		row[0], row[1] = s.list(members), integer(len(members))
		return s.Yield(row...)
	})
}

func streamBicliques(ctx context.Context, s *shape) error {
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

func streamModules(ctx context.Context, s *shape) error {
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
			parent = integer(m.Parent)
		}
		if err := s.Yield(integer(i), parent, value.String(m.Kind), s.list(m.Nodes), integer(len(m.Nodes))); err != nil {
			return err
		}
	}
	return nil
}
