package graph

import "slices"

// Positive returns g undirected, rescaled as by [Graph.Rescaled], and without its arcs of weight 0.
// It shares what it can with g.
func (g *Graph) Positive() *Graph {
	g = (&Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights, Loops: g.Loops}).Rescaled()
	if !slices.Contains(g.Weights, 0) {
		return g
	}
	kept := &Graph{Offsets: make([]uint32, len(g.Offsets)), Loops: g.Loops}
	for v := range g.N() {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if g.Weights[arc] > 0 {
				kept.Targets, kept.Weights = append(kept.Targets, g.Targets[arc]), append(kept.Weights, g.Weights[arc])
			}
		}
		kept.Offsets[v+1] = uint32(len(kept.Targets))
	}
	kept.Weights = nilIfAllOne(kept.Weights)
	return kept
}
