// Package graph holds the compact, immutable graph that every algorithm reads.
//
// [New] builds one from edges (build.go). Others come from it: parts and reorderings (derive.go), and copies with
// safe weights (weights.go). signed.go builds one with negative weights.
package graph

import "github.com/cgdb/cgdb/internal/alloc"

// Graph is a symmetric adjacency over the nodes 0 to N-1. Each linked pair of distinct nodes appears as one arc at
// each end, with parallel and opposite edges added up. Loops are kept apart. Weights are finite and not negative.
type Graph struct {
	// Offsets has N+1 entries: the arcs of node v are Offsets[v] up to Offsets[v+1].
	Offsets []uint32
	// Targets holds each node's neighbours in increasing order.
	Targets []uint32
	// Weights holds each arc's weight, which may be 0. It is nil when every arc weighs 1.
	Weights []float64
	// Loops holds the weight of each node's loops. It is nil when there are none.
	Loops []float64
	// Forward holds the part of each arc's weight that points from the node to the target. It is nil when undirected.
	Forward []float64
	// Negative holds the pairs of a signed graph that weigh less than 0, with their signs removed. They are not among
	// the arcs above. Louvain, Leiden and modularity read it, and all else sees the other pairs alone. It is usually nil.
	Negative *Graph
}

// N returns the number of nodes.
func (g *Graph) N() int { return max(len(g.Offsets)-1, 0) }

// Directed reports whether the graph keeps the directions of its edges.
func (g *Graph) Directed() bool { return g.Forward != nil }

// Degree returns the number of v's neighbours.
func (g *Graph) Degree(v uint32) int { return int(g.Offsets[v+1] - g.Offsets[v]) }

// Neighbors returns v's neighbours in increasing order.
func (g *Graph) Neighbors(v uint32) []uint32 { return g.Targets[g.Offsets[v]:g.Offsets[v+1]] }

// Weight returns the weight of an arc, given its index in Targets.
func (g *Graph) Weight(arc uint32) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[arc]
}

// Loop returns the weight of v's loops.
func (g *Graph) Loop(v uint32) float64 {
	if g.Loops == nil {
		return 0
	}
	return g.Loops[v]
}

// Strength returns the weight at v. A loop counts twice.
func (g *Graph) Strength(v uint32) float64 {
	strength := 2 * g.Loop(v)
	if g.Weights == nil {
		return strength + float64(g.Degree(v))
	}
	for _, weight := range g.Weights[g.Offsets[v]:g.Offsets[v+1]] {
		strength += weight
	}
	return strength
}

// OutStrength returns the part of v's strength that leaves it, in which a loop counts once. In an undirected graph it is
// half.
func (g *Graph) OutStrength(v uint32) float64 {
	if !g.Directed() {
		return g.Strength(v) / 2
	}
	out := g.Loop(v)
	for _, weight := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
		out += weight
	}
	return out
}

// Pairs returns one edge for each linked pair of distinct nodes, from the lower to the higher, in order of its ends.
func (g *Graph) Pairs() []Edge {
	edges := alloc.Make[Edge](len(g.Targets) / 2)[:0]
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; u > v {
				edges = append(edges, Edge{Source: v, Target: u, Weight: g.Weight(arc)})
			}
		}
	}
	return edges
}

// Arc is all the edges between a node and one neighbour, added up.
type Arc struct {
	Target uint32
	Weight float64
	// Forward is the part of Weight that points to the target. In an undirected graph it is half, so that the
	// directed formulas hold for both.
	Forward float64
	// Negative is how far below 0 the edges add up, in a signed graph. Weight is then 0.
	Negative float64
}
