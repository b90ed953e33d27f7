package graph

import "slices"

// Renumbered returns g with its nodes in another order, and each old node's new number. Node order[i] becomes node i.
func (g *Graph) Renumbered(order []uint32) (renumbered *Graph, numbers []uint32) {
	h := &Graph{
		Offsets: make([]uint32, len(order)+1), Targets: make([]uint32, len(g.Targets)),
		Weights: slices.Clone(g.Weights), Loops: slices.Clone(g.Loops), Forward: slices.Clone(g.Forward),
	}
	numbers, next := make([]uint32, len(order)), make([]uint32, len(order))
	for i, v := range order {
		numbers[v], next[v], h.Offsets[i+1] = uint32(i), h.Offsets[i], h.Offsets[i]+uint32(g.Degree(v))
		if h.Loops != nil {
			h.Loops[i] = g.Loops[v]
		}
	}
	// Each arc is written at its far end, which leaves every row sorted.
	for i, v := range order {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			back := next[g.Targets[arc]]
			next[g.Targets[arc]]++
			if h.Targets[back] = uint32(i); h.Weights != nil {
				h.Weights[back] = g.Weights[arc]
			}
			if h.Directed() {
				h.Forward[back] = g.Weight(arc) - g.Forward[arc]
			}
		}
	}
	return h, numbers
}
