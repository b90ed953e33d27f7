package algorithms

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/betweenness"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// BetweennessOptions holds the options of [EdgeBetweenness], which [Betweenness] takes too.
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
	err = o.scoreParts(ctx, "edgeBetweenness", scorer, g.N(), edges, func(part betweenness.Part, scores []float64) {
		for i, e := range part.Edges {
			edges[e.ID].Weight = scores[i]
		}
	})
	return edges, err
}

// Distance is how the length of a path is measured.
type Distance string

// The distances.
const (
	Hops          Distance = "hops"    // each edge counts 1
	WeightAsIs    Distance = "weight"  // an edge is as long as it weighs
	InverseWeight Distance = "inverse" // an edge's length is 1 ÷ its weight, so that strong ties are short
)

// NodeBetweennessOptions holds the options of [Betweenness].
type NodeBetweennessOptions struct {
	BetweennessOptions
	// Distance is [Hops] by default.
	Distance Distance
	// Within, if set, has each community scored as a graph of its own.
	Within cluster.Partition
}

// Betweenness returns, as Scores, the number of pairs of other nodes whose shortest path passes through each node, where
// paths that tie share equally (Freeman, 1977; Brandes, 2001). The time is that of [EdgeBetweenness], and a few times
// more with lengths.
//
// In a directed graph paths follow the directions, and a pair counts once each way. Loops are ignored, and an edge of
// weight 0 counts as absent.
func Betweenness(ctx context.Context, g *graph.Graph, o NodeBetweennessOptions) (Result, error) {
	scorer, err := o.scorer(o.Samples)
	if err != nil {
		return Result{}, err
	}
	distance := cmp.Or(o.Distance, Hops)
	if distance != Hops && distance != WeightAsIs && distance != InverseWeight {
		return Result{}, diag.BadOption("distance must be '%s', '%s' or '%s', not '%s'", Hops, WeightAsIs, InverseWeight, distance)
	}
	if g, err = within(g, o.Within); err != nil {
		return Result{}, err
	}
	pairs := slices.DeleteFunc(g.Pairs(), func(e graph.Edge) bool { return e.Weight == 0 })
	scorer.Nodes, scorer.Directed = true, g.Directed()
	if g.Directed() || distance != Hops {
		scorer.Lengths = distance.lengths(g)
	}
	all := alloc.Make[float64](g.N())
	err = o.scoreParts(ctx, "betweenness", scorer, g.N(), pairs, func(part betweenness.Part, scores []float64) {
		for i, v := range part.Nodes(pairs) {
			all[v] = scores[i]
		}
	})
	return Result{Scores: all}, err
}

// lengths returns, for each of g's pairs that weighs something, its length from the lower node to the higher and back.
func (d Distance) lengths(g *graph.Graph) [][2]float64 {
	lengths, unit := alloc.Make[[2]float64](len(g.Targets) / 2)[:0], g.Unit()
	next := slices.Clone(g.Offsets) // each node's arcs to lower ones are met in order
	for v := range uint32(g.N()) {
		for arc := next[v]; arc < g.Offsets[v+1]; arc++ {
			back := next[g.Targets[arc]]
			next[g.Targets[arc]]++
			there, home := g.Weight(arc), g.Weight(arc)
			if g.Directed() {
				there, home = g.Forward[arc], g.Forward[back]
			}
			if g.Weight(arc) > 0 {
				lengths = append(lengths, [2]float64{d.length(there, unit), d.length(home, unit)})
			}
		}
	}
	return lengths
}

// length returns 0 for a weight of 0, which is no edge.
func (d Distance) length(weight, unit float64) float64 {
	const longest = 1e250 // so that no path's length overflows
	switch {
	case weight == 0:
		return 0
	case d == WeightAsIs:
		return max(weight/unit, 1/longest)
	case d == InverseWeight:
		return min(unit/weight, longest)
	}
	return 1
}

// scoreParts hands the scores of each connected part to take.
func (o BetweennessOptions) scoreParts(
	ctx context.Context, method string, scorer *betweenness.Scorer, n int, pairs []graph.Edge, take func(betweenness.Part, []float64),
) error {
	parts := betweenness.Parts(n, pairs)
	work := 0.0
	for _, part := range parts {
		work += scoringWork(part, scorer)
	}
	if err := refuseIfTooSlow(o.Force, work, method, "a few sources, such as samples: 100"); err != nil {
		return err
	}
	scorer.Report = func(done, total int) { o.report("searching", done, total) }
	for _, part := range parts {
		scores, err := scorer.Score(ctx, part)
		if err != nil {
			return err
		}
		take(part, scores)
	}
	return ctx.Err()
}

func (c Common) scorer(samples int) (*betweenness.Scorer, error) {
	if samples < 0 {
		return nil, diag.BadOption("samples must be at least 1, not %d", samples)
	}
	return &betweenness.Scorer{Samples: samples, Random: rand.New(rand.NewPCG(c.Seed, 0)), Workers: c.workers()}, nil
}

// scoringWork estimates the nanoseconds that it takes to score a part once.
func scoringWork(part betweenness.Part, scorer *betweenness.Scorer) float64 {
	const perEdge, perNode = 5, 15
	sources := part.N
	if scorer.Samples > 0 {
		sources = min(sources, scorer.Samples)
	}
	if len(part.Edges) < part.N && !scorer.Directed { // a tree needs no search
		sources = 1
	}
	return float64(sources) * float64(perEdge*len(part.Edges)+perNode*part.N)
}
