package cluster

import "github.com/cgdb/cgdb/internal/alloc"

// UnionFind keeps disjoint sets. Each entry is its element's parent; the root of a set is its smallest element.
type UnionFind []uint32

// NewUnionFind returns n sets of one element.
func NewUnionFind(n int) UnionFind { return Identity(n) }

// Find returns the root of x's set.
func (u UnionFind) Find(x uint32) uint32 {
	for u[x] != x {
		u[x] = u[u[x]]
		x = u[x]
	}
	return x
}

// Union joins the sets of a and b, and reports whether they were apart.
func (u UnionFind) Union(a, b uint32) bool {
	a, b = u.Find(a), u.Find(b)
	u[max(a, b)] = min(a, b)
	return a != b
}

// Partition returns the sets, numbered in order of their smallest elements.
func (u UnionFind) Partition() Partition {
	labels := alloc.Make[uint32](len(u))
	for x := range labels {
		labels[x] = u.Find(uint32(x))
	}
	return Renumber(labels)
}
