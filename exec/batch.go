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

// batch is many rows, in the order of their Nodes. Until an expansion has filled the other columns, it has only Nodes.
type batch struct {
	storage.Arcs
	kept []uint32
}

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
			r := storage.Rel{ID: itemOf(b.Rels, i), Source: b.Nodes[i], Target: itemOf(b.Neighbors, i), Type: storage.TypeID(itemOf(b.Types, i) &^ incoming)}
			*node, *neighbor = value.Node(r.Source), value.Node(r.Target)
			if itemOf(b.Types, i)&incoming != 0 {
				r.Source, r.Target = r.Target, r.Source
			}
			*rel = value.Relationship(r)
			if !next.push() {
				return false
			}
		}
		return true
	}
}

// itemOf gives 0 for a column that was left empty, since nothing reads it.
func itemOf(column []uint32, row int) uint32 {
	if row < len(column) {
		return column[row]
	}
	return 0
}

// keep drops the rows whose word is 0. The others have 1.
func (b *batch) keep(truths []uint64) {
	const together = 8
	kept, count := slices.Grow(b.kept[:0], len(truths))[:len(truths)], 0
	for from := 0; from < len(truths); from += together {
		some := truths[from:min(from+together, len(truths))]
		if len(some) == together && some[0]|some[1]|some[2]|some[3]|some[4]|some[5]|some[6]|some[7] == 0 {
			continue
		}
		for i, truth := range some { // without a branch, which would be hard to predict
			kept[count] = uint32(from + i)
			count += int(truth)
		}
	}
	b.kept = kept
	b.Keep(0, kept[:count])
}

// batchExpand follows the relationships of scanned nodes, if what comes next can use them in batches.
// It fills the columns that the empty batch arcs asks for.
func (m *machine) batchExpand(op *plan.Expand, arcs batch, l layout, next stage) batchSink {
	const nodesAtOnce = 64 // so that a batch stays in the processor's cache
	if l.rel != sema.NoSlot || op.From != l.node || op.Into || op.Count != sema.NoSlot || len(op.Meets)+len(op.Unlike) > 0 {
		return nil
	}
	take := m.takesBatches(next, layout{l.node, op.Rel, op.To})
	if take == nil {
		return nil
	}
	h := m.hop(op.Hop)
	return func(b *batch) bool {
		for nodes := range slices.Chunk(b.Nodes, nodesAtOnce) {
			m.poll()
			arcs.Reset()
			h.fill(&arcs, nodes)
			if len(arcs.Nodes) > 0 && !take(&arcs) {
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
			b.Add(node, rel.Other(node), rel.ID, tagged)
		}
	}
}
