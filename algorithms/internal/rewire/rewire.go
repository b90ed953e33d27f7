// Package rewire makes random graphs that are like a given one in everything but its communities.
//
// It swaps the ends of two edges (Maslov and Sneppen, 2002), and only of two in the same class (classes.go). So each
// node keeps its component, its number of neighbours each way, its side if the component has two, and roughly the
// weights of its edges. Parallel and opposite edges move as one, loops stay, and an edge of weight 0 counts as absent.
//
// Every step is as likely as its reverse. The chain runs from the given graph to a midpoint, and from there equally
// far to each sample (Besag and Clifford, 1989). If the given graph is itself random, nothing then tells it from the
// samples, even where few swaps succeed. perturb.go makes the same swaps among just a share of the edges.
package rewire

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

const (
	// sweeps is the number of sweeps from the midpoint to a sample. Each offers an edge about two swaps.
	sweeps = 2
	// longestSweep is how many times longer a sweep may be where most swaps are blocked, as in a dense graph.
	longestSweep = 16
	// fewestTries makes a sweep longer in a tiny graph, where it costs nothing and any two edges are likely to meet.
	fewestTries = 256
	// batch is the number of swaps that are drawn at once.
	batch = 64
)

// Sampler draws random graphs like a given one.
type Sampler struct {
	*classes
	random   *rand.Rand
	midpoint wiring
	sample   wiring // reused
	tries    int    // the swaps that a sweep tries
	fetched  uint32 // means nothing, but keeps the compiler from dropping the reads of propose
}

// New prepares to sample, in near-linear time. It leaves g as it is.
func New(ctx context.Context, g *graph.Graph, random *rand.Rand) (*Sampler, error) {
	s := &Sampler{classes: classify(g), random: random}
	s.midpoint, s.sample = newWiring(len(s.edges)), newWiring(len(s.edges))
	for i, e := range s.edges {
		s.midpoint.link(uint32(i), e.ends)
	}
	if len(s.edges) > 0 {
		s.tries = max(int(s.sweepLength()*float64(len(s.edges))), fewestTries)
	}
	return s, s.mix(ctx, s.midpoint)
}

// Original returns the given graph in the form of the samples: without its edges of weight 0.
func (s *Sampler) Original() (*graph.Graph, error) {
	ends := alloc.Make[[2]uint32](len(s.edges))
	for i, e := range s.edges {
		ends[i] = e.ends
	}
	return s.build(ends)
}

// Next returns another random graph.
func (s *Sampler) Next(ctx context.Context) (*graph.Graph, error) {
	s.sample.copyFrom(s.midpoint)
	if err := s.mix(ctx, s.sample); err != nil {
		return nil, err
	}
	return s.build(s.sample.ends)
}

// sweepLength tries some swaps on a copy, and returns the tries an edge that it takes to make one for every two edges.
func (s *Sampler) sweepLength() float64 {
	const tries = 4096
	var outcomes [swapped + 1]float64
	s.sample.copyFrom(s.midpoint)
	for range tries / batch {
		for _, p := range s.propose(s.sample) {
			outcomes[s.swap(s.sample, p)]++
		}
	}
	if outcomes[swapped] == 0 {
		return 1 // trying for longer would change next to nothing
	}
	return min(max((outcomes[swapped]+outcomes[blocked])/outcomes[swapped]/2, 1), longestSweep)
}

// mix swaps edges.
func (s *Sampler) mix(ctx context.Context, w wiring) error {
	for range sweeps {
		before := slices.Clone(w.ends)
		for range s.tries / batch {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, p := range s.propose(w) {
				s.swap(w, p)
			}
		}
		s.keepConnected(w, before)
	}
	return nil
}

// keepConnected puts back the edges of each component that has broken, which the classes make rare.
func (k *classes) keepConnected(w wiring, before [][2]uint32) {
	pieces := cluster.NewUnionFind(k.graph.N())
	for _, ends := range w.ends {
		pieces.Union(ends[0], ends[1])
	}
	for _, component := range k.components {
		edges := w.ends[component.first:component.end]
		piece := pieces.Find(edges[0][0])
		if slices.ContainsFunc(edges, func(ends [2]uint32) bool { return pieces.Find(ends[0]) != piece }) {
			w.restore(component, before)
		}
	}
}

func (w wiring) restore(edges span, before [][2]uint32) {
	for _, ends := range w.ends[edges.first:edges.end] {
		w.unlink(ends[0], ends[1])
	}
	for i := edges.first; i < edges.end; i++ {
		w.link(i, before[i])
	}
}

// build returns the graph whose edges have the given ends, with some more edges.
func (k *classes) build(ends [][2]uint32, more ...graph.Edge) (*graph.Graph, error) {
	edges := alloc.Make[graph.Edge](len(ends) + len(more))[:len(more)]
	copy(edges, more)
	add := func(source, target uint32, weight float64) {
		if weight > 0 {
			edges = append(edges, graph.Edge{Source: source, Target: target, Weight: weight})
		}
	}
	for i, e := range k.edges {
		add(ends[i][0], ends[i][1], e.weights[0])
		add(ends[i][1], ends[i][0], e.weights[1])
	}
	for v, loop := range k.graph.Loops {
		add(uint32(v), uint32(v), loop)
	}
	if k.graph.Directed() {
		return graph.NewDirected(k.graph.N(), edges)
	}
	return graph.New(k.graph.N(), edges)
}
