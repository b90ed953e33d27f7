package cluster

import (
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// BestCount returns the number of communities at which a cut has the highest undirected modularity in g.
// Of cuts that tie, it takes the finest. The cost is O(m log n).
func (d *Dendrogram) BestCount(g *graph.Graph) int {
	const tie = 1e-12 // of modularity: well above rounding, and below what one edge in a billion changes
	g = g.Rescaled()
	strengths := alloc.Make[float64](d.N + len(d.Merges))
	total := 0.0
	for v := range uint32(d.N) {
		strengths[v] = g.Strength(v)
		total += strengths[v]
	}
	gain, bestGain, bestMerges := 0.0, 0.0, 0
	for i, between := range d.weightsJoined(g) {
		a, b := strengths[d.Merges[i].A], strengths[d.Merges[i].B]
		strengths[d.N+i] = a + b
		gain += 2 * (between - a*b/total) / total
		if gain > bestGain+tie {
			bestGain = gain
			bestMerges = i + 1
		}
	}
	return d.N - bestMerges
}

// weightsJoined returns, for each merge, the weight of the edges between its two clusters.
func (d *Dendrogram) weightsJoined(g *graph.Graph) []float64 {
	weights := alloc.Make[float64](len(d.Merges))
	meetings := d.Meetings()
	for v := range uint32(d.N) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && g.Targets[arc] < v; arc++ {
			if merge, found := meetings.Merge(v, g.Targets[arc]); found {
				weights[merge] += g.Weight(arc)
			}
		}
	}
	return weights
}
