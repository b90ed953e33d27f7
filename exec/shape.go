package exec

import (
	"math"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// The operators that shape rows, and neither read nor write the graph.

func (m *machine) project(op *sema.Project, next sink) stage {
	cells := collect(op.Bindings, func(b sema.Binding) *value.Value { return m.write(b.Slot) })
	exprs := collect(op.Bindings, func(b sema.Binding) expr { return m.expr(b.Expr) })
	held := make([]account, len(cells))
	return stage{
		push: func() bool {
			for i, compute := range exprs {
				v := compute()
				*cells[i] = v
				if v.Kind().HasContents() {
					m.hold(&held[i], v)
				}
			}
			return next()
		},
		flush: func() {
			for i := range held {
				held[i].release()
				held[i].run = nil
			}
		},
	}
}

// bindings compiles the filling of slots.
func (m *machine) bindings(bindings []sema.Binding) func() {
	fills := collect(bindings, func(b sema.Binding) func() {
		cell, compute := m.write(b.Slot), m.expr(b.Expr)
		return func() { *cell = compute() }
	})
	return inTurn(fills)
}

func (m *machine) unwind(op *sema.Unwind, next sink) stage {
	each := m.items(op.Slot, op.Expr, true)
	return stage{push: func() bool {
		more, _ := each(next)
		return more
	}}
}

func (m *machine) distinct(op *sema.Distinct, next sink) stage {
	var seen keyTable
	cells, key := m.readAll(op.Slots), make([]value.Value, len(op.Slots))
	return stage{
		open: func() { seen = m.newKeyTable(len(cells)) },
		push: func() bool {
			_, fresh := seen.add(cells.save(key[:0]))
			return !fresh || next()
		},
		flush: seen.free,
	}
}

// bounds compiles a page to the positions of its first row and of the row after its last.
func (m *machine) bounds(page *sema.Page) func() (from, to int64) {
	count := func(e *sema.Expr, absent int64) func() int64 {
		if e == nil {
			return func() int64 { return absent }
		}
		compute := m.expr(e)
		return func() int64 {
			v := compute()
			if err := sema.CheckRowCount(v); err != nil {
				m.fail(e.Source, err)
			}
			return v.Int()
		}
	}
	skip, limit := count(page.Skip, 0), count(page.Limit, math.MaxInt64)
	return func() (from, to int64) {
		from = skip()
		return from, from + min(limit(), math.MaxInt64-from)
	}
}

func (m *machine) page(op *sema.Page, next sink) stage {
	var seen, from, to int64
	bounds := m.bounds(op)
	return stage{
		open: func() {
			seen = 0
			from, to = bounds()
		},
		push: func() bool {
			seen++
			return seen <= to && (seen <= from || next()) && seen < to
		},
	}
}

func (m *machine) barrier(next sink) stage {
	var held rows
	cells := m.liveCells()
	row := make([]value.Value, len(cells))
	return stage{
		open: func() { held = m.newRows(len(cells)) },
		push: func() bool {
			held.add(cells.save(row[:0]))
			return true
		},
		flush: func() {
			m.replay(&held, cells, next)
			held.free()
		},
	}
}
