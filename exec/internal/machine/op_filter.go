package machine

import (
	"github.com/cgdb/cgdb/query/sema"
)

func (m *machine) filter(op *sema.Filter, next stage) stage {
	holds := m.allOf(op.Conditions)
	push := func() bool { return !holds() || next.push() }
	return stage{push: push, batched: func(l layout) batchSink { return m.batchFilter(op.Conditions, l, push, next) }}
}
