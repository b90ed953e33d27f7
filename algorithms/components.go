package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// Components finds the weakly connected components, in near-linear time. Every edge counts, whatever its direction
// and even if it weighs nothing.
func Components(ctx context.Context, g *graph.Graph, o Common) (Result, error) {
	p, err := engine.Components(ctx, g, o.workers())
	return Result{Partition: p}, err
}
