package graph

// Pairs returns one edge for each linked pair of distinct nodes, from the lower to the higher, in order of its ends.
func (g *Graph) Pairs() []Edge {
	edges := make([]Edge, 0, len(g.Targets)/2)
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; u > v {
				edges = append(edges, Edge{Source: v, Target: u, Weight: g.Weight(arc)})
			}
		}
	}
	return edges
}
