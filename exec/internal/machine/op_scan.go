package machine

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

func (m *machine) scan(op *plan.Scan, next stage) stage {
	if op.Count != sema.NoSlot {
		m.write(op.Node)
		return m.countScan(op, next.push)
	}
	live := maps.Clone(m.live)
	take := m.feed(next, layout{node: op.Node})
	m.live = live // compiling for batches reads again slots that later operators set
	m.write(op.Node)
	batches := m.scanBatches(op)
	return stage{push: func() bool { return batches(take) }}
}

// scanBatches compiles a scan to a function that gives take its nodes, until that wants no more.
func (m *machine) scanBatches(op *plan.Scan) func(take batchSink) bool {
	var b batch
	labels, within := m.names.labels.of(op.Labels...), m.rangeLister(op.Within)
	return func(take batchSink) bool {
		from, to, short := m.from, m.to, m.listed
		if !op.Split {
			from, to, short = 0, m.tx.NodeLimit(), within()
		}
		if short.found {
			for nodes := range slices.Chunk(short.nodes, storage.ChunkNodes) {
				b.Nodes = append(b.Nodes[:0], nodes...)
				if !take(&b) {
					return false
				}
			}
			return true
		}
		for ; from < to; from += storage.ChunkNodes {
			m.Poll()
			b.Nodes = m.tx.AppendNodes(b.Nodes[:0], from, min(from+storage.ChunkNodes, to), labels)
			if len(b.Nodes) > 0 && !take(&b) {
				return false
			}
		}
		return true
	}
}

func (m *machine) pushNodes(cell *value.Value, nodes []storage.NodeID, next sink) bool {
	for _, node := range nodes {
		m.Poll()
		*cell = value.Node(node)
		if !next() {
			return false
		}
	}
	return true
}

func (m *machine) countScan(op *plan.Scan, next sink) stage {
	labels, batches := m.names.labels.of(op.Labels...), m.scanBatches(op)
	return m.pushCount(op.Count, next, func() (count int) {
		switch len(labels) {
		case 0:
			return m.tx.NodeCount()
		case 1:
			return m.tx.LabelCount(labels[0])
		}
		batches(func(b *batch) bool {
			count += len(b.Nodes)
			return true
		})
		return count
	})
}

// pushCount is the stage that gives one row in place of a number of them, unless that is 0.
func (m *machine) pushCount(slot sema.Slot, next sink, count func() int) stage {
	cell := m.write(slot)
	return stage{push: func() bool {
		n := count()
		*cell = value.Int(int64(n))
		return n == 0 || next()
	}}
}
