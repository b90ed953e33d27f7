package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// reach gives each node at the end of some trail once. For any node but the start, a shortest path is such a trail.
// The start counts if trails may be empty, or if it lies on a short enough cycle.
type reach struct {
	breadthFirst
	next       sink
	more, done bool
	// branches tells by which of the start's relationships each node was reached, while a cycle is being sought
	// with no direction. A relationship between two branches closes one.
	branches map[storage.NodeID]int
	// cycles, if not nil, seeks the cycle instead. Branches cannot if a condition allows a step only one way round.
	cycles *pathFinder
}

func newReach(w *walker, next sink) *reach {
	r := &reach{breadthFirst: breadthFirst{walker: w}, next: next}
	readsEnds := func(leg plan.Leg) bool {
		return slices.ContainsFunc(leg.Own, func(test *sema.Expr) bool { return test.Reads(leg.From, leg.To) })
	}
	if w.op.Direction == ast.Either && slices.ContainsFunc(w.op.Legs, readsEnds) {
		r.cycles = newPathFinder(w, ast.Shortest{Count: 1}, wantsMore, wantsMore)
	}
	return r
}

func (r *reach) onCycle(start storage.NodeID) bool {
	defer r.cycles.forget()
	*r.to = value.Node(start)
	r.cycles.run()
	return r.cycles.paths > 0
}

func (r *reach) run() bool {
	start := r.from.Node()
	r.restart(start)
	r.more, r.done, r.branches = true, false, nil
	seeking := r.op.Min > 0 && (!r.op.Into || r.to.Node() == start)
	if r.op.Min == 0 {
		r.emit(start)
	} else if seeking && r.cycles != nil {
		seeking = false
		if r.onCycle(start) {
			r.emit(start)
		}
	} else if seeking && r.op.Direction == ast.Either {
		r.branches = map[storage.NodeID]int{}
	}
	for r.Distance < r.longest && len(r.Frontier()) > 0 && !r.done {
		// With no direction, a cycle closes at about half its length.
		seeking = seeking && (r.branches == nil || 2*r.Distance < r.longest)
		for _, node := range r.NextLayer() {
			seeking = r.visitNeighbors(node, seeking)
			if r.done {
				break
			}
		}
	}
	r.branches = nil
	r.Forget()
	return r.more
}

// visitNeighbors visits the neighbours of a node, and reports whether a cycle is still being sought.
func (r *reach) visitNeighbors(node storage.NodeID, seeking bool) bool {
	start := r.Visited[0]
	for i, other := range r.neighborsOf(node) {
		distance := r.DistanceTo(other)
		if distance < 0 {
			r.Visit(other)
			r.emit(other)
		}
		if !seeking {
			continue
		}
		closes := other == start
		if r.branches != nil {
			branch := i
			if node != start {
				branch = r.branches[node]
			}
			if distance < 0 && 2*r.Distance <= r.longest {
				r.branches[other] = branch
			}
			closes = closes && node == start || distance > 0 && r.Distance+distance <= r.longest && r.branches[other] != branch
		}
		if closes {
			seeking = false
			r.emit(start)
		}
	}
	return seeking
}

func (r *reach) emit(node storage.NodeID) {
	if !r.done && (!r.op.Into || r.to.Node() == node) {
		*r.to = value.Node(node)
		r.more = r.next()
		r.done = !r.more || r.op.Into
	}
}
