package machine

import (
	"maps"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// The operators that run a pipeline of their own for each row.

func (m *machine) optional(op *plan.Optional, next sink) stage {
	var found, more bool
	run := m.pipeline(op.Pipeline, func() bool {
		found, more = true, next()
		return more
	})
	cells, nulls := cells(mapEach(op.Slots, m.write)), make([]value.Value, len(op.Slots))
	return stage{push: func() bool {
		found = false
		run()
		if found {
			return more
		}
		cells.restore(nulls)
		return next()
	}}
}

func (m *machine) apply(op *plan.Apply, next sink) stage {
	if len(op.Slots) == 0 {
		return then(m.pipeline(op.Pipeline, wantsMore), next)
	}
	if op.Optional {
		return m.optional(&plan.Optional{Pipeline: op.Pipeline, Slots: op.Slots}, next)
	}
	// A UNION of one branch gives that branch's rows for each row, and stops only when next does.
	return m.union(&plan.Union{Branches: []plan.Pipeline{op.Pipeline}}, next)
}

func (m *machine) union(op *plan.Union, next sink) stage {
	var more bool
	pass := func() bool {
		more = more && next()
		return more
	}
	after, before := m.live, map[sema.Slot]bool{}
	branches := mapEach(op.Branches, func(branch plan.Pipeline) func() {
		m.live = maps.Clone(after)
		run := m.pipeline(branch, pass)
		maps.Copy(before, m.live)
		return run
	})
	m.live = before
	return stage{push: func() bool {
		more = true
		for i := 0; i < len(branches) && more; i++ {
			branches[i]()
		}
		return more
	}}
}

func (m *machine) foreach(op *plan.Foreach) func() {
	body := m.pipeline(op.Body, wantsMore)
	each, visit := m.listLoop(op.Slot, op.Expr, false), then(body, wantsMore).push
	return func() { each(visit) }
}
