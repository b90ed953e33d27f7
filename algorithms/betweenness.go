package algorithms

import (
	"context"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/betweenness"
	"github.com/cgdb/cgdb/internal/diag"
)

// BetweennessOptions holds the options of [EdgeBetweenness].
type BetweennessOptions struct {
	Common
	// Samples, if set, gives an unbiased estimate from that many random sources in each connected part.
	Samples int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// EdgeBetweenness returns each linked pair of nodes, in order of its ends, with its betweenness as its weight: the
// number of pairs of nodes whose shortest path uses it, where paths that tie share equally (Brandes, 2001).
// The time is O(nm), or O(Samples·m).
//
// The length of a path is its number of edges. Weights are ignored, except that an edge of weight 0 counts as absent
// and is not returned. Loops and directions are ignored.
func EdgeBetweenness(ctx context.Context, g *graph.Graph, o BetweennessOptions) ([]graph.Edge, error) {
	scorer, err := o.scorer(o.Samples)
	if err != nil {
		return nil, err
	}
	edges := g.Positive().Pairs()
	parts := betweenness.Parts(g.N(), edges)
	work := 0.0
	for _, part := range parts {
		work += scoringWork(part, o.Samples)
	}
	if err := refuseIfTooSlow(o.Force, work, "edgeBetweenness", "a few sources, such as samples: 100"); err != nil {
		return nil, err
	}
	scorer.Report = func(done, total int) { o.report("searching", done, total) }
	for _, part := range parts {
		scores, err := scorer.Score(ctx, part)
		if err != nil {
			return nil, err
		}
		for i, e := range part.Edges {
			edges[e.ID].Weight = scores[i]
		}
	}
	return edges, ctx.Err()
}

func (c Common) scorer(samples int) (*betweenness.Scorer, error) {
	if samples < 0 {
		return nil, diag.BadOption("samples must be at least 1, not %d", samples)
	}
	return &betweenness.Scorer{Samples: samples, Random: rand.New(rand.NewPCG(c.Seed, 0)), Workers: c.workers()}, nil
}

// scoringWork estimates the nanoseconds that it takes to score the edges of a part once.
func scoringWork(part betweenness.Part, samples int) float64 {
	const perEdge, perNode = 5, 15
	sources := part.N
	if samples > 0 {
		sources = min(sources, samples)
	}
	if len(part.Edges) < part.N { // a tree needs no search
		sources = 1
	}
	return float64(sources) * float64(perEdge*len(part.Edges)+perNode*part.N)
}
