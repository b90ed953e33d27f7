package rewire

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Perturber draws graphs that are a given one with some of its edges rewired.
type Perturber struct {
	*classes
	random *rand.Rand
	wiring wiring       // reused
	idle   []graph.Edge // those of weight 0, which stay, as some methods count them
}

// NewPerturber prepares to draw, in near-linear time. It leaves g as it is.
func NewPerturber(g *graph.Graph, random *rand.Rand) *Perturber {
	p := &Perturber{classes: classify(g), random: random}
	p.wiring = newWiring(len(p.edges))
	if slices.Contains(g.Weights, 0) {
		p.idle = slices.DeleteFunc(g.Pairs(), func(e graph.Edge) bool { return e.Weight > 0 })
	}
	return p
}

// Next picks each edge with the chance share, and swaps the ends of those among themselves. Not all of them can move,
// so it also returns how many edges each node has lost, or has with other weights.
func (p *Perturber) Next(ctx context.Context, share float64) (g *graph.Graph, moved []int, err error) {
	w := p.wiring
	clear(w.slots)
	picked := alloc.Make[[]uint32](len(p.all)) // by class
	for i, e := range p.edges {
		w.link(uint32(i), e.ends)
		if p.random.Float64() < share {
			picked[p.classOf[i]] = append(picked[p.classOf[i]], uint32(i))
		}
	}
	for range sweeps {
		before := slices.Clone(w.ends)
		for class, edges := range picked {
			for i, edge := range edges {
				if i%4096 == 0 && ctx.Err() != nil {
					return nil, nil, ctx.Err()
				}
				p.swap(w, p.all[class].proposal(edge, edges[p.random.IntN(len(edges))], p.random.Uint32()))
			}
		}
		p.keepConnected(w, before)
	}
	moved = alloc.Make[int](p.graph.N())
	for _, e := range p.edges {
		if !p.stands(e) {
			moved[e.ends[0]]++
			moved[e.ends[1]]++
		}
	}
	g, err = p.build(w.ends, p.idle...)
	return g, moved, err
}

// stands reports whether an edge of the given graph, or one just like it, is still between its ends.
func (p *Perturber) stands(e edge) bool {
	now, found := p.wiring.between(e.ends[0], e.ends[1])
	if !found {
		return false
	}
	weights := p.edges[now].weights
	if !p.graph.Directed() {
		return weights[0]+weights[1] == e.weights[0]+e.weights[1]
	}
	if p.wiring.ends[now] != e.ends {
		slices.Reverse(weights[:])
	}
	return weights == e.weights
}
