package graph

import "slices"

// NewSigned builds an undirected graph whose edges may have negative weights. Parallel edges add up first, and the
// pairs that then weigh less than 0 go to [Graph.Negative].
func NewSigned(n int, edges []Edge) (*Graph, error) {
	g, err := build(n, edges, false, true)
	if err != nil {
		return nil, err
	}
	return SplitSigns(g), nil
}

// SplitSigns makes a proper graph of an undirected one that has weights below 0, by moving those to [Graph.Negative].
// It uses g up. A node cannot avoid itself, so negative loops are dropped.
func SplitSigns(g *Graph) *Graph {
	for v, loop := range g.Loops {
		g.Loops[v] = max(loop, 0)
	}
	if !slices.ContainsFunc(g.Weights, func(weight float64) bool { return weight < 0 }) {
		return g
	}
	positive := g.Keeping(func(_, arc uint32) bool { return g.Weights[arc] >= 0 })
	negative := g.Keeping(func(_, arc uint32) bool { return g.Weights[arc] < 0 })
	for arc := range negative.Weights {
		negative.Weights[arc] *= -1
	}
	negative.Loops, positive.Negative = nil, negative
	return positive
}

// NegativeStrength returns the weight of v's edges in [Graph.Negative].
func (g *Graph) NegativeStrength(v uint32) float64 {
	if g.Negative == nil {
		return 0
	}
	return g.Negative.Strength(v)
}
