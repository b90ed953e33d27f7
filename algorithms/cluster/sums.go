package cluster

// Sums adds up a figure of each node by community. It returns nil if figures is nil.
func (p Partition) Sums(figures []float64) []float64 {
	if figures == nil {
		return nil
	}
	sums := make([]float64, p.Count())
	for v, community := range p {
		sums[community] += figures[v]
	}
	return sums
}
