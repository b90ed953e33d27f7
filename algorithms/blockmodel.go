package algorithms

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/blockmodel"
	"github.com/cgdb/cgdb/internal/diag"
)

// BlockModelOptions are the options of [BlockModel].
type BlockModelOptions struct {
	Common
	// Trials is how many searches to take the best of, each on one thread; by default 1, or 8 on a graph of under
	// 2,000 nodes and edges.
	Trials int
}

// BlockModel finds the groups that give the shortest description of the graph under the microcanonical
// degree-corrected stochastic block model (Peixoto, 2017). The nodes of a group link to the other groups alike, and need
// not link to each other. It chooses the number of groups, which is 1 for a random graph. The time is near linear in the
// number of edges, and so is the memory.
//
// A weight is a number of parallel edges, so it must be whole, and the weights may add up to at most 10⁹. A loop is an
// edge within its node's group, and adds 2 to the degree. A directed graph has the directed model.
//
// The details give "descriptionLength", and "oneGroupDescriptionLength" for all nodes in one group, both in nats.
func BlockModel(ctx context.Context, g *graph.Graph, o BlockModelOptions) (Result, error) {
	if err := checkEdgeCounts(g); err != nil {
		return Result{}, err
	}
	// On a small graph one misplaced node matters, and a search takes a few milliseconds.
	const smallGraph, smallGraphTrials = 2000, 8
	if o.Trials == 0 && max(len(g.Targets)/2, g.N()) < smallGraph {
		o.Trials = smallGraphTrials
	}
	best, err := bestOfTrials(ctx, o.Common, o.Trials, o.workers(),
		func(trial Common) (blockmodel.Result, error) {
			progress := func(stage string, steps int) { trial.report(stage, steps, 0) }
			return blockmodel.Fit(ctx, g, blockmodel.Settings{Seed: trial.Seed, Progress: progress})
		},
		func(r blockmodel.Result) float64 { return -r.Length })
	if err != nil {
		return Result{}, err
	}
	details := map[string]any{"descriptionLength": best.Length, "oneGroupDescriptionLength": best.OneGroupLength}
	return Result{Partition: best.Groups, Details: details}, nil
}

// checkEdgeCounts refuses weights that cannot be numbers of edges.
func checkEdgeCounts(g *graph.Graph) error {
	const (
		cause = "blockmodel reads a weight as a number of parallel edges"
		hint  = "ignore the weights with {weight: null}, or give a property that holds small whole counts"
	)
	for _, weights := range [][]float64{g.Weights, g.Forward, g.Loops} {
		for _, weight := range weights {
			if weight != math.Trunc(weight) {
				return diag.BadOption("%s, but some edges weigh %v, which is not a whole number", cause, weight).WithHint(hint)
			}
		}
	}
	total := 0.0
	for v := range uint32(g.N()) {
		total += g.Strength(v) / 2
	}
	if total > blockmodel.MostEdges {
		return diag.BadOption("%s, but the weights add up to %.4g, and it takes at most %.0e", cause, total, float64(blockmodel.MostEdges)).WithHint(hint)
	}
	return nil
}
