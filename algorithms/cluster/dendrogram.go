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
	if fewest := d.N - len(d.Merges); communities < fewest || communities > d.N {
		return nil, fmt.Errorf("cannot cut into %d communities: this graph gives from %d to %d, as unconnected parts never merge",
			communities, fewest, d.N)
	}
	merges := d.Merges[:d.N-communities]
	sets := NewUnionFind(d.N + len(merges))
	for i, merge := range merges {
		sets.Union(merge.A, uint32(d.N+i))
		sets.Union(merge.B, uint32(d.N+i))
	}
	return sets.Partition()[:d.N], nil
}
