package exec

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// A scan gives its nodes in batches. For as long as the operators after it are one expansion, plain comparisons and
// a plain grouping, they work on a column at a time, which spares a chain of calls for each row. The first operator
// that cannot gets the same rows, in the same order, one by one.

// batch is many rows. Until an expansion has filled the other columns, it has only Nodes.
type batch struct{ storage.Arcs }

// incoming is set in a batch's Types where the relationship points at the scanned node.
const incoming = 1 << 31

// layout names the slots that a batch's columns stand for.
type layout struct{ node, rel, neighbor sema.Slot }

// batchSink takes a batch that is not empty, which it may change, and reports whether it wants more.
type batchSink = func(*batch) bool

// takesBatches returns the way to give batches to next, or nil if it needs rows.
func (m *machine) takesBatches(next stage, l layout) batchSink {
	if next.batched == nil || m.program.settings.NoRewrites {
		return nil
	}
	return next.batched(l)
}

// feed returns the best way to give a batch to next.
func (m *machine) feed(next stage, l layout) batchSink {
	if whole := m.takesBatches(next, l); whole != nil {
		return whole
	}
	node, rel, neighbor := &m.row[l.node], &m.row[l.rel], &m.row[l.neighbor]
	if l.rel == sema.NoSlot {
		return func(b *batch) bool { return m.pushNodes(node, b.Nodes, next.push) }
	}
	return func(b *batch) bool {
		for i := range b.Nodes {
			m.poll()
			r := storage.Rel{ID: b.Rels[i], Source: b.Nodes[i], Target: b.Neighbors[i], Type: storage.TypeID(b.Types[i] &^ incoming)}
			if b.Types[i]&incoming != 0 {
				r.Source, r.Target = r.Target, r.Source
			}
			if *node, *rel, *neighbor = value.Node(b.Nodes[i]), value.Relationship(r), value.Node(b.Neighbors[i]); !next.push() {
				return false
			}
		}
		return true
	}
}

// keep drops all rows but those listed, which must be in order.
func (b *batch) keep(rows []uint32) {
	if len(rows) == len(b.Nodes) {
		return
	}
	for _, column := range [...]*[]uint32{&b.Nodes, &b.Neighbors, &b.Rels, &b.Types} {
		if items := *column; len(items) > 0 {
			for to, from := range rows {
				items[to] = items[from]
			}
			*column = items[:len(rows)]
		}
	}
}

// vector computes an expression for each row of a batch. It gives just one value if that serves for all of them.
type vector = func(*batch) []value.Value

// spread returns a mask that makes a row's number an index of a vector's values.
func spread(values []value.Value) int {
	if len(values) == 1 {
		return 0
	}
	return -1
}

// vector compiles a node of the batch, a property of one of its columns, or something that does not depend on it.
// For anything else it returns nil.
func (m *machine) vector(e *sema.Expr, l layout) vector {
	var values []value.Value
	if !e.Reads(l.node, l.rel, l.neighbor) && !e.Volatile && !e.HasSubquery {
		compute := m.expr(e)
		return func(*batch) []value.Value {
			values = append(values[:0], compute())
			return values
		}
	}
	subject, fill := e, func(nodes []storage.NodeID) {
		for i, node := range nodes {
			values[i] = value.Node(node)
		}
	}
	if e.Kind == sema.Property {
		key, gather := &m.names.keys.of(e.Name)[0], (*storage.Tx).GatherNodeProperty
		if subject = e.Args[0]; subject.Is(l.rel) {
			gather = (*storage.Tx).GatherRelProperty
		}
		fill = func(ids []uint32) { gather(m.tx, values, ids, *key) }
	}
	if subject.Kind != sema.Variable || e.Is(l.rel) {
		return nil
	}
	return func(b *batch) []value.Value {
		values = slices.Grow(values[:0], len(b.Nodes))[:len(b.Nodes)]
		switch subject.Slot {
		case l.node:
			fill(b.Nodes)
		case l.rel:
			fill(b.Rels)
		default:
			fill(b.Neighbors)
		}
		return values
	}
}

