package machine

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// project computes slots, and charges for the large values among them.
func (m *machine) project(op *sema.Project, next sink) stage {
	cells := mapEach(op.Bindings, func(b sema.Binding) *value.Value { return m.write(b.Slot) })
	exprs := mapEach(op.Bindings, func(b sema.Binding) expr { return m.expr(b.Expr) })
	held := make([]charged.Account, len(cells))
	return stage{
		push: func() bool {
			for i, compute := range exprs {
				v := compute()
				*cells[i] = v
				if v.Kind().HasContents() {
					m.budget.Hold(&held[i], v)
				}
			}
			return next()
		},
		flush: func() {
			for i := range held {
				held[i].Release()
				held[i] = charged.Account{} // an idle machine must not keep its last run alive
			}
		},
	}
}

// bindings compiles the filling of slots.
func (m *machine) bindings(bindings []sema.Binding) func() {
	fills := mapEach(bindings, func(b sema.Binding) func() {
		cell, compute := m.write(b.Slot), m.expr(b.Expr)
		return func() { *cell = compute() }
	})
	return inSequence(fills)
}

func (m *machine) unwind(op *sema.Unwind, next sink) stage {
	each := m.listLoop(op.Slot, op.Expr, true)
	return stage{push: func() bool {
		more, _ := each(next)
		return more
	}}
}
