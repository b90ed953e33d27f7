package algorithms

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// HierarchyOptions holds the options of the methods that build a dendrogram.
type HierarchyOptions struct {
	Common
	// Communities is how many communities to cut the dendrogram into; 0 cuts it where modularity is highest.
	Communities int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// checkCount refuses, before any work is done, a count that no dendrogram of g can be cut into.
func (o HierarchyOptions) checkCount(g *graph.Graph) error {
	if o.Communities == 0 {
		return nil
	}
	parts, fewest := cluster.NewUnionFind(g.N()), g.N()
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && g.Targets[arc] < v; arc++ {
			if g.Weight(arc) > 0 && parts.Union(v, g.Targets[arc]) {
				fewest--
			}
		}
	}
	if err := cluster.CheckCut(o.Communities, fewest, g.N()); err != nil {
		return badOption("%w", err)
	}
	return nil
}

// cut returns the result for the given merges of g's nodes.
func (o HierarchyOptions) cut(g *graph.Graph, merges []cluster.Merge, details map[string]any) (Result, error) {
	dendrogram := &cluster.Dendrogram{N: g.N(), Merges: merges}
	count := o.Communities
	if count == 0 {
		count = dendrogram.BestCount(g)
	}
	partition, err := dendrogram.Cut(count)
	if err != nil {
		return Result{}, err
	}
	return Result{Partition: partition, Dendrogram: dendrogram, Details: details}, nil
}
