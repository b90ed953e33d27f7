package algorithms

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/commonneighbors"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/sorted"
)

// The defaults of [PolishOptions].
const (
	DefaultPolishThreshold = 0.4
	DefaultPolishRounds    = 30
)

// An edge is held in several forms while the next graph is built.
const bytesPerPolishedEdge = 160

// PolishOptions are the options of [Polish].
type PolishOptions struct {
	Common
	// Threshold is the least similarity of two linked nodes, above 0 and at most 1.
	Threshold float64
	// CommonNeighbors, if above 0, links the nodes whose neighbourhoods share that many nodes. It excludes Threshold.
	CommonNeighbors int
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
// least the threshold, or else enough nodes in common. Weights, direction and loops are ignored. A round's time grows at
// most with the sum of the squared degrees. A run that would outgrow Memory fails. Under too low a count the dense core
// grows into one clique; where that is foreseen to be hopeless, it returns a [TooLargeError].
func Polish(ctx context.Context, g *graph.Graph, o PolishOptions) (Polished, error) {
	if o.CommonNeighbors < 0 || o.CommonNeighbors > 0 && o.Threshold != 0 {
		return Polished{}, diag.BadOption("polishing takes a threshold or a count of commonNeighbors above 0, not both")
	}
	o.Threshold, o.Rounds = cmp.Or(o.Threshold, DefaultPolishThreshold), cmp.Or(o.Rounds, DefaultPolishRounds)
	if !(o.Threshold > 0 && o.Threshold <= 1) || o.Rounds < 0 {
		return Polished{}, diag.BadOption("polishing needs a threshold from 0 to 1 and some rounds, not %v and %d", o.Threshold, o.Rounds)
	}
	p := Polished{Graph: &graph.Graph{Offsets: g.Offsets, Targets: g.Targets}}
	for ; p.Rounds < o.Rounds && !p.Converged; p.Rounds++ {
		if err := o.refuseIfCoreRunsAway(p.Graph, o.Rounds-p.Rounds); err != nil {
			return Polished{}, err
		}
		next, err := o.round(ctx, p.Graph, fmt.Sprintf("polishing, round %d", p.Rounds+1))
		if err != nil {
			return Polished{}, err
		}
		p.Graph, p.Converged = next, slices.Equal(next.Offsets, p.Graph.Offsets) && slices.Equal(next.Targets, p.Graph.Targets)
	}
	return p, nil
}

func (o PolishOptions) round(ctx context.Context, g *graph.Graph, stage string) (*graph.Graph, error) {
	relinking := commonneighbors.EdgeMaker{Stage: stage, Pairs: alloc.Make[float64](g.N())}
	relinking.EdgesOf = func(edges []graph.Edge, v uint32, s *commonneighbors.Counter) []graph.Edge {
		return o.relink(edges, g, v, s)
	}
	for v := range uint32(g.N()) {
		hubs := o.hubsToSkip(g, v)
		for _, middle := range g.Neighbors(v) {
			if !slices.Contains(hubs, middle) {
				relinking.Pairs[v] += float64(g.Degree(middle)) / 2
			}
		}
	}
	if err := refuseIfTooSlow(o.Force, relinking.Steps(), "a round of polish", "a subgraph without the hubs"); err != nil {
		return nil, err
	}
	var edges []graph.Edge
	err := relinking.Run(ctx, o.workers(), o.report, func(block []graph.Edge) error {
		edges = append(edges, block...)
		if int64(len(edges)) > o.memory()/bytesPerPolishedEdge {
			return outOfMemory("polishing", o.memory()).WithHint("raise the threshold or commonNeighbors, or allow more memory")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return graph.New(g.N(), edges)
}

// refuseIfCoreRunsAway foresees the cost of the remaining rounds under a count, which no one round shows.
func (o PolishOptions) refuseIfCoreRunsAway(g *graph.Graph, rounds int) error {
	if o.CommonNeighbors == 0 {
		return nil
	}
	var pairs, steps float64
	for _, size := range commonneighbors.CoreGrowth(g, o.CommonNeighbors, rounds-1) { // nodes that join together link a round later
		pairs = float64(size) * float64(size) / 2
		steps += commonneighbors.StepsPerPair * pairs * float64(size)
	}
	const method, instead = "polish, by growing the dense core into one clique,", "a higher commonNeighbors, fewer rounds or a threshold"
	return cmp.Or(o.refuseIfOverBudget(o.Force, bytesPerPolishedEdge*pairs, method, instead), refuseIfTooSlow(o.Force, steps, method, instead))
}

// similarity returns how alike two neighbourhoods of a and b nodes are, and whether that is enough for a link.
func (o PolishOptions) similarity(shared float64, a, b int) (similarity float64, enough bool) {
	if o.CommonNeighbors > 0 {
		return shared, shared >= float64(o.CommonNeighbors)
	}
	similarity = Jaccard.weigh(shared, a, b)
	return similarity, similarity >= o.Threshold
}

// relink appends an edge from v to each higher node that is alike enough.
func (o PolishOptions) relink(edges []graph.Edge, g *graph.Graph, v uint32, shared *commonneighbors.Counter) []graph.Edge {
	hubs := o.hubsToSkip(g, v)
	shared.AddAbove(v, g.Neighbors(v), 2) // linked nodes share each other
	for _, middle := range g.Neighbors(v) {
		if !slices.Contains(hubs, middle) {
			shared.AddAbove(v, g.Neighbors(middle), 1)
		}
	}
	kept := len(edges)
	edges = shared.Drain(edges, v)
	for _, e := range edges[kept:] {
		a, b := g.Degree(v)+1, g.Degree(e.Target)+1
		if _, possible := o.similarity(e.Weight+float64(len(hubs)), a, b); !possible {
			continue
		}
		for _, hub := range hubs {
			if sorted.Contains(g.Neighbors(e.Target), hub) {
				e.Weight++
			}
		}
		if similarity, enough := o.similarity(e.Weight, a, b); enough {
			e.Weight = similarity
			edges[kept] = e
			kept++
		}
	}
	return edges[:kept]
}

// hubsToSkip returns some neighbours of v whose long lists need not be read: they are so few that a node which shares
// nothing else with v is not alike enough.
func (o PolishOptions) hubsToSkip(g *graph.Graph, v uint32) (hubs []uint32) {
	const most, leastDegree = 8, 1000
	for _, middle := range g.Neighbors(v) {
		if g.Degree(middle) >= leastDegree {
			hubs = append(hubs, middle)
		}
	}
	slices.SortFunc(hubs, func(a, b uint32) int { return g.Degree(b) - g.Degree(a) })
	hubs = hubs[:min(len(hubs), most)]
	for len(hubs) > 0 {
		if _, enough := o.similarity(float64(len(hubs)), g.Degree(v)+1, len(hubs)+1); !enough {
			break
		}
		hubs = hubs[:len(hubs)-1]
	}
	return hubs
}
