package graph

import (
	"context"
	"math/rand/v2"
	"slices"
)

// Rewirer makes random graphs in which every node has as many neighbours as in a given one, and in a directed graph
// as many each way. It swaps the ends of two edges, unless that would make a loop or repeat an edge (Maslov and
// Sneppen, 2002). A weight goes with its edge, and loops stay where they are.
type Rewirer struct {
	original *Graph
	random   *rand.Rand
	// slots has a row for each node, in no order. If the graph is directed, those rows hold the edges that leave, and
	// N more rows those that arrive.
	slots *Graph
	mates []uint32 // for each slot, the one at the edge's other end
	drawn int      // how many of the first slots are drawn from
	mixed bool
}

// NewRewirer starts from g, which it leaves as it is.
func NewRewirer(g *Graph, random *rand.Rand) *Rewirer {
	r := &Rewirer{original: g, random: random, drawn: len(g.Targets)}
	if g.Directed() {
		var edges []Edge
		for v := range uint32(g.N()) {
			for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
				if g.Forward[arc] > 0 {
					edges = append(edges, Edge{v, g.Targets[arc] + uint32(g.N()), g.Forward[arc]})
				}
			}
		}
		r.slots, _ = New(2*g.N(), edges) // they come from a sound graph
		r.drawn = len(edges)
	} else {
		r.slots = &Graph{Offsets: g.Offsets, Targets: slices.Clone(g.Targets), Weights: slices.Clone(g.Weights)}
	}
	r.mates = make([]uint32, len(r.slots.Targets))
	next := slices.Clone(r.slots.Offsets)
	for slot, target := range r.slots.Targets {
		r.mates[slot] = next[target]
		next[target]++
	}
	return r
}

// Next returns another graph. Each edge is offered about 4 swaps since the last, or 12 for the first.
func (r *Rewirer) Next(ctx context.Context) (*Graph, error) {
	swaps := len(r.mates)
	if !r.mixed {
		swaps, r.mixed = 3*swaps, true
	}
	for i := range swaps {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r.swap(r.random.IntN(r.drawn), r.random.IntN(r.drawn))
	}
	n := uint32(r.original.N())
	edges := make([]Edge, 0, len(r.mates)/2)
	for v := range n {
		if loop := r.original.Loop(v); loop > 0 {
			edges = append(edges, Edge{v, v, loop})
		}
		for slot := r.slots.Offsets[v]; slot < r.slots.Offsets[v+1]; slot++ {
			if target := r.slots.Targets[slot]; target > v {
				edges = append(edges, Edge{v, target % n, r.slots.Weight(slot)})
			}
		}
	}
	return build(int(n), edges, r.original.Directed())
}

// swap turns the edges a-b and c-d, at two slots, into a-d and c-b.
func (r *Rewirer) swap(ab, cd int) {
	targets, weights, n := r.slots.Targets, r.slots.Weights, uint32(r.original.N())
	ba, dc := r.mates[ab], r.mates[cd]
	a, b, c, d := targets[ba], targets[ab], targets[dc], targets[cd]
	if a == d%n || c == b%n || r.linked(a, d) || r.linked(c, b) {
		return
	}
	targets[ab], targets[dc], targets[cd], targets[ba] = d, a, b, c
	r.mates[ab], r.mates[dc], r.mates[cd], r.mates[ba] = dc, uint32(ab), ba, uint32(cd)
	if weights != nil {
		weights[dc], weights[ba] = weights[ab], weights[cd]
	}
}

func (r *Rewirer) linked(u, v uint32) bool {
	if r.slots.Degree(u) > r.slots.Degree(v) {
		u, v = v, u
	}
	return slices.Contains(r.slots.Neighbors(u), v)
}
