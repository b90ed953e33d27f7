package clustering

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// hierarchy is the nested communities of a clustering, whatever its algorithm made. Levels count from 0, the finest.
type hierarchy interface {
	// sizes returns the number of communities at each level, and the level of the labels.
	sizes() (communities []int, own int)
	// branches yields the communities in order of level and name.
	branches(yield func(branch) bool)
	// cut returns the nodes and their communities at a level.
	cut(level int) (nodes []uint32, communities []int64)
}

// branch is one community of a hierarchy.
type branch struct {
	level       int
	community   int64
	parent      value.Value // null at the top
	size        int
	fingerprint fingerprint
	members     func() []uint32 // in increasing order
}

// fingerprint is the sum of a hash of each node of a set. Users store it, so the hash must not change.
type fingerprint uint64

func fingerprintOf(nodes ...uint32) (sum fingerprint) {
	for _, node := range nodes {
		sum += fingerprint(rand.NewPCG(uint64(node), uint64(node)).Uint64())
	}
	return sum
}

func (f fingerprint) text() value.Value { return value.String(fmt.Sprintf("%016x", uint64(f))) }

func branchOf(level int, community int64, parent value.Value, members []uint32) branch {
	return branch{level, community, parent, len(members), fingerprintOf(members...), func() []uint32 { return members }}
}

// readHierarchy returns the hierarchy of the clustering that a call's first argument names.
func readHierarchy(ctx context.Context, call *proc.Call) (hierarchy, error) {
	c, err := graphproc.ReadClustering(ctx, call)
	if err != nil {
		return nil, err
	}
	if c.Overlapping {
		t := coverHierarchy{members: map[int64][]uint32{}}
		for node, ids := range c.Labels {
			for _, id := range ids {
				t.nodes = append(t.nodes, node)
				t.ids = append(t.ids, id)
				t.members[id] = append(t.members[id], node)
			}
		}
		return t, nil
	}
	if d, nodes := c.Dendrogram(); d != nil {
		return mergeHierarchy{d, nodes, int(c.Communities)}, nil
	}
	h, err := c.Hierarchy(ctx)
	return levelHierarchy{h}, err
}

// coverHierarchy is the hierarchy of an overlapping method, which has one level.
type coverHierarchy struct {
	nodes   []uint32 // an entry for each membership, as in ids
	ids     []int64
	members map[int64][]uint32
}

func (c coverHierarchy) sizes() (communities []int, own int) { return []int{len(c.members)}, 0 }

func (c coverHierarchy) cut(int) ([]uint32, []int64) { return c.nodes, c.ids }

func (c coverHierarchy) branches(yield func(branch) bool) {
	for _, id := range slices.Sorted(maps.Keys(c.members)) {
		if !yield(branchOf(0, id, value.Null, c.members[id])) {
			return
		}
	}
}

// levelHierarchy is the hierarchy of a flat or multilevel method.
type levelHierarchy struct{ incremental.Hierarchy }

func (l levelHierarchy) sizes() (communities []int, own int) {
	for _, level := range l.Levels {
		communities = append(communities, level.Count())
	}
	return communities, l.Own
}

func (l levelHierarchy) branches(yield func(branch) bool) {
	for level, partition := range l.Levels {
		names, cover := l.Names(level), partition.Cover()
		var parents []int64
		if level+1 < len(l.Levels) {
			parents = l.Cut(level + 1)
		}
		slices.SortFunc(cover, func(a, b []uint32) int { return cmp.Compare(names[partition[a[0]]], names[partition[b[0]]]) })
		for _, members := range cover {
			name, parent := names[partition[members[0]]], value.Null
			if parents != nil {
				parent = value.Int(parents[members[0]])
			}
			for i, place := range members {
				members[i] = l.Nodes[place]
			}
			if !yield(branchOf(level, name, parent, members)) {
				return
			}
		}
	}
}

func (l levelHierarchy) cut(level int) ([]uint32, []int64) { return l.Nodes, l.Cut(level) }

// mergeHierarchy is the hierarchy of a dendrogram. Level i is the state after i merges, and each cluster is one branch,
// at the level where it appears.
type mergeHierarchy struct {
	*cluster.Dendrogram
	nodes    []uint32
	labelled int // the number of communities that the labels have
}

func (m mergeHierarchy) sizes() (communities []int, own int) {
	for level := range len(m.Merges) + 1 {
		communities = append(communities, m.N-level)
	}
	return communities, min(m.N-m.labelled, len(m.Merges))
}

func (m mergeHierarchy) branches(yield func(branch) bool) {
	sizes := slices.Repeat([]int{1}, m.N)
	parents := make([]value.Value, m.N+len(m.Merges))
	prints := make([]fingerprint, m.N)
	for leaf, node := range m.nodes {
		prints[leaf] = fingerprintOf(node)
	}
	for i, merge := range m.Merges {
		sizes = append(sizes, sizes[merge.A]+sizes[merge.B])
		prints = append(prints, prints[merge.A]+prints[merge.B])
		parents[merge.A], parents[merge.B] = column.Int(m.N+i), column.Int(m.N+i)
	}
	for c, size := range sizes {
		if !yield(branch{max(c-m.N+1, 0), int64(c), parents[c], size, prints[c], func() []uint32 { return m.leaves(c) }}) {
			return
		}
	}
}

// leaves returns the nodes of a cluster, in increasing order.
func (m mergeHierarchy) leaves(root int) (nodes []uint32) {
	for open := []int{root}; len(open) > 0; open = open[1:] {
		if c := open[0]; c < m.N {
			nodes = append(nodes, m.nodes[c])
		} else {
			open = append(open, int(m.Merges[c-m.N].A), int(m.Merges[c-m.N].B))
		}
	}
	slices.Sort(nodes)
	return nodes
}

func (m mergeHierarchy) cut(level int) ([]uint32, []int64) {
	top := make([]int64, m.N+level)
	for community := range top {
		top[community] = int64(community)
	}
	for i, merge := range slices.Backward(m.Merges[:level]) {
		top[merge.A], top[merge.B] = top[m.N+i], top[m.N+i]
	}
	return m.nodes, top[:m.N]
}
