package exec

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// reach gives each node at the end of some trail once. For any node but the start, a shortest path is such a trail.
// The start counts if trails may be empty, or if it lies on a short enough cycle.
type reach struct {
	sweep
	next       sink
	more, done bool
	// branches tells by which of the start's relationships each node was reached, while a cycle is being sought
	// with no direction. A relationship between two branches closes one.
	branches map[storage.NodeID]int
}

func (r *reach) run() bool {
	start := r.from.Node()
	r.restart(start)
	r.more, r.done, r.branches = true, false, nil
	seeking := r.op.Min > 0 && (!r.op.Into || r.to.Node() == start)
	if r.op.Min == 0 {
		r.give(start)
	} else if seeking && r.hop.in && r.hop.out {
		r.branches = map[storage.NodeID]int{}
	}
	for r.distance < r.longest && len(r.frontier()) > 0 && !r.done {
		// With no direction, a cycle closes at about half its length.
		seeking = seeking && (r.branches == nil || 2*r.distance < r.longest)
		for _, node := range r.nextLayer() {
			seeking = r.goOn(node, seeking)
			if r.done {
				break
			}
		}
	}
	r.branches = nil
	r.forget()
	return r.more
}

// goOn visits the neighbours of a node, and reports whether a cycle is still being sought.
func (r *reach) goOn(node storage.NodeID, seeking bool) bool {
	start := r.visited[0]
	for i, other := range r.around(node) {
		distance := r.distanceTo(other)
		if distance < 0 {
			r.visit(other)
			r.give(other)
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
			if distance < 0 && 2*r.distance <= r.longest {
				r.branches[other] = branch
			}
			closes = closes && node == start || distance > 0 && r.distance+distance <= r.longest && r.branches[other] != branch
		}
		if closes {
			seeking = false
			r.give(start)
		}
	}
	return seeking
}

func (r *reach) give(node storage.NodeID) {
	if !r.done && (!r.op.Into || r.to.Node() == node) {
		*r.to = value.Node(node)
		r.more = r.next()
		r.done = !r.more || r.op.Into
	}
}
