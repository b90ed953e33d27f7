package view

import (
	"cmp"
	"math"
	"slices"
	"sort"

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

// partLinkers divides nodes that are ranked as by [Subject.BestConnected], which puts the linkers last.
func (s Subject) partLinkers(ranked []uint32) (members, linkers []uint32) {
	first := sort.Search(len(ranked), func(i int) bool { return s.isLinker(ranked[i]) })
	return ranked[:first], ranked[first:]
}

// sample takes so many of some ranked nodes at most, with the hub first. Members that only linkers join would be drawn
// with no edge, so the first linkers get a share of the places, and the members next to most of those get the rest.
func (s Subject) sample(ranked []uint32, most int) []uint32 {
	const linkersShare = 4
	members, linkers := s.partLinkers(ranked)
	linkers = firstOf(linkers, max(most/linkersShare, most-len(members)))
	if len(members) <= most-len(linkers) || len(linkers) == 0 {
		return slices.Concat(firstOf(members, most), linkers)
	}
	links := map[uint32]int{members[0]: math.MaxInt / 2}
	for _, linker := range linkers {
		for _, v := range s.Graph.Neighbors(linker) {
			links[v]++
		}
	}
	type candidate struct{ rank, links int }
	chosen := best[candidate]{most: most - len(linkers), order: func(a, b candidate) int { return cmp.Or(b.links-a.links, a.rank-b.rank) }}
	for rank, v := range members {
		chosen.offer(candidate{rank, links[v]})
	}
	var nodes []uint32
	for _, c := range chosen.sorted() {
		nodes = append(nodes, members[c.rank])
	}
	return append(nodes, linkers...)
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
