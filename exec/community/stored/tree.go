package stored

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// Tree is the nested communities of a clustering, whatever its algorithm made. Levels count from 0, the finest.
type Tree interface {
	// Sizes returns the number of communities at each level, and the level of the labels.
	Sizes() (communities []int, own int)
	// Len returns the number of branches.
	Len() int
	// Branches yields the communities in order of level and name.
	Branches(yield func(Branch) bool)
	// Cut returns the nodes and their communities at a level.
	Cut(level int) (nodes []uint32, communities []int64)
}

// Branch is one community of a tree.
type Branch struct {
	Level       int
	Depth       int // the number of communities above it
	Community   int64
	Parent      value.Value // null at the top
	Size        int
	Fingerprint Fingerprint
	Members     func() []uint32 // in increasing order

	parentLevel int  // a cut gives it at the levels from Level up to this one
	hasID       bool // Community is a lasting id
}

// Fingerprint is the sum of a hash of each node of a set. Users store it, so the hash must not change.
type Fingerprint uint64

func fingerprintOf(nodes ...uint32) (sum Fingerprint) {
	for _, node := range nodes {
		sum += Fingerprint(rand.NewPCG(uint64(node), uint64(node)).Uint64())
	}
	return sum
}

func (f Fingerprint) String() string { return fmt.Sprintf("%016x", uint64(f)) }

func branchOf(level int, community int64, members []uint32) Branch {
	return Branch{
		Level: level, Community: community, Size: len(members), Fingerprint: fingerprintOf(members...),
		Members: func() []uint32 { return members }, parentLevel: level + 1,
	}
}

// Tree reads the whole hierarchy of the latest version.
func (c *Clustering) Tree(ctx context.Context) (Tree, error) {
	if c.Overlapping {
		return c.labelTree(), nil
	}
	if d, nodes := c.Dendrogram(); d != nil {
		return mergeTree{d, nodes, int(c.Communities)}, nil
	}
	h, err := c.Hierarchy(ctx)
	return levelTree{h}, err
}

// CheckLevel refuses a level that a tree of the clustering lacks.
func (c *Clustering) CheckLevel(level, levels int) error {
	if level >= levels {
		return diag.New(diag.Argument, "", "%s has no level %d: its levels are 0 to %d", c.Property, level, levels-1)
	}
	return nil
}

func (c *Clustering) labelTree() labelTree {
	t := labelTree{members: map[int64][]uint32{}}
	for node, ids := range c.Labels {
		for _, id := range ids {
			t.nodes = append(t.nodes, node)
			t.ids = append(t.ids, id)
			t.members[id] = append(t.members[id], node)
		}
	}
	return t
}

// labelTree has one level, that of the labels. It is all that an overlapping method makes.
type labelTree struct {
	nodes   []uint32 // an entry for each membership, as in ids
	ids     []int64
	members map[int64][]uint32
}

func (c labelTree) Sizes() (communities []int, own int) { return []int{len(c.members)}, 0 }

func (c labelTree) Len() int { return len(c.members) }

func (c labelTree) Cut(int) ([]uint32, []int64) { return c.nodes, c.ids }

func (c labelTree) Branches(yield func(Branch) bool) {
	for _, id := range slices.Sorted(maps.Keys(c.members)) {
		b := branchOf(0, id, c.members[id])
		b.hasID = true
		if !yield(b) {
			return
		}
	}
}

// levelTree is the hierarchy of a flat or multilevel method.
type levelTree struct{ incremental.Hierarchy }

func (l levelTree) Sizes() (communities []int, own int) {
	for _, level := range l.Levels {
		communities = append(communities, level.Count())
	}
	return communities, l.Own
}

func (l levelTree) Len() (branches int) {
	for _, level := range l.Levels {
		branches += level.Count()
	}
	return branches
}

func (l levelTree) Branches(yield func(Branch) bool) {
	for level, partition := range l.Levels {
		names, cover := l.Names(level), partition.Cover()
		var parents []int64
		if level+1 < len(l.Levels) {
			parents = l.Hierarchy.Cut(level + 1)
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
			b := branchOf(level, name, members)
			b.Parent = parent
			b.Depth = len(l.Levels) - 1 - level
			b.hasID = l.HasIDs(level)
			if !yield(b) {
				return
			}
		}
	}
}

func (l levelTree) Cut(level int) ([]uint32, []int64) { return l.Nodes, l.Hierarchy.Cut(level) }

// mergeTree is the hierarchy of a dendrogram. Level i is the state after i merges, and each cluster is one branch,
// at the level where it appears.
type mergeTree struct {
	*cluster.Dendrogram
	nodes    []uint32
	labelled int // the number of communities that the labels have
}

// IsDendrogram reports whether a tree has a level for each merge of two communities.
func IsDendrogram(t Tree) bool {
	_, is := t.(mergeTree)
	return is
}

func (m mergeTree) Sizes() (communities []int, own int) {
	for level := range len(m.Merges) + 1 {
		communities = append(communities, m.N-level)
	}
	return communities, min(m.N-m.labelled, len(m.Merges))
}

func (m mergeTree) Len() int { return m.N + len(m.Merges) }

func (m mergeTree) Branches(yield func(Branch) bool) {
	sizes := alloc.Filled[int](m.N, 1)
	prints := alloc.Make[Fingerprint](m.N)
	for leaf, node := range m.nodes {
		prints[leaf] = fingerprintOf(node)
	}
	for _, merge := range m.Merges {
		sizes = append(sizes, sizes[merge.A]+sizes[merge.B])
		prints = append(prints, prints[merge.A]+prints[merge.B])
	}
	parents := alloc.Make[int](len(sizes)) // 0 for none
	depths := alloc.Make[int](len(sizes))
	for i, merge := range slices.Backward(m.Merges) {
		for _, child := range [...]uint32{merge.A, merge.B} {
			parents[child] = m.N + i
			depths[child] = depths[m.N+i] + 1
		}
	}
	for c, size := range sizes {
		b := Branch{
			Level: max(c-m.N+1, 0), Depth: depths[c], Community: int64(c), Size: size, Fingerprint: prints[c],
			Members: func() []uint32 { return m.leaves(c) }, parentLevel: len(m.Merges) + 1,
		}
		if parents[c] != 0 {
			b.Parent = value.Int(int64(parents[c]))
			b.parentLevel = parents[c] - m.N + 1
		}
		if !yield(b) {
			return
		}
	}
}

// leaves returns the nodes of a cluster, in increasing order.
func (m mergeTree) leaves(root int) (nodes []uint32) {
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

func (m mergeTree) Cut(level int) ([]uint32, []int64) {
	top := alloc.Make[int64](m.N + level)
	for community := range top {
		top[community] = int64(community)
	}
	for i, merge := range slices.Backward(m.Merges[:level]) {
		top[merge.A], top[merge.B] = top[m.N+i], top[m.N+i]
	}
	return m.nodes, top[:m.N]
}
