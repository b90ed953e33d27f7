package graph

// Contracted returns the undirected graph between count groups of nodes, given each node's group.
// It has no loops: the weight within a group is left out.
func (g *Graph) Contracted(group []uint32, count int) (*Graph, error) {
	edges := make([]Edge, 0, len(g.Targets)/2)
	for v, a := range group {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if b := group[g.Targets[arc]]; a < b {
				edges = append(edges, Edge{Source: a, Target: b, Weight: g.Weight(arc)})
			}
		}
	}
	return New(count, edges)
}
