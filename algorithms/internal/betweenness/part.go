// Package betweenness counts the shortest paths that use each edge or pass through each node, by Brandes's method. Where
// several paths between two nodes are shortest, each counts for an equal share of one.
//
// A graph is scored by connected parts (part.go). The trees that hang from a part are folded away (score.go), and the
// rest is searched from each node (search.go), breadth first or, if edges have lengths, nearest first (lengths.go).
package betweenness

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// An Edge joins two nodes of a [Part]. Its ID is its place in the caller's list.
type Edge struct{ A, B, ID uint32 }

// A Part is a connected graph on the nodes 0 to N-1. Its edges are in order of their ids.
type Part struct {
	N     int
	Edges []Edge
}

// Parts returns the connected parts, other than lone nodes, of a graph on n nodes.
func Parts(n int, pairs []graph.Edge) []Part {
	edges := alloc.Make[Edge](len(pairs))
	for i, pair := range pairs {
		edges[i] = Edge{pair.Source, pair.Target, uint32(i)}
	}
	return split(n, edges)
}

// Nodes returns the number that each of p's nodes has in the pairs that [Parts] was given.
func (p Part) Nodes(pairs []graph.Edge) []uint32 {
	nodes := alloc.Make[uint32](p.N)
	for _, e := range p.Edges {
		nodes[e.A], nodes[e.B] = pairs[e.ID].Source, pairs[e.ID].Target
	}
	return nodes
}

// Without returns what is left of p without one of its edges, given by its place in p.Edges. It uses p up.
func (p Part) Without(edge int) []Part {
	return split(p.N, append(p.Edges[:edge], p.Edges[edge+1:]...))
}

func split(n int, edges []Edge) []Part {
	sets := cluster.NewUnionFind(n)
	count := n
	for _, e := range edges {
		if sets.Union(e.A, e.B) {
			count--
		}
	}
	if count == 1 && len(edges) > 0 {
		return []Part{{n, edges}}
	}
	partOf := sets.Partition()
	numbers := alloc.Make[uint32](n)
	parts := alloc.Make[Part](count)
	for v, part := range partOf {
		numbers[v] = uint32(parts[part].N)
		parts[part].N++
	}
	for _, e := range edges {
		part := &parts[partOf[e.A]]
		part.Edges = append(part.Edges, Edge{numbers[e.A], numbers[e.B], e.ID})
	}
	linked := parts[:0]
	for _, part := range parts {
		if part.N > 1 {
			linked = append(linked, part)
		}
	}
	return linked
}
