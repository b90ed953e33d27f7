package machine

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/exec/internal/memory"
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
	forward           *hop
	from, to, list    *value.Value
	needsList         bool
	longest           int
	relFits, nodeFits func(value.Value) bool

	trail   []step
	farRels map[value.RelID]bool // the relationships of the trail past the first nearSteps
	deepest int                  // the length of the longest trail met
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
	w.from, w.forward = m.read(op.From), m.hop(op.Hop)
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

func (w *walker) hasTests() bool { return len(w.op.Rels)+len(w.op.Nodes) > 0 }

// steps appends those of w.rels, which leave node, that pass the tests.
func (w *walker) steps(dst []step, node storage.NodeID) []step {
	tested := w.hasTests()
	for _, rel := range w.rels {
		if other := rel.Other(node); !tested || w.relFits(value.Relationship(rel)) && w.nodeFits(value.Node(other)) {
			dst = append(dst, step{rel, other})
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
		w.deepest = max(w.deepest, len(w.trail))
		w.levels = append(w.levels, level{len(w.untried), len(w.untried)})
		w.untried = extend(w.untried)
		held.Charge(memory.AppendGrowth*int64(cap(w.untried))*stepBytes + int64(len(w.levels))*levelBytes - held.Bytes())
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

func (w *walker) end() storage.NodeID {
	if len(w.trail) == 0 {
		return w.from.Node()
	}
	return w.trail[len(w.trail)-1].node
}

// trails binds each trail of a length in the range and calls next, until that returns false.
func (w *walker) trails(shortest, longest int, next sink) bool {
	extend := func(dst []step) []step {
		switch node := w.end(); {
		case len(w.trail) >= longest:
			return dst
		case w.op.Into && len(w.trail) == longest-1:
			w.rels = w.forward.between(w.rels[:0], node, w.to.Node())
		default:
			w.rels = w.forward.rels(w.rels[:0], node)
		}
		w.rels = slices.DeleteFunc(w.rels, w.onTrail)
		return w.steps(dst, w.end())
	}
	return w.explore(extend, func() bool {
		if len(w.trail) < shortest || w.op.Into && w.end() != w.to.Node() {
			return true
		}
		*w.to = value.Node(w.end())
		if w.op.Reversed {
			w.bindList(len(w.trail))
		} else {
			w.bindList(0)
		}
		return next()
	})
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
	run := func() bool { return w.trails(op.Min, w.longest, next) }
	if op.Reach {
		run = (&reach{breadthFirst: breadthFirst{walker: w, hop: w.forward}, next: next}).run
	}
	return stage{push: func() bool { return op.Min > w.longest || !w.nodeFits(*w.from) || run() }}
}
