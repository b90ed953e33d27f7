package engine

import (
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// Forest keeps disjoint sets of nodes, for edges that do not come as a whole graph.
type Forest struct{ parents forest }

// NewForest returns n sets of one node.
func NewForest(n int) Forest {
	parents := hugepage.Make[uint32](n)
	identity(parents)
	return Forest{parents}
}

// UnionAll joins the set of each node of a with that of the node at the same place in b, which it overwrites. It is quickest
// if a has runs of one node, and is safe for concurrent use.
func (f Forest) UnionAll(a, b []uint32) {
	// A parent stands for its child. In loops of their own the cache misses overlap, and most paths are no longer than this.
	for range 2 {
		for i, v := range b {
			b[i] = atomic.LoadUint32(&f.parents[v])
		}
	}
	var root uint32
	for i, v := range a {
		if i == 0 || v != a[i-1] {
			root = v
		}
		if b[i] != root {
			root = f.parents.union(root, b[i])
		}
	}
}

// Partition returns the sets, numbered in order of their first nodes. It ends the forest's use.
func (f Forest) Partition() cluster.Partition {
	f.parents.number()
	return cluster.Partition(f.parents)
}
