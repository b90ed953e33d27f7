package view

import "slices"

// Branch is a community of a hierarchy, at any level.
type Branch struct {
	Label, Name string
	Annotation
	// Level is the lowest that has it. Parent is the place of a later branch, or -1.
	Level, Parent int
	// Labelled is its place among the communities of the labels, or -1.
	Labelled int
	// Members returns a new list of its nodes, in increasing order.
	Members func() []uint32
}

// nesting is a clustering's hierarchy, by the numbers of an [Atlas]. It is empty if there is only one level.
// A branch that is one of the labels' communities goes by that one's number, and leaves its own unused.
type nesting struct {
	numbers []int32 // of the branches, finest first
	parents []int32
	levels  []int32
	parts   [][]int32 // the communities just below each
	leaves  []int32   // each node's smallest community
	sizes   []int     // by the hierarchy, which the labels may have left since
}

func newNesting(s *Subject, c *Clustering) (n nesting) {
	if c.Branches == nil {
		return n
	}
	n.numbers = make([]int32, len(c.Branches))
	for i, b := range c.Branches {
		n.numbers[i] = int32(b.Labelled)
		if b.Labelled == none {
			n.numbers[i] = int32(len(c.Members) + i)
		}
	}
	count := len(c.Members) + len(c.Branches)
	n.parents, n.levels = slices.Repeat([]int32{none}, count), make([]int32, count)
	n.leaves = slices.Repeat([]int32{none}, s.Graph.N())
	divided := make([]bool, len(c.Branches))
	for i, b := range c.Branches {
		n.levels[n.numbers[i]] = int32(b.Level)
		if b.Parent != none {
			n.parents[n.numbers[i]], divided[b.Parent] = n.numbers[b.Parent], true
		}
		if !divided[i] {
			for _, v := range b.Members() {
				n.leaves[v] = n.numbers[i]
			}
		}
	}
	n.sizes = n.count(func(v uint32) bool { return !s.isLinker(v) })
	n.parts = make([][]int32, count)
	for _, community := range n.numbers {
		if parent := n.parents[community]; parent != none && n.sizes[community] > 0 {
			n.parts[parent] = append(n.parts[parent], community)
		}
	}
	return n
}

// count returns how many nodes of some kind each community holds.
func (n *nesting) count(counts func(v uint32) bool) []int {
	sums := make([]int, len(n.parents))
	for v, leaf := range n.leaves {
		if leaf != none && counts(uint32(v)) {
			sums[leaf]++
		}
	}
	for _, community := range n.numbers {
		if parent := n.parents[community]; parent != none {
			sums[parent] += sums[community]
		}
	}
	return sums
}

func (n *nesting) parent(community int) int {
	if n.parents == nil {
		return none
	}
	return int(n.parents[community])
}

// climb returns what a community has become part of by some level.
func (n *nesting) climb(community, level int32) int32 {
	for parent := n.parents[community]; parent != none && n.levels[parent] <= level; parent = n.parents[community] {
		community = parent
	}
	return community
}