// batchFilter applies the leading conditions that have a chooser to whole batches.
func (m *machine) batchFilter(conditions []*sema.Expr, l layout, next stage) batchSink {
	if len(conditions) == 0 {
		return m.feed(next, l)
	}
	choose := m.chooser(conditions[0], l)
	if choose == nil {
		return nil
	}
	rest := m.batchFilter(conditions[1:], l, next)
	if rest == nil {
		rest = m.feed(stage{push: m.filter(&sema.Filter{Conditions: conditions[1:]}, next).push}, l)
	}
	var kept []uint32
	return func(b *batch) bool {
		kept = choose(slices.Grow(kept[:0], len(b.Nodes)), b)
		b.keep(kept)
		return len(kept) == 0 || rest(b)
	}
}

// chooser compiles a comparison of vectors, or a test of a neighbour's labels, to a function that lists the rows
// that meet it in dst, which is empty and has room for all. For any other condition it returns nil.
func (m *machine) chooser(e *sema.Expr, l layout) func(dst []uint32, b *batch) []uint32 {
	if e.Kind == sema.HasLabels && e.Args[0].Is(l.neighbor) {
		labels := m.names.labels.of(e.Names...)
		return func(dst []uint32, b *batch) []uint32 {
			for row, node := range b.Neighbors {
				if m.nodeHas(node, labels) {
					dst = append(dst, uint32(row))
				}
			}
			return dst
		}
	}
	if function.Comparison(e.Op) == nil {
		return nil
	}
	left, right, c := m.vector(e.Args[0], l), m.vector(e.Args[1], l), newComparer(e.Op)
	if left == nil || right == nil {
		return nil
	}
	return func(dst []uint32, b *batch) []uint32 { return c.choose(dst[:len(b.Nodes)], left(b), right(b)) }
}

// batchExpand follows the relationships of scanned nodes, if what comes next can use them in batches.
func (m *machine) batchExpand(op *plan.Expand, l layout, next stage) batchSink {
	const nodesAtOnce = 64 // so that a batch stays in the processor's cache
	if l.rel != sema.NoSlot || op.From != l.node || op.Into || op.Count != sema.NoSlot || len(op.Meets)+len(op.Unlike) > 0 {
		return nil
	}
	take := m.takesBatches(next, layout{l.node, op.Rel, op.To})
	if take == nil {
		return nil
	}
	var arcs batch
	h := m.hop(op.Hop)
	return func(b *batch) bool {
		for nodes := range slices.Chunk(b.Nodes, nodesAtOnce) {
			m.poll()
			arcs.Arcs = storage.Arcs{Nodes: arcs.Nodes[:0], Neighbors: arcs.Neighbors[:0], Rels: arcs.Rels[:0], Types: arcs.Types[:0]}
			if h.fill(&arcs, nodes); len(arcs.Nodes) > 0 && !take(&arcs) {
				return false
			}
		}
		return true
	}
}

// fill appends to b the rels of each of the nodes.
func (h *hop) fill(b *batch, nodes []storage.NodeID) {
	if h.out != h.in {
		direction := storage.Out
		if h.in {
			direction = storage.In
		}
		h.tx.AppendArcs(&b.Arcs, nodes, direction, h.types)
		for i := 0; h.in && i < len(b.Types); i++ {
			b.Types[i] |= incoming
		}
		return
	}
	for _, node := range nodes {
		h.scratch = h.rels(h.scratch[:0], node)
		for _, rel := range h.scratch {
			tagged := uint32(rel.Type)
			if rel.Source != node {
				tagged |= incoming
			}
			b.Nodes, b.Neighbors, b.Rels, b.Types = append(b.Nodes, node), append(b.Neighbors, rel.Other(node)), append(b.Rels, rel.ID), append(b.Types, tagged)
		}
	}
}
