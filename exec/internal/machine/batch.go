package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// A scan gives its nodes in batches. For as long as the operators after it are one expansion, and filters and
// a grouping of vectors, they work on a column at a time, which spares a chain of calls for each row. The first operator
// that cannot gets the same rows, in the same order, one by one. An expansion of single rows gives a node's neighbours
// in the same way.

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
	if next.batched == nil || m.executable.Settings.NoRewrites {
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
			m.Poll()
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
