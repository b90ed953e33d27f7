package machine

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// batchExpand follows the relationships of scanned nodes, if what comes next can use them in batches.
// It fills the columns that the empty batch arcs asks for.
func (m *machine) batchExpand(op *plan.Expand, arcs batch, l layout, next stage) batchSink {
	const nodesAtOnce = 64 // so that a batch stays in the processor's cache
	if l.rel != sema.NoSlot || op.From != l.node || op.Into || len(op.Meets)+len(op.Unlike) > 0 {
		return nil
	}
	if op.Count != sema.NoSlot {
		return m.batchDegrees(op, next.push)
	}
	take := m.takesBatches(next, layout{l.node, op.Rel, op.To})
	if take == nil {
		return nil
	}
	h := m.hop(op.Hop)
	return func(b *batch) bool {
		for nodes := range slices.Chunk(b.Nodes, nodesAtOnce) {
			m.Poll()
			arcs.Reset()
			h.fill(&arcs, nodes)
			if len(arcs.Nodes) > 0 && !take(&arcs) {
				return false
			}
		}
		return true
	}
}

// neighborFeed returns the best way to give next the neighbours of one row's node, when nothing reads the relationships.
func (m *machine) neighborFeed(op *plan.Expand, next stage) func(from storage.NodeID, neighbors []storage.NodeID) bool {
	const fewest = 8 // fewer do not repay the start of a batch
	live := maps.Clone(m.live)
	take, to := m.takesBatches(next, layout{op.From, op.Rel, op.To}), &m.row[op.To]
	m.live = live // as in a scan
	b := batch{Arcs: storage.Arcs{NoRels: true, NoTypes: true}}
	return func(from storage.NodeID, neighbors []storage.NodeID) bool {
		if take == nil || len(neighbors) < fewest {
			return m.pushNodes(to, neighbors, next.push)
		}
		for some := range slices.Chunk(neighbors, storage.ChunkNodes) {
			m.Poll()
			b.Nodes, b.Neighbors = slices.Grow(b.Nodes[:0], len(some))[:len(some)], some
			for i := range b.Nodes {
				b.Nodes[i] = from
			}
			if !take(&b) {
				return false
			}
		}
		return true
	}
}

// batchDegrees counts the relationships of scanned nodes, and gives a row for each node that has any.
func (m *machine) batchDegrees(op *plan.Expand, next sink) batchSink {
	var degrees []uint32
	h, from, count := m.hop(op.Hop), &m.row[op.From], &m.row[op.Count]
	return func(b *batch) bool {
		degrees = append(degrees[:0], make([]uint32, len(b.Nodes))...)
		if h.out {
			m.tx.AddDegrees(degrees, b.Nodes, storage.Out, h.types)
		}
		if h.in {
			m.tx.AddDegrees(degrees, b.Nodes, storage.In, h.types)
		}
		if h.out && h.in {
			m.tx.SubtractLoops(degrees, b.Nodes, h.types)
		}
		for i, node := range b.Nodes {
			m.Poll()
			*from, *count = value.Node(node), value.Int(int64(degrees[i]))
			if degrees[i] > 0 && !next() {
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
