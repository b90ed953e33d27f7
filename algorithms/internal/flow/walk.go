package flow

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/parallel"
)

// teleport is the chance that a directed walk jumps instead of following an edge.
const teleport = 0.15

// Of returns the flow of a random walk over g.
//
// In an undirected graph each edge carries its weight both ways, and a loop carries it once. In a directed graph the
// walk teleports, to a node drawn by the weight that leaves it; teleports are not coded, so they carry no flow.
func Of(ctx context.Context, g *graph.Graph, workers int) (*Network, error) {
	g = g.Rescaled()
	n := &Network{Graph: g, Rate: make([]float64, g.N())}
	if !g.Directed() {
		for v := range n.Rate {
			n.Rate[v] = Rate(g.Strength(uint32(v)), g.Loop(uint32(v)))
		}
		return n, nil
	}
	share, err := pageRankShares(ctx, g, workers)
	if err != nil {
		return nil, err
	}
	n.Graph = &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: make([]float64, len(g.Targets))}
	n.Skew = make([]float64, g.N())
	for v := range uint32(g.N()) {
		n.Rate[v] = share[v] * g.Loop(v)
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			out, in := float64(share[v]*g.Forward[arc]), float64(share[g.Targets[arc]]*backward(g, arc))
			n.Graph.Weights[arc] = (out + in) / 2
			n.Skew[v] += (out - in) / 2
			n.Rate[v] += in
		}
	}
	return n, nil
}

// Rate returns the flow through some nodes of an undirected graph. Their strength counts their loops twice.
func Rate(strength, loops float64) float64 { return strength - loops }

func backward(g *graph.Graph, arc uint32) float64 { return max(g.Weight(arc)-g.Forward[arc], 0) }

// pageRankShares returns each node's PageRank divided by the weight that leaves it.
func pageRankShares(ctx context.Context, g *graph.Graph, workers int) ([]float64, error) {
	const nodesPerTask, precision, maxSteps = 4096, 1e-10, 200
	out := make([]float64, g.N())
	share := make([]float64, g.N())
	rank := make([]float64, g.N())
	total := 0.0
	for v := range out {
		out[v] = g.OutStrength(uint32(v))
		total += out[v]
	}
	if total == 0 {
		return share, nil
	}
	followed := make([]float64, g.N()) // the rank that reaches each node along edges
	for range maxSteps {
		// All that did not follow an edge has teleported, from the dead ends too.
		jumping, change := 1.0, 0.0
		for _, arrived := range followed {
			jumping -= arrived
		}
		for v, before := range rank {
			rank[v] = followed[v] + float64(jumping*(out[v]/total))
			change += math.Abs(rank[v] - before)
			if out[v] > tiniest {
				share[v] = rank[v] / out[v]
			}
		}
		if change < precision {
			break
		}
		err := parallel.Ranges(ctx, workers, g.N(), nodesPerTask, func(_, from, to int) error {
			for v := uint32(from); v < uint32(to); v++ {
				sum := float64(share[v] * g.Loop(v))
				for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
					sum += float64(share[g.Targets[arc]] * (g.Weight(arc) - g.Forward[arc]))
				}
				followed[v] = (1 - teleport) * sum
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return share, nil
}
