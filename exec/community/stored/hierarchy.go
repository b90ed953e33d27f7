package stored

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
)

// Hierarchy returns the levels of a partition.
func (c *Clustering) Hierarchy(ctx context.Context) (incremental.Hierarchy, error) {
	latest, _ := c.open()
	return latest.Hierarchy(ctx)
}

// Parents returns the levels above the labels, coarsest first, as partitions of the given nodes.
func (c *Clustering) Parents(nodes []uint32) []cluster.Partition {
	if c.Overlapping {
		return nil
	}
	latest, _ := c.open()
	return latest.Parents(nodes)
}

const dendrogramArray = "dendrogram"

// hasLevels reports whether there may be communities besides those of the labels.
func (c *Clustering) hasLevels() bool {
	return c.array(labelsStore+incremental.PathTable).Len()+c.array(dendrogramArray).Len() > 0
}

func (c *Clustering) saveDendrogram(nodes []uint32, d *cluster.Dendrogram) {
	var b []byte
	if d != nil {
		b = varint.Append(varint.Append(b, uint32(len(nodes))), nodes...)
		for _, merge := range d.Merges {
			b = varint.Append(b, merge.A, merge.B)
		}
	}
	putBytes(c.array(dendrogramArray), b)
}

// Dendrogram returns the merges of a hierarchical method and the node at each leaf, or nil for any other method.
func (c *Clustering) Dendrogram() (d *cluster.Dendrogram, nodes []uint32) {
	r := readBytes(c.array(dendrogramArray))
	if !r.More() {
		return nil, nil
	}
	d = &cluster.Dendrogram{N: int(r.Int())}
	for range d.N {
		nodes = append(nodes, r.Uint32())
	}
	for r.More() {
		d.Merges = append(d.Merges, cluster.Merge{A: r.Uint32(), B: r.Uint32()})
	}
	return d, nodes
}
