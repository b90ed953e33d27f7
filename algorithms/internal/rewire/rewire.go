// Package rewire makes random graphs that are like a given one in everything but its communities.
//
// It swaps the ends of two edges (Maslov and Sneppen, 2002), and only of two in the same class (classes.go). So each
// node keeps its component, its number of neighbours each way, its side if the component has two, and roughly the
// weights of its edges. Parallel and opposite edges move as one, loops stay, and an edge of weight 0 counts as absent.
//
// Every step is as likely as its reverse. The chain runs from the given graph to a midpoint, and from there equally
// far to each sample (Besag and Clifford, 1989). If the given graph is itself random, nothing then tells it from the
// samples, even where few swaps succeed.
package rewire

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

const (
	// sweeps is the number of sweeps from the midpoint to a sample. Each offers an edge about two swaps.
	sweeps = 2
	// longestSweep is how many times longer a sweep may be where most swaps are blocked, as in a dense graph.
	longestSweep = 16
	// fewestTries makes a sweep longer in a tiny graph, where it costs nothing and any two edges are likely to meet.
	fewestTries = 256
)

// Sampler draws random graphs like a given one.
type Sampler struct {
	*classes
	random   *rand.Rand
	midpoint wiring
	tries    int // the swaps that a sweep tries
}

// wiring is where the edges are. Their weights and classes never change, and go by the same index.
type wiring struct {
	ends    [][2]uint32
	between map[uint64]uint32 // the edge that joins a pair of nodes
}

func pair(u, v uint32) uint64 { return uint64(min(u, v))<<32 | uint64(max(u, v)) }

func (w wiring) clone() wiring { return wiring{slices.Clone(w.ends), maps.Clone(w.between)} }

// New prepares to sample, in near-linear time. It leaves g as it is.
func New(ctx context.Context, g *graph.Graph, random *rand.Rand) (*Sampler, error) {
	s := &Sampler{classes: classify(g), random: random}
	s.midpoint = wiring{make([][2]uint32, len(s.edges)), make(map[uint64]uint32, len(s.edges))}
	for i, e := range s.edges {
		s.midpoint.ends[i] = e.ends
		s.midpoint.between[pair(e.ends[0], e.ends[1])] = uint32(i)
	}
	if len(s.edges) > 0 {
		s.tries = max(int(s.sweepLength()*float64(len(s.edges))), fewestTries)
	}
	return s, s.mix(ctx, s.midpoint)
}

// Original returns the given graph in the form of the samples: without its edges of weight 0.
func (s *Sampler) Original() (*graph.Graph, error) {
	ends := make([][2]uint32, len(s.edges))
	for i, e := range s.edges {
		ends[i] = e.ends
	}
	return s.build(ends)
}

// Next returns another random graph.
func (s *Sampler) Next(ctx context.Context) (*graph.Graph, error) {
	w := s.midpoint.clone()
	if err := s.mix(ctx, w); err != nil {
		return nil, err
	}
	return s.build(w.ends)
}

// sweepLength tries some swaps on a copy, and returns the tries an edge that it takes to make one for every two edges.
func (s *Sampler) sweepLength() float64 {
	const tries = 4096
	var outcomes [swapped + 1]float64
	w := s.midpoint.clone()
	for range tries {
		outcomes[s.swap(w, s.random.IntN(len(s.edges)))]++
	}
	if outcomes[swapped] == 0 {
		return 1 // trying for longer would change next to nothing
	}
	return min(max((outcomes[swapped]+outcomes[blocked])/outcomes[swapped]/2, 1), longestSweep)
}

// mix swaps edges. A sweep that breaks a component is undone there, which the classes make rare.
func (s *Sampler) mix(ctx context.Context, w wiring) error {
	for range sweeps {
		before := slices.Clone(w.ends)
		for try := range s.tries {
			if try%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			s.swap(w, s.random.IntN(len(s.edges)))
		}
		pieces := cluster.NewUnionFind(s.graph.N())
		for _, ends := range w.ends {
			pieces.Union(ends[0], ends[1])
		}
		for _, component := range s.components {
			edges := w.ends[component.first:component.end]
			piece := pieces.Find(edges[0][0])
			if slices.ContainsFunc(edges, func(ends [2]uint32) bool { return pieces.Find(ends[0]) != piece }) {
				w.restore(component, before)
			}
		}
	}
	return nil
}

func (w wiring) restore(edges span, before [][2]uint32) {
	for _, ends := range w.ends[edges.first:edges.end] {
		delete(w.between, pair(ends[0], ends[1]))
	}
	for i := edges.first; i < edges.end; i++ {
		w.ends[i] = before[i]
		w.between[pair(before[i][0], before[i][1])] = i
	}
}

type outcome uint8

const (
	unsuited outcome = iota // the two edges could not swap in any graph
	blocked                 // other edges are in the way
	swapped
)

// swap tries to turn an edge a-b, and another of its class c-d, into a-d and c-b. If those two exist already and are
// alike, they take the places of a-b and c-d. Without that, no weight in a complete graph could ever move.
func (s *Sampler) swap(w wiring, edge int) outcome {
	class := s.all[s.classOf[edge]]
	ab, cd := uint32(edge), class.first+s.random.Uint32N(class.end-class.first)
	coins := s.random.Uint32()
	endA, endC := coins&1, coins>>1&1
	if class.oriented {
		endC = endA
	}
	a, b := w.ends[ab][endA], w.ends[ab][1-endA]
	c, d := w.ends[cd][endC], w.ends[cd][1-endC]
	if a == c || a == d || b == c || b == d || s.inChain(a, b) || s.inChain(c, d) || s.inChain(a, d) || s.inChain(c, b) {
		return unsuited
	}
	ad, hasAD := w.between[pair(a, d)]
	cb, hasCB := w.between[pair(c, b)]
	switch {
	case !hasAD && !hasCB:
		delete(w.between, pair(a, b))
		delete(w.between, pair(c, d))
	case hasAD && hasCB && s.alike(w, ad, a, cb, c):
		w.move(ad, a, b)
		w.move(cb, c, d)
	default:
		return blocked
	}
	w.move(ab, a, d)
	w.move(cd, c, b)
	return swapped
}

// alike reports whether edge e is to its end u what edge f is to its end v.
func (s *Sampler) alike(w wiring, e, u, f, v uint32) bool {
	if s.classOf[e] != s.classOf[f] {
		return false
	}
	return !s.all[s.classOf[e]].oriented || (w.ends[e][0] == u) == (w.ends[f][0] == v)
}

// move keeps one end of an edge, and takes the other to another node.
func (w wiring) move(edge, kept, to uint32) {
	if w.ends[edge][0] == kept {
		w.ends[edge][1] = to
	} else {
		w.ends[edge][0] = to
	}
	w.between[pair(kept, to)] = edge
}

func (s *Sampler) build(ends [][2]uint32) (*graph.Graph, error) {
	edges := make([]graph.Edge, 0, len(ends))
	add := func(source, target uint32, weight float64) {
		if weight > 0 {
			edges = append(edges, graph.Edge{Source: source, Target: target, Weight: weight})
		}
	}
	for i, e := range s.edges {
		add(ends[i][0], ends[i][1], e.weights[0])
		add(ends[i][1], ends[i][0], e.weights[1])
	}
	for v, loop := range s.graph.Loops {
		add(uint32(v), uint32(v), loop)
	}
	if s.graph.Directed() {
		return graph.NewDirected(s.graph.N(), edges)
	}
	return graph.New(s.graph.N(), edges)
}
