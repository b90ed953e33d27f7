package flow

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/pagerank"
	"github.com/cgdb/cgdb/internal/alloc"
)

// teleport is the chance that a directed walk jumps instead of following an edge.
const teleport = 0.15

// Of returns the flow of a random walk over g.
//
// In an undirected graph each edge carries its weight both ways, and a loop carries it once. In a directed graph the
// walk teleports, to a node drawn by the weight that leaves it; teleports are not coded, so they carry no flow.
func Of(ctx context.Context, g *graph.Graph, workers int) (*Network, error) {
	g = g.Rescaled()
	n := &Network{Graph: g, Rate: alloc.Make[float64](g.N())}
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
	n.Graph = &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: alloc.Make[float64](len(g.Targets))}
	n.Skew = alloc.Make[float64](g.N())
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
	out := alloc.Make[float64](g.N())
	for v := range out {
		out[v] = g.OutStrength(uint32(v))
	}
	share, err := pagerank.Visits(ctx, g, out, 1-teleport, workers)
	if err != nil {
		return nil, err
	}
	total := floats.Sum(share)
	for v, visits := range share {
		share[v] = 0
		if out[v] > tiniest {
			share[v] = visits / total / out[v]
		}
	}
	return share, nil
}
