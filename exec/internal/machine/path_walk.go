package machine

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// step is a relationship and the node that it leads to.
type step struct {
	rel  storage.Rel
	node storage.NodeID
}

// walker explores the trails of a variable-length relationship. It keeps its own stack, so a trail may be any length.
type walker struct {
	*machine
	op                *plan.Walk
	legs              []*leg
	approach          *approach
	from, to, list    *value.Value
	needsList         bool
	longest           int
	relFits, nodeFits func(value.Value) bool

	trail   []step
	farRels map[value.RelID]bool // the relationships of the trail past the first nearSteps
	untried []step
	levels  []level
	rels    []storage.Rel
}

// level is the range of untried steps that can go on from one length of the trail.
type level struct{ start, next int }

const nearSteps = 16

func (m *machine) newWalker(op *plan.Walk) *walker {
	w := &walker{machine: m, op: op, needsList: m.live[op.Rel], longest: op.Max, farRels: map[value.RelID]bool{}}
	if op.Max == ast.Unbounded {
		w.longest = math.MaxInt
	}
	w.list, w.to = m.write(op.Rel), m.write(op.To)
	if op.Into {
		m.read(op.To)
	}
	w.from, w.legs = m.read(op.From), m.legs(op)
	w.approach = m.approach(op.Approach, w.legs[0].forward)
	w.relFits, w.nodeFits = m.stepTest(op.Rels), m.stepTest(op.Nodes)
	return w
}

func (m *machine) stepTest(conditions []sema.Binding) func(value.Value) bool {
	tests := mapEach(conditions, func(c sema.Binding) predicate { return m.predicate(c.Expr) })
	cells := mapEach(conditions, func(c sema.Binding) *value.Value { return m.write(c.Slot) })
	return func(v value.Value) bool {
		for i, holds := range tests {
			*cells[i] = v
			if !holds() {
				return false
			}
		}
		return true
	}
}

func (w *walker) hasTests(l *leg) bool { return len(w.op.Rels)+len(w.op.Nodes) > 0 || l.fits != nil }

// steps appends those of w.rels, which lead from node along a leg or back along it, that pass the tests.
func (w *walker) steps(dst []step, l *leg, node storage.NodeID, backward bool) []step {
	tested := w.hasTests(l)
	for _, rel := range w.rels {
		taken := step{rel, rel.Other(node)}
		if !tested || w.relFits(value.Relationship(rel)) && w.nodeFits(value.Node(taken.node)) && l.allows(node, taken, backward) {
			dst = append(dst, taken)
		}
	}
	return dst
}

func (w *walker) onTrail(rel storage.Rel) bool {
	for i := range min(len(w.trail), nearSteps) {
		if w.trail[i].rel.ID == rel.ID {
			return true
		}
	}
	return len(w.trail) > nearSteps && w.farRels[rel.ID]
}

// explore calls visit for the empty trail and for each that extend leads to, depth first, until it returns false.
// extend appends the steps that may follow the present trail.
func (w *walker) explore(extend func(dst []step) []step, visit sink) bool {
	const stepBytes, levelBytes = int64(unsafe.Sizeof(step{})), 64
	held := w.budget.NewAccount()
	defer held.Release()
	clear(w.farRels)
	w.trail, w.untried, w.levels = w.trail[:0], w.untried[:0], w.levels[:0]
	for visit() {
		w.Poll()
		w.levels = append(w.levels, level{len(w.untried), len(w.untried)})
		w.untried = extend(w.untried)
		held.Charge(charged.AppendGrowth*int64(cap(w.untried))*stepBytes + int64(len(w.levels))*levelBytes - held.Bytes())
		if !w.advance() {
			return true
		}
	}
	return false
}

// advance backs up to the last level that has an untried step and takes it, or reports that there is none.
func (w *walker) advance() bool {
	for {
		top := &w.levels[len(w.levels)-1]
		if top.next < len(w.untried) {
			w.trail = append(w.trail, w.untried[top.next])
			if len(w.trail) > nearSteps {
				w.farRels[w.untried[top.next].rel.ID] = true
			}
			top.next++
			return true
		}
		w.untried, w.levels = w.untried[:top.start], w.levels[:len(w.levels)-1]
		if len(w.trail) == 0 {
			return false
		}
		if len(w.trail) > nearSteps {
			delete(w.farRels, w.trail[len(w.trail)-1].rel.ID)
		}
		w.trail = w.trail[:len(w.trail)-1]
	}
}

// nodeAt returns the node that the trail has reached after some steps.
func (w *walker) nodeAt(length int) storage.NodeID {
	if length == 0 {
		return w.from.Node()
	}
	return w.trail[length-1].node
}

func (w *walker) end() storage.NodeID { return w.nodeAt(len(w.trail)) }

// turn returns the position of the leg that comes next.
func (w *walker) turn() int {
	if len(w.legs) == 1 { // saves a division for each trail
		return 0
	}
	return len(w.trail) % len(w.legs)
}

// nextSteps appends the steps that may follow the trail: all, or only those that reach the bound end.
func (w *walker) nextSteps(dst []step, toEnd bool) []step {
	node, turn, start := w.end(), w.turn(), len(dst)
	l := w.legs[turn]
	if toEnd {
		w.rels = l.forward.between(w.rels[:0], node, w.to.Node())
	} else if ends, narrowed := w.approach.ends(node, w.longest-len(w.trail)-1); narrowed {
		w.rels = l.forward.between(w.rels[:0], node, ends...)
	} else {
		w.rels = l.forward.rels(w.rels[:0], node)
	}
	w.rels = slices.DeleteFunc(w.rels, w.onTrail)
	dst = w.steps(dst, l, node, false)
	if l.fitsEarlier == nil {
		return dst
	}
	for i, earlier := range w.legs[:turn] {
		at := len(w.trail) - turn + i
		earlier.bind(w.nodeAt(at), w.trail[at], false)
	}
	fitting := slices.DeleteFunc(dst[start:], func(next step) bool {
		l.bind(node, next, false)
		return !l.fitsEarlier()
	})
	return dst[:start+len(fitting)]
}

// trails binds each trail whose length is in bounds and calls next, until that returns false.
func (w *walker) trails(next sink) bool {
	extend := func(dst []step) []step {
		if len(w.trail) >= w.longest {
			return dst
		}
		return w.nextSteps(dst, w.op.Into && len(w.trail) == w.longest-1)
	}
	return w.explore(extend, func() bool {
		if len(w.trail) < w.op.Min || w.turn() != 0 || w.op.Into && w.end() != w.to.Node() {
			return true
		}
		*w.to = value.Node(w.end())
		w.bindTrail()
		return next()
	})
}

// bindTrail binds the trail's relationships in the pattern's order.
func (w *walker) bindTrail() {
	if w.op.Reversed {
		w.bindList(len(w.trail))
	} else {
		w.bindList(0)
	}
}

// bindList binds the trail's relationships, with the first few in reverse.
func (w *walker) bindList(reversed int) {
	if w.needsList {
		rels := mapEach(w.trail, func(s step) value.Value { return value.Relationship(s.rel) })
		slices.Reverse(rels[:reversed])
		*w.list = value.List(rels)
	}
}

func (m *machine) walk(op *plan.Walk, next sink) stage {
	w := m.newWalker(op)
	run := func() bool { return w.trails(next) }
	if op.Reach {
		run = newReach(w, next).run
	}
	return stage{push: func() bool { return op.Min > w.longest || !w.nodeFits(*w.from) || run() }}
}
