package machine

import (
	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// loop puts each item of a list in a slot and calls visit, until that returns false.
// It reports whether visit wants more, and whether the list was null.
type loop = func(visit sink) (more, null bool)

// listLoop compiles a loop over a list, after its body has been compiled. With lenient, any other value is a list of one.
func (m *machine) listLoop(slot sema.Slot, list *sema.Expr, lenient bool) loop {
	cell := m.write(slot)
	if list.Kind == sema.Function && list.Name == "range" {
		return m.rangeLoop(cell, list)
	}
	compute := m.expr(list)
	return func(visit sink) (more, null bool) {
		v := compute()
		if v.Kind() != value.KindList && !v.IsNull() {
			if !lenient {
				m.failType(list.Source, value.TypeList, v)
			}
			*cell = v
			return visit(), false
		}
		var held charged.Account
		if list.Kind != sema.Variable && list.Kind != sema.Parameter {
			m.budget.Hold(&held, v)
		}
		more = true
		for items := v.List(); len(items) > 0 && more; items = items[1:] {
			m.Poll()
			*cell = items[0]
			more = visit()
		}
		held.Release()
		return more, v.IsNull()
	}
}

// rangeLoop is a loop over range() that never makes the list.
func (m *machine) rangeLoop(cell *value.Value, call *sema.Expr) loop {
	exprs, args := m.exprs(call.Args), make([]value.Value, len(call.Args))
	return func(visit sink) (more, null bool) {
		next, step, count, err := function.Range(evaluate(args, exprs))
		m.mustAt(call.Source, err)
		for _, arg := range args {
			null = null || arg.IsNull()
		}
		for more = true; count > 0 && more; count, next = count-1, next+step {
			m.Poll()
			*cell = value.Int(next)
			more = visit()
		}
		return more, null
	}
}

func (m *machine) comprehension(e *sema.Expr) expr {
	var list charged.ListBuilder
	keep, result := m.predicate(e.Args[1]), m.expr(e.Args[2])
	each := m.listLoop(e.Locals[0], e.Args[0], false)
	visit := func() bool {
		if keep() {
			list.Add(result())
		}
		return true
	}
	return func() value.Value {
		list = m.budget.NewList(0)
		_, null := each(visit)
		made := m.finishList(e.Source, &list)
		list = (charged.ListBuilder{})
		if null {
			return value.Null
		}
		return made
	}
}

func (m *machine) quantifier(e *sema.Expr) expr {
	// Each quantity is settled by some number of items for which the condition has one value.
	sought, enough, settled := true, 1, false
	switch ast.Quantity(e.Name) {
	case ast.All:
		sought = false
	case ast.Any:
		settled = true
	case ast.Single:
		enough = 2
	case ast.None:
	}
	var found int
	var unknown bool
	condition := m.truth(e.Args[1])
	each := m.listLoop(e.Locals[0], e.Args[0], false)
	visit := func() bool {
		if v := condition(); v.IsNull() {
			unknown = true
		} else if v.Bool() == sought {
			found++
		}
		return found < enough
	}
	return func() value.Value {
		found, unknown = 0, false
		switch _, null := each(visit); {
		case found == enough:
			return value.Bool(settled)
		case null || unknown:
			return value.Null
		}
		return value.Bool(!settled && found == enough-1)
	}
}

func (m *machine) reduce(e *sema.Expr) expr {
	step := m.expr(e.Args[2])
	total := m.write(e.Locals[1])
	initial, each := m.expr(e.Args[1]), m.listLoop(e.Locals[0], e.Args[0], false)
	visit := func() bool {
		*total = step()
		return true
	}
	return func() value.Value {
		*total = initial()
		if _, null := each(visit); null {
			return value.Null
		}
		return *total
	}
}
