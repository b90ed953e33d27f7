package graph

import (
	"github.com/cgdb/cgdb/internal/alloc"
)

// Filtered returns the arcs that keep accepts, given each one's node and index, without weights, loops or directions.
// The result is symmetric, as algorithms expect, only if keep answers alike for both arcs of an edge.
func (g *Graph) Filtered(keep func(v, arc uint32) bool) *Graph {
	return (&Graph{Offsets: g.Offsets, Targets: g.Targets}).Keeping(keep)
}

// Keeping is [Graph.Filtered] with the weights, loops and directions.
func (g *Graph) Keeping(keep func(v, arc uint32) bool) *Graph {
	kept := g.roomFor(len(g.Targets))
	kept.Offsets, kept.Loops = alloc.Make[uint32](g.N()+1), g.Loops
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if keep(v, arc) {
				kept.appendArc(g.Targets[arc], g, arc)
			}
		}
		kept.Offsets[v+1] = uint32(len(kept.Targets))
	}
	return kept
}

// roomFor returns a graph with no arcs yet, and room for so many of g's.
func (g *Graph) roomFor(arcs int) *Graph {
	room := &Graph{Targets: alloc.Make[uint32](arcs)[:0]}
	if g.Weights != nil {
		room.Weights = alloc.Make[float64](arcs)[:0]
	}
	if g.Directed() {
		room.Forward = alloc.Make[float64](arcs)[:0]
	}
	return room
}

// appendArc adds an arc to target with the weights of one of another graph's.
func (g *Graph) appendArc(target uint32, other *Graph, arc uint32) {
	g.Targets = append(g.Targets, target)
	if other.Weights != nil {
		g.Weights = append(g.Weights, other.Weights[arc])
	}
	if other.Directed() {
		g.Forward = append(g.Forward, other.Forward[arc])
	}
}

// Induced returns the graph on the members, which must be in increasing order. Member i becomes node i.
// The function index returns that number for any node, or false if it is not a member.
func (g *Graph) Induced(members []uint32, index func(v uint32) (uint32, bool)) *Graph {
	arcs := 0
	for _, v := range members {
		arcs += g.Degree(v)
	}
	sub := g.roomFor(min(arcs, len(members)*len(members)))
	sub.Offsets = alloc.Make[uint32](len(members) + 1)[:1]
	if g.Loops != nil {
		sub.Loops = alloc.Make[float64](len(members))[:0]
	}
	for _, v := range members {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if target, member := index(g.Targets[arc]); member {
				sub.appendArc(target, g, arc)
			}
		}
		sub.Offsets = append(sub.Offsets, uint32(len(sub.Targets)))
		if g.Loops != nil {
			sub.Loops = append(sub.Loops, g.Loops[v])
		}
	}
	return sub
}

// Contracted returns the undirected graph between count groups of nodes, given each node's group.
// It has no loops: the weight within a group is left out.
func (g *Graph) Contracted(group []uint32, count int) (*Graph, error) {
	edges := alloc.Make[Edge](len(g.Targets) / 2)[:0]
	for v, a := range group {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if b := group[g.Targets[arc]]; a < b {
				edges = append(edges, Edge{Source: a, Target: b, Weight: g.Weight(arc)})
			}
		}
	}
	return New(count, edges)
}

// Renumbered returns g with its nodes in another order, and each old node's new number. Node order[i] becomes node i.
func (g *Graph) Renumbered(order []uint32) (renumbered *Graph, numbers []uint32) {
	h := &Graph{
		Offsets: alloc.Make[uint32](len(order) + 1), Targets: alloc.Make[uint32](len(g.Targets)),
		Weights: alloc.Clone(g.Weights), Loops: alloc.Clone(g.Loops), Forward: alloc.Clone(g.Forward),
	}
	numbers, next := alloc.Make[uint32](len(order)), alloc.Make[uint32](len(order))
	for i, v := range order {
		numbers[v], next[v], h.Offsets[i+1] = uint32(i), h.Offsets[i], h.Offsets[i]+uint32(g.Degree(v))
		if h.Loops != nil {
			h.Loops[i] = g.Loops[v]
		}
	}
	// Each arc is written at its far end, which leaves every row sorted.
	for i, v := range order {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			back := next[g.Targets[arc]]
			next[g.Targets[arc]]++
			h.Targets[back] = uint32(i)
			if h.Weights != nil {
				h.Weights[back] = g.Weights[arc]
			}
			if h.Directed() {
				h.Forward[back] = g.Weight(arc) - g.Forward[arc]
			}
		}
	}
	return h, numbers
}
