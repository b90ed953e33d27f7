// Package refine splits the nodes of a graph into ever finer classes, to find its roles and its modules.
//
// The largest part of a split class keeps its number and the others get new ones. A search that looks at each new
// class once therefore meets a node at most log n times (Hopcroft, 1971).
package refine

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// classes is a partition that can be split at a cost set by the nodes that are told apart.
type classes struct {
	of     []uint32 // each node's class
	nodes  []uint32 // the nodes, class by class
	places []uint32 // the inverse of nodes
	spans  []span

	marks   []uint32 // what is to tell each node apart at the next split; 0 for most
	touched []uint32 // the classes with marked nodes
	parts   []span
}

// span is a class's stretch of nodes. The marked ones come first.
type span struct{ from, to, marked uint32 }

// newClasses puts n nodes in one class.
func newClasses(n int) *classes {
	c := &classes{of: alloc.Make[uint32](n), nodes: cluster.Identity(n), marks: alloc.Make[uint32](n), spans: []span{{to: uint32(n)}}}
	c.places = slices.Clone(c.nodes)
	return c
}

// members is valid until the next mark.
func (c *classes) members(class uint32) []uint32 {
	return c.nodes[c.spans[class].from:c.spans[class].to]
}

// mark gives v a mark above 0. It may be called once for a node between splits.
func (c *classes) mark(v, mark uint32) {
	s := &c.spans[c.of[v]]
	if s.to-s.from == 1 {
		return
	}
	if s.marked == 0 {
		c.touched = append(c.touched, c.of[v])
	}
	from, to := c.places[v], s.from+s.marked
	other := c.nodes[to]
	c.nodes[from], c.places[other] = other, from
	c.nodes[to], c.places[v], c.marks[v] = v, to, mark
	s.marked++
}

// split parts the nodes that have different marks, and clears the marks.
func (c *classes) split() {
	for _, class := range c.touched {
		parts := c.cut(c.spans[class])
		largest := slices.MaxFunc(parts, func(a, b span) int { return cmp.Compare(a.to-a.from, b.to-b.from) })
		c.spans[class] = largest
		for _, part := range parts {
			if part == largest {
				continue
			}
			for _, v := range c.nodes[part.from:part.to] {
				c.of[v] = uint32(len(c.spans))
			}
			c.spans = append(c.spans, part)
		}
	}
	c.touched = c.touched[:0]
}

// cut sorts a class by mark, and returns its stretches of equal marks.
func (c *classes) cut(s span) []span {
	marked := c.nodes[s.from : s.from+s.marked]
	last := uint32(0)
	slices.SortFunc(marked, func(u, v uint32) int { return cmp.Compare(c.marks[u], c.marks[v]) })
	c.parts = c.parts[:0]
	for i, v := range marked {
		place := s.from + uint32(i)
		if c.marks[v] != last {
			c.parts = append(c.parts, span{from: place})
		}
		c.parts[len(c.parts)-1].to = place + 1
		last = c.marks[v]
		c.marks[v] = 0
		c.places[v] = place
	}
	if rest := s.from + s.marked; rest < s.to {
		c.parts = append(c.parts, span{from: rest, to: s.to})
	}
	return c.parts
}
