package graph

// Induced returns the graph on the members, which must be in increasing order. Member i becomes node i.
// The function index returns that number for any node, or false if it is not a member.
func (g *Graph) Induced(members []uint32, index func(v uint32) (uint32, bool)) *Graph {
	sub := &Graph{Offsets: make([]uint32, 1, len(members)+1)}
	if g.Directed() {
		sub.Forward = []float64{}
	}
	for _, v := range members {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			target, member := index(g.Targets[arc])
			if !member {
				continue
			}
			sub.Targets = append(sub.Targets, target)
			if g.Weights != nil {
				sub.Weights = append(sub.Weights, g.Weights[arc])
			}
			if g.Directed() {
				sub.Forward = append(sub.Forward, g.Forward[arc])
			}
		}
		sub.Offsets = append(sub.Offsets, uint32(len(sub.Targets)))
		if g.Loops != nil {
			sub.Loops = append(sub.Loops, g.Loops[v])
		}
	}
	return sub
}
