package algorithms

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// KCoreOptions are the options of [KCore].
type KCoreOptions struct {
	Common
	// K, if above 0, asks for the connected pieces of that one core. Every node outside it is alone.
	K int
}

// KCore groups the nodes by core number, and gives those numbers as the IDs. The k-core is the largest subgraph in
// which every node has k neighbours, and a node's core number is the highest k whose core holds it (Seidman, 1983).
// Weights, direction and loops are ignored. The time is O(n + m).
//
// Details has "degeneracy", the highest core number.
func KCore(ctx context.Context, g *graph.Graph, o KCoreOptions) (Result, error) {
	if o.K < 0 {
		return Result{}, diag.BadOption("k must not be negative, but is %d", o.K)
	}
	_, cores, err := clique.Peel(ctx, g)
	if err != nil {
		return Result{}, err
	}
	degeneracy := 0
	for _, core := range cores {
		degeneracy = max(degeneracy, int(core))
	}
	result := Result{Details: map[string]any{"degeneracy": degeneracy}}
	if o.K > 0 {
		core := g.Filtered(func(v, arc uint32) bool { return int(min(cores[v], cores[g.Targets[arc]])) >= o.K })
		pieces, err := Components(ctx, core, o.Common)
		result.Partition = pieces.Partition
		return result, err
	}
	result.Partition = cluster.Renumber(slices.Clone(cores))
	result.IDs = alloc.Make[int64](result.Partition.Count())
	for v, shell := range result.Partition {
		result.IDs[shell] = int64(cores[v])
	}
	return result, nil
}
