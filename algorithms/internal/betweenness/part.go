// Package betweenness counts the shortest paths that use each edge, by Brandes's method. A path's length is its number
// of edges, and where several paths between two nodes are shortest, each counts for an equal share of one.
package betweenness

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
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
	edges := make([]Edge, len(pairs))
	for i, pair := range pairs {
		edges[i] = Edge{pair.Source, pair.Target, uint32(i)}
	}
	return split(n, edges)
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
	numbers := make([]uint32, n)
	parts := make([]Part, count)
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
