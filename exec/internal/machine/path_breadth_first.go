package machine

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/exec/internal/bfs"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// breadthFirst is a breadth-first search along the steps that a walker allows. It visits states: a node together with
// the leg that leaves it. With one leg, a state is just the node.
type breadthFirst struct {
	*walker
	bfs.Layers
	backward    bool
	avoidsTrail bool // it does not take the relationships of the walker's trail

	nodes []storage.NodeID
	taken []step
}

// state numbers the node that a trail of some length has reached.
func (w *walker) state(node storage.NodeID, length int) storage.NodeID {
	return node*storage.NodeID(len(w.legs)) + storage.NodeID(length%len(w.legs))
}

func (s *breadthFirst) restart(origin storage.NodeID) {
	states := int64(s.tx.NodeLimit()) * int64(len(s.legs))
	if states > math.MaxUint32 {
		s.must(diag.New(diag.Limit, "", "the quantified pattern is too long for a shortest path in a graph of this size"))
	}
	s.Begin(&s.budget, storage.NodeID(states), origin)
}

// neighborsOf returns the state at the end of each step from a state. The slice is reused.
func (s *breadthFirst) neighborsOf(state storage.NodeID) []storage.NodeID {
	s.Poll()
	count := len(s.legs)
	if count == 1 {
		return s.along(s.legs[0], state)
	}
	turn := int(state) % count
	nextTurn := turn + 1
	if s.backward {
		turn = (turn + count - 1) % count
		nextTurn = turn
	}
	states := s.along(s.legs[turn], state/storage.NodeID(count))
	for i, node := range states {
		states[i] = s.state(node, nextTurn)
	}
	return states
}

// along returns the node at the end of each step of a leg from node.
func (s *breadthFirst) along(l *leg, node storage.NodeID) []storage.NodeID {
	if !s.hasTests(l) && !s.avoidsTrail {
		s.nodes = l.hop(s.backward).neighbors(s.nodes[:0], node)
		return s.nodes
	}
	s.rels = l.hop(s.backward).rels(s.rels[:0], node)
	if s.avoidsTrail {
		s.rels = slices.DeleteFunc(s.rels, s.onTrail)
	}
	s.nodes, s.taken = s.nodes[:0], s.steps(s.taken[:0], l, node, s.backward)
	for _, taken := range s.taken {
		s.nodes = append(s.nodes, taken.node)
	}
	return s.nodes
}

func (s *breadthFirst) visitNextLayer() {
	for _, node := range s.NextLayer() {
		for _, other := range s.neighborsOf(node) {
			if s.DistanceTo(other) < 0 {
				s.Visit(other)
			}
		}
	}
}

// twoSided is a breadth-first search from each end.
type twoSided struct {
	ahead, behind breadthFirst
	work          int // done behind since ahead last grew
}

func newTwoSided(w *walker, avoidsTrail bool) twoSided {
	return twoSided{
		ahead:  breadthFirst{walker: w, avoidsTrail: avoidsTrail},
		behind: breadthFirst{walker: w, avoidsTrail: avoidsTrail, backward: true},
	}
}

// meet grows the sides until they touch, and returns the states at which they do. Every shortest path has exactly one.
func (s *twoSided) meet(longest int) (middles []storage.NodeID) {
	for grown, other := &s.behind, &s.ahead; ; grown.visitNextLayer() {
		for _, node := range grown.Frontier() {
			if other.DistanceTo(node) >= 0 {
				middles = append(middles, node)
			}
		}
		if len(middles) > 0 || s.exhausted() || s.ahead.Distance+s.behind.Distance >= longest {
			return middles
		}
		s.work += len(s.behind.Frontier())
		if len(s.ahead.Frontier()) <= s.work {
			grown, other, s.work = &s.ahead, &s.behind, 0
		} else {
			grown, other = &s.behind, &s.ahead
		}
	}
}

// exhausted reports whether a side has visited all that it can reach.
func (s *twoSided) exhausted() bool {
	return len(s.ahead.Frontier()) == 0 || len(s.behind.Frontier()) == 0
}

func (s *twoSided) forget() {
	s.ahead.Forget()
	s.behind.Forget()
}
