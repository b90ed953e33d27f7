package cluster

import "github.com/cgdb/cgdb/internal/alloc"

// A Linker builds a dendrogram from links between nodes.
type Linker struct {
	Dendrogram
	sets     UnionFind
	clusters []uint32 // for each root in sets, its number in the dendrogram
}

// NewLinker starts a dendrogram over n nodes.
func NewLinker(n int) *Linker {
	return &Linker{Dendrogram{N: n, Merges: alloc.Make[Merge](n)[:0]}, NewUnionFind(n), Identity(n)}
}

// Link merges the clusters of two nodes, and reports whether they were apart.
func (l *Linker) Link(u, v uint32) bool {
	u, v = l.sets.Find(u), l.sets.Find(v)
	if !l.sets.Union(u, v) {
		return false
	}
	l.Merges = append(l.Merges, Merge{l.clusters[u], l.clusters[v]})
	l.clusters[min(u, v)] = uint32(l.N + len(l.Merges) - 1)
	return true
}

// Leader returns the lowest node of v's cluster.
func (l *Linker) Leader(v uint32) uint32 { return l.sets.Find(v) }
