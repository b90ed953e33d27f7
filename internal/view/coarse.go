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

// The discs share about membersInAll nodes by their sizes, within bounds for each.
const (
	membersInAll               = 15_000
	fewestMembers, mostMembers = 16, 120
)

// chooseMembers picks the nodes that each disc opens to. A node that is among the best connected of several is drawn in each.
func (b *sceneBuilder) chooseMembers() {
	covered := make([]bool, b.Graph.N())
	for i, g := range b.Groups {
		each := min(max(int(membersInAll*float64(g.Size)/float64(b.Graph.N())), fewestMembers), mostMembers)
		for _, v := range g.members {
			covered[v] = true
		}
		if b.Still {
			continue
		}
		for _, v := range b.sample(g.members, each) {
			b.addNode(v)
			b.Nodes[b.place[v]].Groups = []int{i}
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

// linkGroups takes each group's strongest ties to others that are drawn. A shared node counts as the lightest edge does.
func (b *sceneBuilder) linkGroups() {
	unit := b.atlas.graph.Unit()
	for i := range b.Groups {
		g := &b.Groups[i]
		for _, t := range g.ties {
			if other, drawn := b.groupOf[t.other]; drawn {
				weight := min(t.weight, math.MaxFloat64)/unit + float64(t.shared)
				g.links = append(g.links, layout.Link{A: min(i, other), B: max(i, other), Weight: weight})
			}
		}
	}
}

// mainLinks returns up to so many of each group's strongest links, with none twice.
func (b *sceneBuilder) mainLinks(each int) (mainLinks []layout.Link) {
	for _, g := range b.Groups {
		mainLinks = append(mainLinks, firstOf(g.links, each)...)
	}
	order := func(a, b layout.Link) int { return cmp.Or(a.A-b.A, a.B-b.B) }
	slices.SortStableFunc(mainLinks, order)
	return slices.CompactFunc(mainLinks, func(a, b layout.Link) bool { return order(a, b) == 0 })
}

// chooseLinks draws fewer and thinner links as there are more groups.
func (b *sceneBuilder) chooseLinks() {
	links := b.mainLinks(b.linksDrawn())
	var heaviest, ink float64
	for _, link := range links {
		heaviest = max(heaviest, math.Sqrt(link.Weight))
		ink += math.Sqrt(link.Weight)
	}
	for _, link := range links {
		b.Links = append(b.Links, drawnLink{link.A, link.B, coordinate(max(0.3, min(8/heaviest, 280/ink)*math.Sqrt(link.Weight)))})
	}
	b.note("Each disc is a community, with an area that follows its size. Lines show only each one's %s.", b.whichLinks())
}

// linksDrawn returns how many of each group's links are drawn.
func (s *scene) linksDrawn() int { return min(max(300/len(s.Groups), 1), linksEach) }

func (s *scene) whichLinks() string {
	return strings.TrimPrefix(diag.Count(s.linksDrawn(), "strongest tie"), "1 ")
}
