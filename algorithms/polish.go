package algorithms

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// The defaults of [PolishOptions].
const (
	DefaultPolishThreshold = 0.4
	DefaultPolishRounds    = 30
)

// PolishOptions are the options of [Polish].
type PolishOptions struct {
	Common
	// Threshold is the least similarity of two linked nodes, above 0 and at most 1.
	Threshold float64
	// Rounds is the most rounds to make, as the edges need not settle.
	Rounds int
	// Force runs it even where it would return a [TooLargeError].
	Force bool
}

// Polished is the result of [Polish].
type Polished struct {
	// Graph has the new edges, each weighing the similarity that made it.
	Graph *graph.Graph
	// Rounds counts the rounds made, and Converged says that the last changed no edge.
	Rounds    int
	Converged bool
}

// Polish turns dense groups into cliques and drops the edges between them (Uno and others, 2015). Each round replaces
// all the edges: two nodes are linked if their neighbourhoods, themselves included, have a Jaccard similarity of at
// least the threshold. Weights, direction and loops are ignored. A round's time grows with the sum of the squared
// degrees. A run that would outgrow Memory fails.
func Polish(ctx context.Context, g *graph.Graph, o PolishOptions) (Polished, error) {
	o.Threshold, o.Rounds = cmp.Or(o.Threshold, DefaultPolishThreshold), cmp.Or(o.Rounds, DefaultPolishRounds)
	if !(o.Threshold > 0 && o.Threshold <= 1) || o.Rounds < 0 {
		return Polished{}, badOption("polishing needs a threshold from 0 to 1 and some rounds, not %v and %d", o.Threshold, o.Rounds)
	}
	p := Polished{Graph: &graph.Graph{Offsets: g.Offsets, Targets: g.Targets}}
	for ; p.Rounds < o.Rounds && !p.Converged; p.Rounds++ {
		o.report("polishing", p.Rounds, o.Rounds)
		next, err := o.round(ctx, p.Graph)
		if err != nil {
			return Polished{}, err
		}
		p.Graph, p.Converged = next, slices.Equal(next.Offsets, p.Graph.Offsets) && slices.Equal(next.Targets, p.Graph.Targets)
	}
	return p, nil
}

func (o PolishOptions) round(ctx context.Context, g *graph.Graph) (*graph.Graph, error) {
	const block, bytesPerEdge = 256, 160 // an edge is held in several forms while the next graph is built
	neighbors, _ := adjacency(g)
	if err := refuseIfHopeless(o.Force, stepsPerPair*pairsWithin(neighbors), "a round of polish", "a subgraph without the hubs"); err != nil {
		return nil, err
	}
	workers, blocks := make([][]float64, o.workers()), make([][]graph.Edge, g.N()/block+1)
	var made atomic.Int64
	err := parallel.Ranges(ctx, len(workers), g.N(), block, func(worker, from, to int) error {
		if workers[worker] == nil {
			workers[worker] = make([]float64, g.N())
		}
		shared := sharing{sums: workers[worker]}
		var edges []graph.Edge
		for v := uint32(from); v < uint32(to) && ctx.Err() == nil; v++ {
			before := len(edges)
			shared.addAbove(v, neighbors[v], 2) // linked nodes share each other
			for _, middle := range neighbors[v] {
				shared.addAbove(v, neighbors[middle], 1)
			}
			for u, sum := range shared.drain {
				if similarity := Jaccard.weigh(sum, g.Degree(v)+1, g.Degree(u)+1); similarity >= o.Threshold {
					edges = append(edges, graph.Edge{Source: v, Target: u, Weight: similarity})
				}
			}
			if len(edges) > before && made.Add(int64(len(edges)-before)) > o.memory()/bytesPerEdge {
				return outOfMemory("polishing", o.memory()).WithHint("raise the threshold, or allow more memory")
			}
		}
		blocks[from/block] = edges
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return graph.New(g.N(), slices.Concat(blocks...))
}

func outOfMemory(work string, allowed int64) *diag.Error {
	return diag.New(diag.Limit, "", "%s needs more than the %d MB of memory allowed", work, allowed>>20)
}
