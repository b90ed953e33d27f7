package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// oncePerRun makes what computes a costly expression do so for the first row only, if all rows would get the same.
func (m *machine) oncePerRun(e *sema.Expr, compute expr) expr {
	if len(e.Free) > 0 || e.Kind == sema.Constant || e.Kind == sema.Parameter || m.varies(e) || m.executable.Settings.NoRewrites {
		return compute
	}
	var v value.Value
	var known bool
	m.resets = append(m.resets, func() { v, known = value.Null, false })
	return func() value.Value {
		if !known {
			v, known = compute(), true
			m.budget.Hold(&charged.Account{}, v)
		}
		return v
	}
}

// onceIfTemporal is oncePerRun for what gives a date, a time or a duration. Those have no literals, so a statement
// spells its constants as calls, such as datetime() - duration('P30D').
func (m *machine) onceIfTemporal(e *sema.Expr, compute expr) expr {
	if e.Type&^value.TypeTemporal != 0 {
		return compute
	}
	return m.oncePerRun(e, compute)
}

// varies reports whether e may change during a run although its slots do not.
func (m *machine) varies(e *sema.Expr) bool {
	var reads sema.Footprint
	reads.AddReads(e)
	return m.executable.Statement.Writes && !reads.Empty() || !repeatable(e)
}

// repeatable reports whether e gives the same for the same graph and slots.
func repeatable(e *sema.Expr) bool {
	if e.Volatile || e.Kind == sema.Nested && !e.Query.Repeatable {
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *sema.Expr) bool { return !repeatable(arg) })
}
