package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/greedy"
)

// FastGreedy starts with every node alone and keeps merging the two adjacent communities whose union gains the most
// modularity (Clauset, Newman and Moore, "Finding community structure in very large networks", 2004). The time is near
// linear in the number of edges, so it refuses no graph.
//
// Weights count, and an edge of weight 0 counts as absent. A loop counts twice. Directions are ignored.
func FastGreedy(ctx context.Context, g *graph.Graph, o HierarchyOptions) (Result, error) {
	g, err := o.prepare(ctx, g)
	if err != nil {
		return Result{}, err
	}
	merges, err := greedy.Merges(ctx, g, greedy.ScansPerArc, func(merges int) { o.report("merging", merges, g.N()-1) })
	if err != nil {
		return Result{}, err
	}
	return o.cut(g, merges, nil)
}
