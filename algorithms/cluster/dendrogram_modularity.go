package cluster

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// BestCount returns the number of communities at which a cut has the highest undirected modularity in g.
// Of cuts that tie, it takes the finest. The cost is O(m log n).
func (d *Dendrogram) BestCount(g *graph.Graph) int {
	const tie = 1e-12 // of modularity: well above rounding, and below what one edge in a billion changes
	g = g.Rescaled()
	strengths, total := make([]float64, d.N+len(d.Merges)), 0.0
	for v := range uint32(d.N) {
		strengths[v] = g.Strength(v)
		total += strengths[v]
	}
	gain, bestGain, bestMerges := 0.0, 0.0, 0
	for i, between := range d.weightsJoined(g) {
		a, b := strengths[d.Merges[i].A], strengths[d.Merges[i].B]
		strengths[d.N+i] = a + b
		if gain += 2 * (between - a*b/total) / total; gain > bestGain+tie {
			bestGain, bestMerges = gain, i+1
		}
	}
	return d.N - bestMerges
}

// weightsJoined returns, for each merge, the weight of the edges between its two clusters.
func (d *Dendrogram) weightsJoined(g *graph.Graph) []float64 {
	// Union by size without path compression gives shallow trees, in which each link remembers its merge.
	type link struct{ parent, merge uint32 }
	const never = math.MaxUint32
	links, sizes, roots := make([]link, d.N), make([]uint32, d.N), make([]uint32, d.N+len(d.Merges))
	for v := range uint32(d.N) {
		links[v], sizes[v], roots[v] = link{v, never}, 1, v
	}
	for i, merge := range d.Merges {
		large, small := roots[merge.A], roots[merge.B]
		if sizes[large] < sizes[small] {
			large, small = small, large
		}
		links[small], roots[d.N+i] = link{large, uint32(i)}, large
		sizes[large] += sizes[small]
	}

	weights := make([]float64, len(d.Merges))
	for v := range uint32(d.N) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && g.Targets[arc] < v; arc++ {
			a, b, last := v, g.Targets[arc], uint32(0)
			for a != b && last != never {
				if links[b].merge < links[a].merge {
					a, b = b, a
				}
				a, last = links[a].parent, links[a].merge
			}
			if last != never {
				weights[last] += g.Weight(arc)
			}
		}
	}
	return weights
}
