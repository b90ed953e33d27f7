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
	// Unlisted counts the nodes that belong too, but are more than could be drawn.
	Unlisted int
}

// Around returns the nodes within some hops of the centres, nearest first, and then by their number of neighbours.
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
		slices.SortFunc(found[to:], func(a, b uint32) int { return cmp.Or(g.Degree(b)-g.Degree(a), cmp.Compare(a, b)) })
		from = to
	}
	return found
}

// BestConnected returns the nodes of a set, which must be in increasing order, with those best connected in it first.
func (s Subject) BestConnected(nodes []uint32) []uint32 {
	_, members := s.Measurer().Rank(nodes)
	ranked := make([]uint32, len(members))
	for i, member := range members {
		ranked[i] = member.Node
	}
	return ranked
}

// withoutLoneNodes leaves out the nodes that have no edge, if they are so many that they would crowd out the rest, as
// they do outside a window. Otherwise, or if the rest are too many to draw, it takes in the whole graph.
func (s Subject) withoutLoneNodes(maxNodes int) Focus {
	var linked []uint32
	for v := range uint32(s.Graph.N()) {
		if s.Graph.Degree(v) > 0 {
			linked = append(linked, v)
		}
	}
	if lone := s.Graph.N() - len(linked); linked == nil || len(linked) > maxNodes || lone < max(mostNames, len(linked)/2) {
		return Focus{}
	}
	return Focus{Nodes: s.BestConnected(linked), Note: "the nodes that have an edge"}
}
