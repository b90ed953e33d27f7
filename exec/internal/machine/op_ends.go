package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// ends matches a relationship, or a list of them, that an earlier clause bound.
func (m *machine) ends(op *plan.Ends, next sink) stage {
	to, from := &m.row[op.To], &m.row[op.From]
	m.write(op.To)
	if op.Into {
		m.read(op.To)
	}
	m.write(op.From)
	if op.FromBound {
		m.read(op.From)
	}
	bound, h := m.read(op.Rel), m.hop(op.Hop)
	length := ast.Length{Min: 1, Max: 1}
	if op.Length != nil {
		length = *op.Length
	}
	startingAt := func(start storage.NodeID) bool {
		end, ok := h.trace(start, relsIn(bound))
		*from = value.Node(start)
		if !ok || op.Into && to.Node() != end {
			return true
		}
		*to = value.Node(end)
		return next()
	}
	return stage{push: func() bool {
		rels := relsIn(bound)
		switch {
		case len(rels) < length.Min || length.Max != ast.Unbounded && len(rels) > length.Max,
			slices.ContainsFunc(rels, func(v value.Value) bool { return v.Kind() != value.KindRel }):
			return true
		case op.FromBound:
			return startingAt(from.Node())
		case len(rels) == 0:
			return startingAt(to.Node())
		}
		first := rels[0].Rel()
		return startingAt(first.Source) && (first.Source == first.Target || startingAt(first.Target))
	}}
}

// trace returns where a list of relationships leads from a node, if it is a trail that the hop can take.
func (h *hop) trace(node storage.NodeID, rels []value.Value) (end storage.NodeID, ok bool) {
	var seen map[value.RelID]bool
	if len(rels) > 1 {
		seen = map[value.RelID]bool{}
	}
	for _, v := range rels {
		rel := v.Rel()
		ok = h.canTake(node, rel) && !seen[rel.ID]
		h.eachUsed(node, func(used storage.Rel) { ok = ok && used != rel })
		if !ok {
			return 0, false
		}
		if seen != nil {
			seen[rel.ID] = true
		}
		node = rel.Other(node)
	}
	return node, true
}
