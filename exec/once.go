package exec

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// once makes what computes a costly expression do so for the first row only, if all rows would get the same.
func (m *machine) once(e *sema.Expr, compute expr) expr {
	if len(e.Free) > 0 || e.Kind == sema.Constant || e.Kind == sema.Parameter || m.varies(e) || m.program.settings.NoRewrites {
		return compute
	}
	var v value.Value
	var known bool
	m.resets = append(m.resets, func() { v, known = value.Null, false })
	return func() value.Value {
		if !known {
			v, known = compute(), true
			m.hold(&account{}, v)
		}
		return v
	}
}

// varies reports whether e may change during a run although its slots do not.
func (m *machine) varies(e *sema.Expr) bool {
	writes := m.program.statement.Writes
	switch e.Kind {
	case sema.Nested:
		return writes || !e.Query.Repeatable
	case sema.Property, sema.HasLabels, sema.MapProjection: // a parameter may hold a node
		if writes {
			return true
		}
	case sema.Function:
		if f, _ := function.Lookup(e.Name); f.Volatile || f.UsesEnv && writes {
			return true
		}
	default:
	}
	return e.Op == ast.Index && writes || slices.ContainsFunc(e.Args, m.varies)
}
