package exec

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// A scan gives its nodes in batches. For as long as the operators after it are one expansion, and filters and
// a grouping of vectors, they work on a column at a time, which spares a chain of calls for each row. The first operator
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

// keep drops the rows whose word is 0. The others have 1.
func (b *batch) keep(truths []uint64) {
	count := 0
	for _, truth := range truths {
		count += int(truth)
	}
	for _, column := range [...]*[]uint32{&b.Nodes, &b.Neighbors, &b.Rels, &b.Types} {
		if items := *column; len(items) > count {
			for from, to := 0, 0; to < count; from++ { // without a branch, which would be hard to predict
				items[to] = items[from]
				to += int(truths[from])
			}
			*column = items[:count]
		}
	}
}

// truths returns a word for each row of a condition, 1 where it is true, or nil unless it gave booleans and nulls.
func truths(condition, scratch *value.Column) []uint64 {
	if condition == nil {
		return nil
	}
	if condition.Kind == value.KindBool {
		return condition.Words
	}
	words := scratch.SetWords(value.KindBool, condition.Len())
	for row := range words {
		v := condition.At(row)
		if words[row] = v.Bits(); !value.TypeBool.Accepts(v.Kind()) {
			return nil
		}
	}
	return words
}

// batchFilter applies the leading conditions that are vectors to whole batches. byRow is the filter of single rows.
func (m *machine) batchFilter(conditions []*sema.Expr, l layout, byRow sink, next stage) batchSink {
	var tests []vector
	for ; len(conditions) > 0; conditions = conditions[1:] {
		test := m.vector(conditions[0], l)
		if test == nil {
			break
		}
		tests = append(tests, test)
	}
	if len(tests) == 0 {
		return nil
	}
	if len(conditions) > 0 {
		next = stage{push: m.filter(&sema.Filter{Conditions: conditions}, next).push}
	}
	var scratch value.Column
	rest, oneByOne := m.feed(next, l), m.feed(stage{push: byRow}, l)
	return func(b *batch) bool {
		for _, test := range tests {
			kept := truths(test(b), &scratch)
			if kept == nil {
				return oneByOne(b)
			}
			if b.keep(kept); len(b.Nodes) == 0 {
				return true
			}
		}
		return rest(b)
	}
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
