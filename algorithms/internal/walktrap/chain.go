// Package walktrap builds the dendrogram of Pons and Latapy's Walktrap.
//
// Every node gets an extra loop of its mean edge weight; d is then its strength and P = D⁻¹A the walk. The vector of a
// community is the mean of its members' rows of Pᵗ, with entry j divided by √d_j. Adjacent communities merge in order
// of Δσ(A,B) = |A||B|/(|A|+|B|) · ‖x_A − x_B‖².
//
// A [Chain] is the graph made ready for walking, and a walker takes eight walks in one pass over it. A space answers
// questions about distance, from true vectors (exact.go) or from short random projections (sketch.go). The
// agglomeration (merge.go) is the same for both.
package walktrap

import (
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Options are the settings of a run. All must be set.
type Options struct {
	Workers int
	Memory  int64
	Report  func(stage string, done, total int)
}

// Chain is a graph renumbered so that consecutive nodes have similar walks and nearby neighbours.
type Chain struct {
	graph.Graph
	steps    int
	original []uint32  // each node's number in the caller's graph
	stay     []float64 // the weight with which a walk stays at the node
	inverse  []float64 // 1/d
	// Edges are numbered by their higher end, then their lower: those of v are firstEdge[v] up to firstEdge[v+1].
	firstEdge []uint32
}

// NewChain prepares a graph of positive weights for walks of the given length. Nodes of one group get consecutive
// numbers: any groups give the same distances, but dense ones give them sooner.
func NewChain(g *graph.Graph, steps int, groups []uint32) *Chain {
	n := g.N()
	c := &Chain{steps: steps, stay: make([]float64, n), inverse: make([]float64, n), firstEdge: make([]uint32, n+1)}
	var numbers []uint32
	c.original, numbers, c.Offsets = breadthFirst(g, groups)
	c.Targets = make([]uint32, c.Offsets[n])
	if g.Weights != nil {
		c.Weights = make([]float64, c.Offsets[n])
	}
	filled := make([]uint32, n)
	for v, old := range c.original {
		c.firstEdge[v+1] = c.firstEdge[v] + filled[v]
		for arc := g.Offsets[old]; arc < g.Offsets[old+1]; arc++ {
			u := numbers[g.Targets[arc]]
			c.Targets[c.Offsets[u]+filled[u]] = uint32(v)
			if c.Weights != nil {
				c.Weights[c.Offsets[u]+filled[u]] = g.Weights[arc]
			}
			filled[u]++
		}
		strength, ends, added := g.Strength(old), c.Degree(uint32(v)), 1.0
		if g.Loop(old) > 0 {
			ends += 2
		}
		if ends > 0 {
			added = max(strength/float64(ends), lightestLoop)
		}
		c.stay[v], c.inverse[v] = 2*g.Loop(old)+added, 1/(strength+added)
	}
	return c
}

// lightestLoop keeps 1/√d within a float32 where the weights span the whole range of a float64.
const lightestLoop = 1e-30

// breadthFirst searches each group in turn. It returns g's nodes in that order, each node's place in it, and the
// offsets of their arcs.
func breadthFirst(g *graph.Graph, groups []uint32) (order, numbers, offsets []uint32) {
	n := g.N()
	order, numbers, offsets = make([]uint32, 0, n), make([]uint32, n), make([]uint32, n+1)
	seen := make([]bool, n)
	visit := func(v uint32) {
		if !seen[v] {
			seen[v], numbers[v], order = true, uint32(len(order)), append(order, v)
		}
	}
	for start := range uint32(n) {
		next := len(order)
		for visit(start); next < len(order); next++ {
			offsets[next+1] = offsets[next] + uint32(g.Degree(order[next]))
			for _, u := range g.Neighbors(order[next]) {
				if groups[u] == groups[start] {
					visit(u)
				}
			}
		}
	}
	return order, numbers, offsets
}

func (c *Chain) edges() int { return len(c.Targets) / 2 }

// lower returns the neighbours of v that have lower numbers, in the order of their edges.
func (c *Chain) lower(v uint32) []uint32 {
	return c.Targets[c.Offsets[v]:][:c.firstEdge[v+1]-c.firstEdge[v]]
}
