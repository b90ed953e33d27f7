package blockmodel

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// level is a multigraph whose nodes stand for sets of the graph's nodes.
//
// Each node has a row of counts. Its first entries count its edges by their other end and, if directed, by their side.
// The rest count its members by their class, which is their degree on a side. The model rewards likeness in both by the same
// formula, so one loop serves both.
type level struct {
	layout
	nodes   []totals
	rows    []span
	entries []entry
}

// layout numbers the columns of a row: one or two for each of n nodes or groups, and then one for each class.
type layout struct {
	n, classes int
	directed   uint32 // 1 or 0
}

// The sides of a directed edge. An undirected one is outward at both ends.
const outward, inward = 0, 1

func (l layout) column(v, side uint32) uint32 { return v<<(l.directed&1) | side }
func (l layout) node(column uint32) uint32    { return column >> (l.directed & 1) }
func (l layout) side(column uint32) uint32    { return column & l.directed }
func (l layout) farSide(column uint32) uint32 { return l.side(column) ^ l.directed }
func (l layout) firstClass() uint32           { return l.column(uint32(l.n), 0) }
func (l layout) width() int                   { return int(l.firstClass()) + l.classes }

// of returns the layout for another number of nodes or groups.
func (l layout) of(n int) layout { return layout{n, l.classes, l.directed} }

// totals sums up a set of the graph's nodes.
type totals struct {
	size   int32
	inside int32    // edges with both ends in it
	degree [2]int32 // by side
}

// ends returns the degree on both sides.
func (t totals) ends() float64 { return float64(t.degree[outward] + t.degree[inward]) }

// plus returns the totals of two sets that have so many edges between them.
func (t totals) plus(o totals, between int32) totals {
	return totals{t.size + o.size, t.inside + o.inside + between, [2]int32{t.degree[0] + o.degree[0], t.degree[1] + o.degree[1]}}
}

func (t totals) minus(o totals, between int32) totals {
	return totals{t.size - o.size, t.inside - o.inside - between, [2]int32{t.degree[0] - o.degree[0], t.degree[1] - o.degree[1]}}
}

type entry struct {
	column uint32
	count  int32
}

// span places a row in the entries.
type span struct{ start, classes, end uint32 }

func (l *level) row(v uint32) []entry  { return l.entries[l.rows[v].start:l.rows[v].end] }
func (l *level) arcs(v uint32) []entry { return l.entries[l.rows[v].start:l.rows[v].classes] }

// newLevel reads a graph whose weights are counts, and gives columns to at most so many classes.
func newLevel(g *graph.Graph, mostClasses int) *level {
	n := g.N()
	l := &level{layout: layout{n: n}, nodes: alloc.Make[totals](n), rows: alloc.Make[span](n), entries: alloc.Make[entry](len(g.Targets) + 2*n)[:0]}
	if g.Directed() {
		l.directed = 1
	}
	for v := range uint32(n) {
		l.nodes[v] = totals{size: 1, inside: int32(g.Loop(v)), degree: [2]int32{int32(g.Strength(v))}}
		if g.Directed() {
			l.nodes[v].degree = [2]int32{int32(g.OutStrength(v)), int32(g.Strength(v) - g.OutStrength(v))}
		}
	}
	classes := l.largestClasses(mostClasses)
	l.classes = len(classes)
	add := func(column uint32, count float64) {
		if count > 0 {
			l.entries = append(l.entries, entry{column, int32(count)})
		}
	}
	for v := range uint32(n) {
		l.rows[v].start = uint32(len(l.entries))
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; g.Directed() {
				add(l.column(u, outward), g.Forward[arc])
				add(l.column(u, inward), g.Weight(arc)-g.Forward[arc])
			} else {
				add(u, g.Weight(arc))
			}
		}
		l.rows[v].classes = uint32(len(l.entries))
		for side := range l.directed + 1 {
			if number, found := classes[class{side, l.nodes[v].degree[side]}]; found {
				add(l.firstClass()+number, 1)
			}
		}
		l.rows[v].end = uint32(len(l.entries))
	}
	return l
}

// class is the nodes that have one degree on one side.
type class struct {
	side   uint32
	degree int32
}

// largestClasses numbers the classes that have the most nodes. A class of one node adds nothing to a description.
func (l *level) largestClasses(most int) map[class]uint32 {
	sizes := map[class]int{}
	var shared []class
	for _, node := range l.nodes {
		for side := range l.directed + 1 {
			c := class{side, node.degree[side]}
			if sizes[c]++; sizes[c] == 2 {
				shared = append(shared, c)
			}
		}
	}
	slices.SortStableFunc(shared, func(a, b class) int { return cmp.Compare(sizes[b], sizes[a]) })
	numbers := map[class]uint32{}
	for number, c := range shared[:min(len(shared), most)] {
		numbers[c] = uint32(number)
	}
	return numbers
}

// contracted returns the level that has a node for each group.
func (l *level) contracted(groups cluster.Partition) *level {
	members := groups.Cover()
	n := len(members)
	next := &level{layout: l.of(n), nodes: alloc.Make[totals](n), rows: alloc.Make[span](n)}
	next.entries = alloc.Make[entry](min(len(l.entries), n*next.width()))[:0]
	sums := newTally(next.layout)
	for group := range uint32(n) {
		for _, v := range members[group] {
			sums.addArcs(l, v, groups)
			next.nodes[group] = next.nodes[group].plus(l.nodes[v], 0)
		}
		out, in := sums.toward(group)
		next.nodes[group].inside += (out + in) / 2 // each was met from both ends
		row := &next.rows[group]
		row.start = uint32(len(next.entries))
		next.entries = sums.drain(next.entries, group)
		row.classes = uint32(len(next.entries))
		for _, v := range members[group] {
			sums.addClasses(l, v)
		}
		next.entries = sums.drain(next.entries, group)
		row.end = uint32(len(next.entries))
	}
	return next
}
