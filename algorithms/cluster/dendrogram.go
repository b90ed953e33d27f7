package cluster

import "fmt"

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
