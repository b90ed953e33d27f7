package graph

// Filtered returns the arcs that keep accepts, given each one's node and index, without weights, loops or directions.
// The result is symmetric, as algorithms expect, only if keep answers alike for both arcs of an edge.
func (g *Graph) Filtered(keep func(v, arc uint32) bool) *Graph {
	kept := &Graph{Offsets: make([]uint32, g.N()+1)}
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if keep(v, arc) {
				kept.Targets = append(kept.Targets, g.Targets[arc])
			}
		}
		kept.Offsets[v+1] = uint32(len(kept.Targets))
	}
	return kept
}
