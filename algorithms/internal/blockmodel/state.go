package blockmodel

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// state is a partition of a level's nodes, with the counts that price a move.
type state struct {
	*model
	level  *level
	labels cluster.Partition
	groups []group
	matrix []int32 // a row for each group, with 0 in its own columns
	held   *tally  // the row of the node that is moving
	row    []entry // the same, as a list
	whole  group   // its group before it was lifted
	width  int     // of the matrix
}

// group holds a group's totals and its terms of the length.
type group struct {
	totals
	wiring, histogram float64
}

// newState takes over the labels. Groups is the level contracted by them.
func newState(m *model, l *level, labels cluster.Partition, groups *level) *state {
	s := &state{
		model: m, level: l, labels: labels,
		groups: alloc.Make[group](groups.n), matrix: alloc.Make[int32](groups.n * groups.width()), held: newTally(groups.layout), width: groups.width(),
	}
	for r := range uint32(groups.n) {
		s.groups[r] = s.priced(groups.nodes[r])
		row := s.rowOf(r)
		for _, e := range groups.row(r) {
			row[e.column] = e.count
		}
	}
	return s
}

func (s *state) priced(t totals) group { return group{t, s.wiring(t), s.histogram(t)} }

func (s *state) rowOf(r uint32) []int32 { return s.matrix[int(r)*s.width:][:s.width] }

// moveToBest puts v in whichever of its own group and some others gives the shortest length, and returns the saving.
func (s *state) moveToBest(v uint32, others []uint32) (saved float64) {
	stay, best := s.lift(v), s.labels[v]
	for _, r := range others {
		bound := stay - saved - rounding
		if cost := s.cost(v, r, bound); cost < bound {
			best, saved = r, stay-cost
		}
	}
	s.drop(v, best)
	return saved
}

// lift takes v out of its group, and returns what it added to the length there.
func (s *state) lift(v uint32) float64 {
	s.held.addArcs(s.level, v, s.labels)
	s.held.addClasses(s.level, v)
	s.row = s.row[:0]
	for _, column := range s.held.used {
		s.row = append(s.row, entry{column, s.held.counts[column]})
	}
	home := s.labels[v]
	s.addHeld(home, -1)
	out, in := s.held.toward(home)
	s.whole = s.groups[home]
	rest := s.priced(s.whole.minus(s.level.nodes[v], out+in))
	s.groups[home] = rest
	return s.whole.wiring - rest.wiring + s.whole.histogram - rest.histogram - s.likeness(home)
}

// drop puts the lifted node in a group.
func (s *state) drop(v, r uint32) {
	if r == s.labels[v] {
		s.groups[r] = s.whole
	} else {
		out, in := s.held.toward(r)
		s.groups[r], s.labels[v] = s.priced(s.groups[r].plus(s.level.nodes[v], out+in)), r
	}
	s.addHeld(r, 1)
	s.held.clear()
}

// addHeld adds the lifted node's counts, times a sign, to a group's row and to its columns in the other rows.
func (s *state) addHeld(r uint32, sign int32) {
	shape, row, matrix, width := s.held.layout, s.rowOf(r), s.matrix, s.width
	for _, e := range s.row {
		other := shape.node(e.column)
		if other == r {
			continue
		}
		row[e.column] += sign * e.count
		if int(other) < shape.n {
			matrix[int(other)*width+int(shape.column(r, shape.farSide(e.column)))] += sign * e.count
		}
	}
}

// likeness returns what the lifted node saves in a group, for the counts that it adds to outside the group's own
// columns.
func (s *state) likeness(r uint32) float64 {
	out, in := s.held.toward(r)
	saving := -s.factorials.of(out) - s.factorials.of(in)
	row, factorials := s.rowOf(r), s.factorials
	for _, e := range s.row {
		saving += factorials.of(row[e.column]+e.count) - factorials.of(row[e.column])
	}
	return saving
}

// cost returns what the lifted node adds to the length in a group. If that is above a bound, it may return less,
// but still above the bound.
func (s *state) cost(v, r uint32, bound float64) float64 {
	out, in := s.held.toward(r)
	before := &s.groups[r]
	after := before.plus(s.level.nodes[v], out+in)
	cost := s.wiring(after) - before.wiring - s.likeness(r)
	if cost > bound {
		return cost
	}
	return cost + s.histogram(after) - before.histogram
}
