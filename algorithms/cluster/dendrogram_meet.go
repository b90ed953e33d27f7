package cluster

import (
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Meetings tells where nodes of a dendrogram come together. It is a forest made by union by size, and so is shallow;
// each node has its parent and the merge that linked them.
type Meetings []struct{ parent, merge uint32 }

const never = math.MaxUint32

// Meetings indexes d in linear time.
func (d *Dendrogram) Meetings() Meetings {
	links := make(Meetings, d.N)
	sizes := alloc.Make[uint32](d.N)
	roots := alloc.Make[uint32](d.N + len(d.Merges))
	for v := range uint32(d.N) {
		links[v].merge, sizes[v], roots[v] = never, 1, v
	}
	for i, merge := range d.Merges {
		large, small := roots[merge.A], roots[merge.B]
		if sizes[large] < sizes[small] {
			large, small = small, large
		}
		links[small].parent = large
		links[small].merge = uint32(i)
		roots[d.N+i] = large
		sizes[large] += sizes[small]
	}
	return links
}

// Merge returns the merge that first puts two distinct nodes in one cluster, if any does, in O(log n) time.
func (m Meetings) Merge(a, b uint32) (merge uint32, found bool) {
	for a != b && merge != never {
		if m[b].merge < m[a].merge {
			a, b = b, a
		}
		a, merge = m[a].parent, m[a].merge
	}
	return merge, merge != never
}

// Order returns the nodes in an order in which every cluster is one run.
func (d *Dendrogram) Order() []uint32 {
	merged := alloc.Make[bool](d.N + len(d.Merges))
	for _, merge := range d.Merges {
		merged[merge.A], merged[merge.B] = true, true
	}
	order := alloc.Make[uint32](d.N)[:0]
	stack := []uint32{}
	for root := range merged {
		if !merged[root] {
			stack = append(stack, uint32(root))
		}
	}
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if int(top) < d.N {
			order = append(order, top)
		} else {
			stack = append(stack, d.Merges[int(top)-d.N].A, d.Merges[int(top)-d.N].B)
		}
	}
	return order
}
