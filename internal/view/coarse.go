package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view/layout"
)

// This file has the steps that only a coarse scene takes.

// chooseMembers picks the nodes that each disc opens to.
func (b *builder) chooseMembers() {
	covered := make([]bool, b.Graph.N())
	for i, g := range b.Groups {
		taken, each := 0, min(max(int(15_000*float64(g.Size)/float64(b.Graph.N())), 16), 120)
		for _, v := range g.members {
			covered[v] = true
			if !b.Still && taken < each && b.place[v] == none {
				b.addNode(v)
				b.Nodes[b.place[v]].Groups = []int{i}
				taken++
			}
		}
	}
	missing := countFunc(covered, func(in bool) bool { return !in })
	if others := len(b.clustering.Members) - len(b.Groups); others > 0 {
		b.note("The %s are drawn. Left out: %s, and %s (%.2g%%).", diag.Count(len(b.Groups), "largest community"),
			diag.Count(others, "smaller one"), diag.Count(missing, "node"), min(100*float64(missing)/float64(len(covered)), 99))
	} else if missing > 0 {
		b.note("Left out: %s in no community.", diag.Count(missing, "node"))
	}
}

// homes gives each of the graph's nodes a number one above its largest group's. It is small, to stay in the cache.
func (b *builder) homes() []uint16 {
	home := make([]uint16, b.Graph.N())
	for i, g := range slices.Backward(b.Groups) {
		for _, v := range g.members {
			home[v] = uint16(i + 1)
		}
	}
	return home
}

// strongestTies adds up the edges from a group to each other, and returns the heaviest sums first.
func (b *builder) strongestTies(i int, home []uint16) (ties []layout.Link) {
	weights := make([]float64, len(b.Groups)+1)
	for _, v := range b.Groups[i].members {
		for arc := b.Graph.Offsets[v]; arc < b.Graph.Offsets[v+1]; arc++ {
			weights[home[b.Graph.Targets[arc]]] += b.Graph.Weight(arc)
		}
	}
	weights[0], weights[i+1] = 0, 0
	for len(ties) < tiesEach && slices.Max(weights) > 0 {
		other := slices.Index(weights, slices.Max(weights)) - 1
		ties = append(ties, layout.Link{A: min(i, other), B: max(i, other), Weight: weights[other+1]})
		weights[other+1] = 0
	}
	return ties
}

// ties returns up to so many of each group's strongest ties, with none twice.
func (b *builder) ties(each int) (ties []layout.Link) {
	for _, g := range b.Groups {
		ties = append(ties, g.ties[:min(each, len(g.ties))]...)
	}
	order := func(a, b layout.Link) int { return cmp.Or(a.A-b.A, a.B-b.B) }
	slices.SortStableFunc(ties, order)
	return slices.CompactFunc(ties, func(a, b layout.Link) bool { return order(a, b) == 0 })
}

// chooseLinks draws fewer and thinner links as there are more groups.
func (b *builder) chooseLinks() {
	each := min(max(300/len(b.Groups), 1), tiesEach)
	ties, heaviest, ink := b.ties(each), 0.0, 0.0
	for _, tie := range ties {
		heaviest, ink = max(heaviest, math.Sqrt(tie.Weight)), ink+math.Sqrt(tie.Weight)
	}
	for _, tie := range ties {
		b.Links = append(b.Links, link{tie.A, tie.B, coordinate(max(0.3, min(8/heaviest, 280/ink)*math.Sqrt(tie.Weight)))})
	}
	b.note("Each disc is a community, with an area that follows its size. Lines show only each one's %s.",
		strings.TrimPrefix(diag.Count(each, "strongest link"), "1 "))
}
