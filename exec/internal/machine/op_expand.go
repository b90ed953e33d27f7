package machine

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

func (m *machine) expand(op *plan.Expand, next stage) stage {
	whole := m.readWhole[op.Rel]
	wanted := storage.Arcs{NoNeighbors: !m.live[op.To] && !whole, NoRels: !m.live[op.Rel], NoTypes: !whole}
	compiled := m.expandRows(op, next)
	compiled.batched = func(l layout) batchSink { return m.batchExpand(op, batch{Arcs: wanted}, l, next) }
	return compiled
}

func (m *machine) expandRows(op *plan.Expand, following stage) stage {
	next := following.push
	if op.Into {
		return m.expandInto(op, next)
	}
	needsRel := m.live[op.Rel]
	var pushNeighbors func(from storage.NodeID, neighbors []storage.NodeID) bool
	if len(op.Meets) == 0 && !needsRel && op.Count == sema.NoSlot {
		pushNeighbors = m.neighborFeed(op, following)
	}
	rel, to := m.write(op.Rel), m.write(op.To)
	from, h := m.read(op.From), m.hop(op.Hop)
	if op.Count != sema.NoSlot {
		return m.pushCount(op.Count, next, func() int { return h.degree(from.Node()) })
	}
	approach := m.approach(op.Approach, h)
	var nodes []storage.NodeID
	var rels []storage.Rel
	meets := mapEach(op.Meets, m.neighborhood)
	push := func() bool {
		node := from.Node()
		ends, narrowed := approach.ends(node, 0)
		switch {
		case narrowed:
			rels = h.between(rels[:0], node, ends...)
		case pushNeighbors != nil:
			nodes = h.neighbors(nodes[:0], node)
			return pushNeighbors(node, nodes)
		case len(meets) == 0:
			rels = h.rels(rels[:0], node)
		default:
			rels = meets[0].candidates(rels[:0], h, node)
			for _, s := range meets[1:] {
				rels = s.keepNeighbors(rels, node)
			}
		}
		for _, r := range rels {
			m.Poll()
			*rel, *to = value.Relationship(r), value.Node(r.Other(node))
			if !next() {
				return false
			}
		}
		return true
	}
	return stage{push: push, open: inSequence(mapEach(meets, func(s *neighborhood) func() { return s.reopen }))}
}

// expandInto finds the relationships between two nodes that are both bound.
func (m *machine) expandInto(op *plan.Expand, next sink) stage {
	var rels []storage.Rel
	rel := m.write(op.Rel)
	to, h, around := m.read(op.To), m.hop(op.Hop), m.neighborhood(op.Hop)
	find := func() int {
		node := around.from.Node()
		if !around.ready(1) {
			rels = h.between(rels[:0], node, to.Node())
			return len(rels)
		}
		rels = around.appendToward(rels[:0], to.Node())
		if len(rels) > 0 {
			h.eachUsed(node, func(rel storage.Rel) { rels = without(rels, 0, rel) })
		}
		return len(rels)
	}
	compiled := stage{push: func() bool {
		for i := range find() {
			m.Poll()
			*rel = value.Relationship(rels[i])
			if !next() {
				return false
			}
		}
		return true
	}}
	if op.Count != sema.NoSlot {
		compiled = m.pushCount(op.Count, next, find)
	}
	compiled.open = around.reopen
	return compiled
}
