package exec

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

func (m *machine) expand(op *plan.Expand, next stage) stage {
	compiled := m.expandRows(op, next.push)
	compiled.batched = func(l layout) batchSink { return m.batchExpand(op, l, next) }
	return compiled
}

func (m *machine) expandRows(op *plan.Expand, next sink) stage {
	if op.Into {
		return m.expandInto(op, next)
	}
	needsRel := m.live[op.Rel]
	rel, to := m.write(op.Rel), m.write(op.To)
	from, h := m.read(op.From), m.hop(op.Hop)
	if op.Count != sema.NoSlot {
		return m.pushCount(op.Count, next, func() int { return h.degree(from.Node()) })
	}
	if !needsRel && len(op.Meets) == 0 {
		var nodes []storage.NodeID
		return stage{push: func() bool {
			nodes = h.neighbors(nodes[:0], from.Node())
			return m.pushNodes(to, nodes, next)
		}}
	}
	var rels []storage.Rel
	sieves := collect(op.Meets, m.sieve)
	push := func() bool {
		node := from.Node()
		rels = h.rels(rels[:0], node)
		for _, s := range sieves {
			rels = s.sift(rels, node)
		}
		for _, r := range rels {
			m.poll()
			if *rel, *to = value.Relationship(r), value.Node(r.Other(node)); !next() {
				return false
			}
		}
		return true
	}
	return stage{push: push, open: inTurn(collect(sieves, func(s *sieve) func() { return s.forget }))}
}

func (m *machine) expandInto(op *plan.Expand, next sink) stage {
	var rels []storage.Rel
	rel := m.write(op.Rel)
	from, to, h := m.read(op.From), m.read(op.To), m.hop(op.Hop)
	find := func() int {
		rels = h.between(rels[:0], from.Node(), to.Node())
		return len(rels)
	}
	if op.Count != sema.NoSlot {
		return m.pushCount(op.Count, next, find)
	}
	return stage{push: func() bool {
		for i := range find() {
			m.poll()
			if *rel = value.Relationship(rels[i]); !next() {
				return false
			}
		}
		return true
	}}
}

// sieve drops most of the candidates that are not neighbours of another bound node, at the cost of one bit test
// each. That makes closing a cycle an intersection rather than a search for each candidate.
type sieve struct {
	*hop
	from  *value.Value
	node  storage.NodeID
	known bool // node is set
	// unpaid is how many more candidates must come before reading the neighbours is worth it.
	unpaid    int
	neighbors []storage.NodeID
	bits      [sieveWords]uint64
}

const sieveWords = 1024

func (m *machine) sieve(h plan.Hop) *sieve {
	h.Unlike = nil
	return &sieve{hop: m.hop(h), from: m.read(h.From)}
}

func (s *sieve) forget() { s.known = false }

func (s *sieve) word(node storage.NodeID) *uint64 { return &s.bits[node/64%sieveWords] }

func (s *sieve) sift(candidates []storage.Rel, origin storage.NodeID) []storage.Rel {
	const neighborsPerSearch = 16
	if !s.known || s.node != s.from.Node() {
		s.known, s.node = true, s.from.Node()
		s.unpaid = s.degree(s.node)/neighborsPerSearch + 1
	}
	if s.unpaid > 0 {
		if s.unpaid -= len(candidates); s.unpaid > 0 {
			return candidates
		}
		for _, node := range s.neighbors {
			*s.word(node) = 0
		}
		s.neighbors = s.hop.neighbors(s.neighbors[:0], s.node)
		for _, node := range s.neighbors {
			*s.word(node) |= 1 << (node % 64)
		}
	}
	kept := 0
	for _, r := range candidates { // without a branch, which would be hard to predict
		node := r.Other(origin)
		candidates[kept] = r
		kept += int(*s.word(node) >> (node % 64) & 1)
	}
	return candidates[:kept]
}
