package view

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Focus narrows a picture. The zero Focus takes in the whole graph.
type Focus struct {
	// Nodes are the only ones to draw, the most wanted first. Centres of them, from the start, are marked.
	Nodes   []uint32
	Centres int
	Note    string
}

// Around returns the nodes within some hops of the centres, nearest first.
func Around(g *graph.Graph, centres []uint32, hops int) []uint32 {
	found := slices.Clone(centres)
	seen := make([]bool, g.N())
	for _, v := range centres {
		seen[v] = true
	}
	for from := 0; hops > 0 && from < len(found); hops-- {
		to := len(found)
		for _, v := range found[from:to] {
			for _, u := range g.Neighbors(v) {
				if !seen[u] {
					found = append(found, u)
					seen[u] = true
				}
			}
		}
		ByDegree(g, found[to:])
		from = to
	}
	return found
}

// ByDegree sorts nodes, those with the most neighbours first, and returns them.
func ByDegree(g *graph.Graph, nodes []uint32) []uint32 {
	slices.SortFunc(nodes, func(a, b uint32) int { return cmp.Or(g.Degree(b)-g.Degree(a), cmp.Compare(a, b)) })
	return nodes
}
