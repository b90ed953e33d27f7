package exec

import (
	"maps"
	"math"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// The operators that neither read nor write the graph, and are too small for files of their own.

func (m *machine) project(op *sema.Project, next sink) stage {
	cells := collect(op.Bindings, func(b sema.Binding) *value.Value { return m.write(b.Slot) })
	exprs := collect(op.Bindings, func(b sema.Binding) expr { return m.expr(b.Expr) })
	held := make([]account, len(cells))
	return stage{
		push: func() bool {
			for i, compute := range exprs {
				v := compute()
				if *cells[i] = v; v.Kind() >= value.KindString {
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

func inTurn(actions []func()) func() {
	return func() {
		for _, act := range actions {
			act()
		}
	}
}

func (m *machine) unwind(op *sema.Unwind, next sink) stage {
	each := m.items(op.Slot, op.Expr, true)
	return stage{push: func() bool {
		more, _ := each(next)
		return more
	}}
}

func (m *machine) foreach(op *plan.Foreach) func() {
	body := m.pipeline(op.Body, wantsMore)
	each, visit := m.items(op.Slot, op.Expr, false), then(body, wantsMore).push
	return func() { each(visit) }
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

func (m *machine) optional(op *plan.Optional, next sink) stage {
	var found, more bool
	run := m.pipeline(op.Pipeline, func() bool {
		found, more = true, next()
		return more
	})
	cells, nulls := cells(collect(op.Slots, m.write)), make([]value.Value, len(op.Slots))
	return stage{push: func() bool {
		found = false
		if run(); found {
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
