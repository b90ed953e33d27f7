package machine

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// subqueryExpr compiles each subquery once. A condition may be compiled twice, which would double at each level of nesting.
func (m *machine) subqueryExpr(e *sema.Expr) expr {
	if m.subqueries[e.Query] == nil {
		m.subqueries[e.Query] = m.oncePerRun(e, m.subquery(e.Query))
	}
	m.readAll(e.Free)
	return m.subqueries[e.Query]
}

func (m *machine) subquery(q *sema.Subquery) expr {
	planned := m.executable.Plan.Subqueries[q]
	if q.Result != nil {
		return m.subqueryResults(q)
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

func (m *machine) subqueryResults(q *sema.Subquery) expr {
	var list charged.ListBuilder
	result := m.expr(q.Result)
	run := m.pipeline(m.executable.Plan.Subqueries[q].Pipeline, func() bool {
		list.Add(result())
		return q.Wanted == sema.AllResults
	})
	return func() value.Value {
		list = m.budget.NewList(0)
		run()
		made := m.finishList(q.Source, &list)
		list = charged.ListBuilder{}
		switch {
		case q.Wanted == sema.AllResults:
			return made
		case len(made.List()) == 0:
			return value.Null
		}
		return made.List()[0]
	}
}
