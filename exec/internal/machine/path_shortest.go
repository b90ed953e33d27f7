package machine

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// pathFinder searches from both ends at once. While the start stays the same it keeps that side, and grows it as the
// other side's work adds up, so many targets cost about one whole search.
type pathFinder struct {
	*walker
	twoSided
	detour     twoSided // searches around the trail
	keepsAhead bool

	wanted ast.Shortest
	passes predicate // judges the path that is bound
	next   sink
	paths  int // accepted so far between these ends
	more   bool
}

func newPathFinder(w *walker, wanted ast.Shortest, passes predicate, next sink) *pathFinder {
	f := &pathFinder{walker: w, twoSided: newTwoSided(w, false), detour: newTwoSided(w, true), wanted: wanted, passes: passes, next: next}
	f.keepsAhead = len(w.op.Unlike) == 0 && !slices.ContainsFunc(w.op.Tests(), func(test *sema.Expr) bool {
		return slices.ContainsFunc(test.Free, func(slot sema.Slot) bool { return !w.op.Binds(slot) })
	})
	return f
}

func (m *machine) shortest(op *plan.Shortest, next sink) stage {
	holds := m.allOf(op.Where)
	bindPaths := m.bindings(op.Paths)
	passes := func() bool {
		bindPaths()
		return holds()
	}
	f := newPathFinder(m.newWalker(&op.Walk), op.Wanted, passes, next)
	return stage{push: f.run, flush: f.forget}
}

func (f *pathFinder) forget() {
	f.twoSided.forget()
	f.detour.forget()
}

// accept passes on the path that is bound if it meets the conditions, and reports whether more of its length are wanted.
func (f *pathFinder) accept() bool {
	if !f.passes() {
		return true
	}
	f.paths++
	f.more = f.next()
	return f.more && (f.wanted.Groups || f.paths < f.wanted.Count)
}

func (f *pathFinder) run() bool {
	f.paths, f.more = 0, true
	if f.wanted.Function && f.from.Node() == f.to.Node() && f.op.Min > 0 || !f.nodeFits(*f.from) || !f.nodeFits(*f.to) {
		return true
	}
	f.restart()
	middles := f.meet(f.longest)
	if len(middles) == 0 {
		return true
	}
	shortest := f.ahead.DistanceTo(middles[0]) + f.behind.DistanceTo(middles[0])
	groups, longer := 0, true
	for length := max(shortest, f.op.Min); longer && length <= f.longest; length += len(f.legs) {
		before := f.paths
		if length == shortest && len(f.legs) == 1 { // with more legs, the two halves might share a relationship
			f.throughEach(middles, length)
		} else {
			longer = f.ofLength(length)
		}
		if f.paths > before {
			groups++
		}
		if !f.more || groups == f.wanted.Count || !f.wanted.Groups && f.paths == f.wanted.Count {
			break
		}
	}
	return f.more
}

// restart begins the search between the ends of the current row.
func (f *pathFinder) restart() {
	start := f.state(f.from.Node(), 0)
	if !f.keepsAhead || len(f.ahead.Visited) == 0 || f.ahead.Visited[0] != start {
		f.ahead.restart(start)
		f.work = 0
	} else { // the last step of the search before may have met a hub
		f.work += len(f.behind.Visited) / relsPerSearch
	}
	f.behind.restart(f.state(f.to.Node(), 0))
}

func (f *pathFinder) throughEach(middles []storage.NodeID, length int) {
	for _, middle := range middles {
		if !f.through(middle, length) {
			return
		}
	}
}

// through offers each shortest path through a middle node, until one is the last that is wanted. The trail runs from
// the middle back to the start, and then from the middle on to the end.
func (f *pathFinder) through(middle storage.NodeID, length int) bool {
	half := f.ahead.DistanceTo(middle)
	extend := func(dst []step) []step {
		done, node := len(f.trail), middle
		if done == length {
			return dst
		}
		if done != 0 && done != half {
			node = f.end()
		}
		side, backward := &f.ahead, true
		if done >= half {
			side, backward = &f.behind, false
		}
		back := f.legs[0].hop(backward)
		nearer := side.DistanceTo(node) - 1
		if layer := side.LayerAt(nearer); len(layer)*relsPerSearch < back.readCost(node) { // as at a hub
			f.rels = back.between(f.rels[:0], node, slices.Sorted(slices.Values(layer))...)
		} else {
			f.rels = slices.DeleteFunc(back.rels(f.rels[:0], node), func(rel storage.Rel) bool { return side.DistanceTo(rel.Other(node)) != nearer })
		}
		return f.steps(dst, f.legs[0], node, backward)
	}
	return f.explore(extend, func() bool {
		if len(f.trail) < length {
			return true
		}
		f.bindList(half)
		return f.accept()
	})
}
