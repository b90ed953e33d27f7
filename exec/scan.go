package exec

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

func (m *machine) scan(op *plan.Scan, next sink) stage {
	cell, batches := m.write(op.Node), m.batches(op)
	if op.Count != sema.NoSlot {
		return m.countScan(op, batches, next)
	}
	visit := func(nodes []storage.NodeID) bool { return m.pushNodes(cell, nodes, next) }
	return stage{push: func() bool { return batches(visit) }}
}

// batches compiles a scan to a function that gives visit its nodes, many at a time, until visit returns false.
func (m *machine) batches(op *plan.Scan) func(visit func([]storage.NodeID) bool) bool {
	var nodes []storage.NodeID
	labels := m.names.labels.of(op.Labels...)
	return func(visit func([]storage.NodeID) bool) bool {
		from, to := storage.NodeID(0), m.tx.NodeLimit()
		if op.Split {
			from, to = m.from, m.to
		}
		for ; from < to; from += storage.ChunkNodes {
			m.poll()
			if nodes = m.tx.AppendNodes(nodes[:0], from, min(from+storage.ChunkNodes, to), labels); !visit(nodes) {
				return false
			}
		}
		return true
	}
}

func (m *machine) pushNodes(cell *value.Value, nodes []storage.NodeID, next sink) bool {
	for _, node := range nodes {
		m.poll()
		if *cell = value.Node(node); !next() {
			return false
		}
	}
	return true
}

func (m *machine) countScan(op *plan.Scan, batches func(func([]storage.NodeID) bool) bool, next sink) stage {
	labels := m.names.labels.of(op.Labels...)
	return m.pushCount(op.Count, next, func() (count int) {
		switch len(labels) {
		case 0:
			return m.tx.NodeCount()
		case 1:
			return m.tx.LabelCount(labels[0])
		}
		batches(func(nodes []storage.NodeID) bool {
			count += len(nodes)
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
