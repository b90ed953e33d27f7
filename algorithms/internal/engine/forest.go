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

// Union joins the sets of two nodes, and returns a node of both. It is quickest if a is what the last call returned, and
// is safe for concurrent use.
func (f Forest) Union(a, b uint32) uint32 {
	if atomic.LoadUint32(&f.parents[b]) == a {
		return a
	}
	return f.parents.union(a, b)
}

// Partition returns the sets, numbered in order of their first nodes. It ends the forest's use.
func (f Forest) Partition() cluster.Partition {
	f.parents.number()
	return cluster.Partition(f.parents)
}
