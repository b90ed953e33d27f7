package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/diag"
)

// HierarchyOptions holds the options of the methods that build a dendrogram.
type HierarchyOptions struct {
	Common
	// Communities is how many communities to cut the dendrogram into; 0 cuts it where modularity is highest.
	Communities int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// prepare returns g as the hierarchical methods read it. It refuses, before any work is done, a count of communities
// that no dendrogram of g can be cut into.
func (o HierarchyOptions) prepare(ctx context.Context, g *graph.Graph) (*graph.Graph, error) {
	g = g.Positive()
	if o.Communities == 0 {
		return g, ctx.Err()
	}
	parts, err := engine.Components(ctx, g, o.workers())
	if err != nil {
		return nil, err
	}
	if err := cluster.CheckCut(o.Communities, parts.Count(), g.N()); err != nil {
		return nil, diag.BadOption("%w", err)
	}
	return g, ctx.Err()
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
