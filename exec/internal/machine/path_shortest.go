package machine

import (
	"slices"

	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// pathFinder searches from both ends at once. While the start stays the same it keeps that side, and grows it as the
// other side's work adds up, so many targets cost about one whole search.
type pathFinder struct {
	*walker
	ahead, behind breadthFirst
	keepsAhead    bool
	work          int // done behind since ahead last grew

	accept      sink // judges the path that is bound
	found, more bool
}

func (m *machine) shortest(op *plan.Shortest, next sink) stage {
	passes := m.allOf(op.Where)
	bindPaths := m.bindings(op.Paths)
	w := m.newWalker(&op.Walk)
	f := &pathFinder{walker: w, ahead: breadthFirst{walker: w, hop: w.forward}, behind: breadthFirst{walker: w, hop: w.forward.reversed()}}
	f.keepsAhead = len(op.Unlike) == 0 && !slices.ContainsFunc(slices.Concat(op.Rels, op.Nodes), func(each sema.Binding) bool {
		return slices.ContainsFunc(each.Expr.Free, func(slot sema.Slot) bool { return slot != each.Slot })
	})
	f.accept = func() bool {
		bindPaths()
		if !passes() {
			return true
		}
		f.found, f.more = true, next()
		return f.more && op.All
	}
	return stage{push: f.run, flush: inSequence([]func(){f.ahead.Forget, f.behind.Forget})}
}

func (f *pathFinder) run() bool {
	f.found, f.more = false, true
	if f.from.Node() == f.to.Node() && f.op.Min > 0 || !f.nodeFits(*f.from) || !f.nodeFits(*f.to) {
		return true
	}
	middles := f.meet()
	if len(middles) == 0 {
		return true
	}
	length := f.ahead.DistanceTo(middles[0]) + f.behind.DistanceTo(middles[0])
	for _, middle := range middles {
		if length < f.op.Min || !f.through(middle, length) {
			break
		}
	}
	// If the conditions refuse every shortest path, there is nothing for it but to try each longer length in turn.
	for length = max(length+1, f.op.Min); !f.found && length <= f.longest; length++ {
		f.deepest = 0
		f.trails(length, length, f.accept)
		if f.deepest < length-1 {
			break
		}
	}
	return f.more
}

// meet returns the nodes at which the two sides first touch. Every shortest path has exactly one.
func (f *pathFinder) meet() (middles []storage.NodeID) {
	if !f.keepsAhead || len(f.ahead.Visited) == 0 || f.ahead.Visited[0] != f.from.Node() {
		f.ahead.restart(f.from.Node())
		f.work = 0
	} else { // the last step of the search before may have met a hub
		f.work += len(f.behind.Visited) / relsPerSearch
	}
	f.behind.restart(f.to.Node())
	for grown, other := &f.behind, &f.ahead; ; grown.visitNextLayer() {
		for _, node := range grown.Frontier() {
			if other.DistanceTo(node) >= 0 {
				middles = append(middles, node)
			}
		}
		ahead, behind := len(f.ahead.Frontier()), len(f.behind.Frontier())
		if len(middles) > 0 || ahead == 0 || behind == 0 || f.ahead.Distance+f.behind.Distance >= f.longest {
			return middles
		}
		f.work += behind
		if ahead <= f.work {
			grown, other, f.work = &f.ahead, &f.behind, 0
		} else {
			grown, other = &f.behind, &f.ahead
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
		side, back := &f.ahead, f.behind.hop
		if done >= half {
			side, back = &f.behind, f.ahead.hop
		}
		nearer := side.DistanceTo(node) - 1
		if layer := side.LayerAt(nearer); len(layer)*relsPerSearch < back.readCost(node) { // as at a hub
			f.rels = back.between(f.rels[:0], node, slices.Sorted(slices.Values(layer))...)
		} else {
			f.rels = slices.DeleteFunc(back.rels(f.rels[:0], node), func(rel storage.Rel) bool { return side.DistanceTo(rel.Other(node)) != nearer })
		}
		return f.steps(dst, node)
	}
	return f.explore(extend, func() bool {
		if len(f.trail) < length {
			return true
		}
		f.bindList(half)
		return f.accept()
	})
}
