package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/detection"
)

// Detect finds the communities that give the shortest description of the graph under a planted partition model (after
// Zhang and Peixoto, 2020). It compares several searches, from the finest scale to the coarsest, and keeps a connected
// component whole unless some partition describes it more briefly than chance does. Every community is connected.
// The time is near linear in the number of edges.
//
// Weights count by their order alone, and only where heavier edges do lie inside the communities more often.
// Parallel edges are one heavier edge. Loops, directions and edges that weigh nothing are left out.
//
// The details give the "evidence" in nats, the "weightEvidence" within it, and the "verdict": "none", "weak" or
// "strong". They also give the "method" that won, its scale as a "resolution", the "mixing", and the numbers of
// "components" and "dividedComponents". The result has a notice unless the verdict is strong.
func Detect(ctx context.Context, g *graph.Graph, o Common) (Result, error) {
	found, err := detection.Run(ctx, g, detection.Settings{Seed: o.Seed, Workers: o.workers(), Progress: o.Progress})
	if err != nil {
		return Result{}, err
	}
	details, notice := found.Report()
	return Result{Partition: found.Partition, Details: details, Notice: notice}, nil
}
