package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/affiliation"
)

// BigCLAMOptions are the options of [BigCLAM].
type BigCLAMOptions struct {
	Common
	// Communities is the most communities to find. With 0, it is the number that best predicts held-out edges.
	Communities int
}

// BigCLAM finds overlapping communities by fitting the affiliation model of Yang and Leskovec (2013): each node has a
// strength in each community, and two nodes are linked with probability 1 − exp(−F_u·F_v − background).
//
// The result has a cover and each member's strength. Every community has at least three members and no two are the
// same, so there may be fewer than were asked for. A node may be in none. Weights, direction and loops are ignored.
//
// A sweep over the nodes costs the edges times the mean number of memberships, whatever the number of communities,
// and memory is linear in the graph. Choosing the number takes up to several times as long as one fit.
//
// The details give "logLikelihood" and, as "communities", the number that was asked for or chosen.
func BigCLAM(ctx context.Context, g *graph.Graph, o BigCLAMOptions) (Result, error) {
	settings := affiliation.Settings{Seed: o.Seed, Workers: o.workers(), Progress: o.report}
	found, err := affiliation.Run(ctx, g, o.Communities, settings)
	return Result{Cover: found.Cover, Strengths: found.Strengths, Details: found.Details}, err
}
