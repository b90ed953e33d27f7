package community

import (
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

var cutOptions = []Option{
	{
		Name: "level", Type: value.TypeInt, wants: "a level from 0 up", allows: func(v value.Value) bool { return v.Int() >= 0 },
		Summary: "The level to cut at; 0 is the finest. By default, that of the labels.",
	},
	count("communities", 0, 1, "Cut at the level that has this many communities."),
}

func hierarchyProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		{
			Name: "community.hierarchy", Summary: "Lists a clustering's communities at every level, each with the one that contains it.",
			Example: "CALL community.hierarchy('community')", Params: []proc.Param{propertyParam}, Run: listHierarchy,
			Columns: []proc.Column{
				{Name: "level", Type: value.TypeInt}, {Name: "community", Type: value.TypeInt},
				{Name: "parent", Type: value.TypeInt}, {Name: "size", Type: value.TypeInt},
			},
		},
		{
			Name: "community.cut", Summary: "Gives each node's community at one level of a clustering's hierarchy.",
			Example: "CALL community.cut('community', {level: 0})", Run: cutHierarchy,
			Params: []proc.Param{propertyParam, configParam}, Options: params(cutOptions),
			Columns: []proc.Column{{Name: "node", Type: value.TypeNode}, {Name: "community", Type: value.TypeInt}},
		},
	}
}

// tree is a hierarchy as a table. Levels count from 0, the finest.
type tree interface {
	// sizes returns the number of communities at each level, and the level of the labels.
	sizes() (communities []int, own int)
	// rows yields each community with its parent, which is null at the top.
	rows(yield func(level int, community int64, parent value.Value, size int) error) error
	// cut returns the nodes and their communities at a level.
	cut(level int) (nodes []uint32, communities []int64)
}

func treeOf(c *stored.Clustering) tree {
	if c.Overlapping {
		// A cover is one level, with an entry for each membership.
		flat := levels{Levels: make([][]int64, 1)}
		for node, ids := range c.Labels {
			flat.Nodes, flat.Levels[0] = append(flat.Nodes, slices.Repeat([]uint32{node}, len(ids))...), append(flat.Levels[0], ids...)
		}
		return flat
	}
	if d, nodes := c.Dendrogram(); d != nil {
		return merges{d, nodes, int(c.Communities)}
	}
	return levels(c.Hierarchy())
}

func listHierarchy(ctx context.Context, call *proc.Call) error {
	c, err := readClustering(ctx, call)
	if err != nil {
		return err
	}
	return treeOf(c).rows(func(level int, community int64, parent value.Value, size int) error {
		return call.Yield(integer(level), value.Int(community), parent, integer(size))
	})
}

func cutHierarchy(ctx context.Context, call *proc.Call) error {
	config, err := parseConfig("community.cut", cutOptions, call.Args[1], value.Null)
	if err != nil {
		return err
	}
	c, err := readClustering(ctx, call)
	if err != nil {
		return err
	}
	t := treeOf(c)
	level, err := chooseLevel(t, c.Property, config)
	if err != nil {
		return err
	}
	nodes, communities := t.cut(level)
	for i, node := range nodes {
		if call.Tx.NodeExists(node) {
			if err := call.Yield(value.Node(node), value.Int(communities[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func chooseLevel(t tree, property string, config Config) (int, error) {
	sizes, level := t.sizes()
	switch {
	case config.Has("level") && config.Has("communities"):
		return 0, diag.New(diag.Argument, "", "community.cut takes level or communities, not both")
	case config.Has("level"):
		if level = config.Int("level"); level >= len(sizes) {
			return 0, diag.New(diag.Argument, "", "%s has no level %d: its levels are 0 to %d", property, level, len(sizes)-1)
		}
	case config.Has("communities"):
		if level = slices.Index(sizes, config.Int("communities")); level >= 0 {
			break
		}
		err := diag.New(diag.Argument, "", "no level of %s has %d communities", property, config.Int("communities"))
		if _, everyCount := t.(merges); everyCount {
			return 0, err.WithHint("it has from %d to %d, as unconnected parts never merge", sizes[len(sizes)-1], sizes[0])
		}
		return 0, err.WithHint("its levels have %v; a dendrogram, such as walktrap's, can be cut at any count", sizes)
	}
	return level, nil
}

// levels is the tree of a flat or multilevel method.
type levels incremental.Hierarchy

func (l levels) sizes() (communities []int, own int) {
	for _, level := range l.Levels {
		communities = append(communities, len(slices.Compact(slices.Sorted(slices.Values(level)))))
	}
	return communities, l.Own
}

func (l levels) rows(yield func(int, int64, value.Value, int) error) error {
	for level, communities := range l.Levels {
		sizes, parents := map[int64]int{}, map[int64]value.Value{}
		for i, community := range communities {
			if sizes[community]++; sizes[community] == 1 && level+1 < len(l.Levels) {
				parents[community] = value.Int(l.Levels[level+1][i])
			}
		}
		for _, community := range slices.Sorted(maps.Keys(sizes)) {
			if err := yield(level, community, parents[community], sizes[community]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l levels) cut(level int) ([]uint32, []int64) { return l.Nodes, l.Levels[level] }

// merges is the tree of a dendrogram. Level i is the state after i merges, and each cluster has one row, at the level
// where it appears.
type merges struct {
	*cluster.Dendrogram
	nodes    []uint32
	labelled int // the number of communities that the labels have
}

func (m merges) sizes() (communities []int, own int) {
	for level := range len(m.Merges) + 1 {
		communities = append(communities, m.N-level)
	}
	return communities, min(m.N-m.labelled, len(m.Merges))
}

func (m merges) rows(yield func(int, int64, value.Value, int) error) error {
	sizes, parents := slices.Repeat([]int{1}, m.N), make([]value.Value, m.N+len(m.Merges))
	for i, merge := range m.Merges {
		sizes, parents[merge.A], parents[merge.B] = append(sizes, sizes[merge.A]+sizes[merge.B]), integer(m.N+i), integer(m.N+i)
	}
	for community, size := range sizes {
		if err := yield(max(community-m.N+1, 0), int64(community), parents[community], size); err != nil {
			return err
		}
	}
	return nil
}

func (m merges) cut(level int) ([]uint32, []int64) {
	top := make([]int64, m.N+level)
	for community := range top {
		top[community] = int64(community)
	}
	for i, merge := range slices.Backward(m.Merges[:level]) {
		top[merge.A], top[merge.B] = top[m.N+i], top[m.N+i]
	}
	return m.nodes, top[:m.N]
}
