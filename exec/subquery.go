package exec

import (
	"maps"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// The expressions and operators that run a pipeline of their own for each row.

// nested compiles each subquery once. A condition may be compiled twice, which would double at each level of nesting.
func (m *machine) nested(e *sema.Expr) expr {
	if m.subqueries[e.Query] == nil {
		m.subqueries[e.Query] = m.once(e, m.subquery(e.Query))
	}
	m.readAll(e.Free)
	return m.subqueries[e.Query]
}

func (m *machine) subquery(q *sema.Subquery) expr {
	planned := m.plan.Subqueries[q]
	if q.Result != nil {
		return m.results(q)
	}
	var count int64
	weight := m.weight(planned.Weight)
	run := m.pipeline(planned.Pipeline, func() bool {
		count += weight.Int()
		return q.Wanted == sema.RowCount
	})
	return func() value.Value {
		count = 0
		run()
		if q.Wanted == sema.Existence {
			return value.Bool(count > 0)
		}
		return value.Int(count)
	}
}

// weight returns the place of the number of rows that each row stands for.
func (m *machine) weight(slot sema.Slot) *value.Value {
	if slot == sema.NoSlot {
		return new(value.Int(1))
	}
	return m.read(slot)
}

func (m *machine) results(q *sema.Subquery) expr {
	var list listBuilder
	result := m.expr(q.Result)
	run := m.pipeline(m.plan.Subqueries[q].Pipeline, func() bool {
		list.add(result())
		return q.Wanted == sema.AllResults
	})
	return func() value.Value {
		list = m.newList(0)
		run()
		made := m.finishList(q.Source, &list)
		list = (listBuilder{})
		switch {
		case q.Wanted == sema.AllResults:
			return made
		case len(made.List()) == 0:
			return value.Null
		}
		return made.List()[0]
	}
}

func (m *machine) optional(op *plan.Optional, next sink) stage {
	var found, more bool
	run := m.pipeline(op.Pipeline, func() bool {
		found, more = true, next()
		return more
	})
	cells, nulls := cells(collect(op.Slots, m.write)), make([]value.Value, len(op.Slots))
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
	branches := collect(op.Branches, func(branch plan.Pipeline) func() {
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
	each, visit := m.items(op.Slot, op.Expr, false), then(body, wantsMore).push
	return func() { each(visit) }
}
