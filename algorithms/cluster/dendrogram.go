package cluster

import (
	"fmt"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Merge joins two clusters. The nodes are clusters 0 to N-1, and merge i makes cluster N+i.
type Merge struct{ A, B uint32 }

// Dendrogram is a sequence of merges over N nodes. A disconnected graph has fewer than N-1 of them.
type Dendrogram struct {
	N      int
	Merges []Merge
}

// Cut returns the partition that has the given number of communities.
func (d *Dendrogram) Cut(communities int) (Partition, error) {
	if err := CheckCut(communities, d.N-len(d.Merges), d.N); err != nil {
		return nil, err
	}
	merges := d.Merges[:d.N-communities]
	sets := NewUnionFind(d.N + len(merges))
	for i, merge := range merges {
		sets.Union(merge.A, uint32(d.N+i))
		sets.Union(merge.B, uint32(d.N+i))
	}
	return sets.Partition()[:d.N], nil
}

// Among returns the dendrogram of just some nodes, numbered by their places in the list. It keeps the merges that have
// one of them on each side.
func (d *Dendrogram) Among(nodes []uint32) *Dendrogram {
	kept := &Dendrogram{N: len(nodes)}
	clusters := alloc.Make[uint32](d.N + len(d.Merges))[:d.N] // one above the new number; 0 with none of the nodes
	for i, v := range nodes {
		clusters[v] = uint32(i) + 1
	}
	for _, merge := range d.Merges {
		a, b := clusters[merge.A], clusters[merge.B]
		if a == 0 || b == 0 {
			clusters = append(clusters, max(a, b))
			continue
		}
		kept.Merges = append(kept.Merges, Merge{a - 1, b - 1})
		clusters = append(clusters, uint32(kept.N+len(kept.Merges)))
	}
	return kept
}

// CheckCut returns an error unless a dendrogram of a graph with the given number of nodes and of unconnected parts
// can be cut into the given number of communities.
func CheckCut(communities, parts, nodes int) error {
	switch {
	case communities > nodes:
		return fmt.Errorf("cannot cut into %d communities: the graph has only %d nodes", communities, nodes)
	case communities < parts && parts > 1:
		return fmt.Errorf("cannot cut into %d communities: the graph has %d unconnected parts, which never merge", communities, parts)
	case communities < parts:
		return fmt.Errorf("cannot cut into %d communities: there must be at least one", communities)
	}
	return nil
}
