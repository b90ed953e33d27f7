package plan

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// pushDown moves conditions back into the MATCH that binds their variables, and joins neighbouring MATCH clauses,
// so that the search sees as much as it can at once. It copies the steps that it changes.
func pushDown(steps []sema.Step) (out []sema.Step) {
	sink := func(conditions []*sema.Expr) []*sema.Expr {
		return slices.DeleteFunc(slices.Clone(conditions), func(e *sema.Expr) bool { return safeToHoist(e) && moveBack(out, e) })
	}
	for _, step := range steps {
		switch s := step.(type) {
		case *sema.Filter:
			if left := sink(s.Conditions); len(left) > 0 {
				out = append(out, &sema.Filter{Conditions: left})
			}
		case *sema.Match:
			own := *s
			if len(out) == 0 || !mergeMatches(out[len(out)-1], &own) {
				out = append(out, &own)
			}
		default:
			out = append(out, step)
		}
	}
	return out
}

// moveBack adds a condition to the last of steps that binds a slot that it reads, if that is a MATCH within reach.
func moveBack(steps []sema.Step, condition *sema.Expr) bool {
	for _, step := range slices.Backward(steps) {
		switch s := step.(type) {
		case *sema.Match:
			if condition.Reads(s.New...) {
				if s.Optional || hasShortest(s) {
					return false
				}
				s.Where = append(slices.Clip(s.Where), condition)
				return true
			}
		case *sema.Project:
			if slices.ContainsFunc(s.Bindings, func(b sema.Binding) bool { return condition.Reads(b.Slot) }) {
				return false
			}
		case *sema.Unwind:
			if condition.Reads(s.Slot) {
				return false
			}
		case *sema.Filter, *sema.Sort, *sema.Distinct:
		default:
			return false
		}
	}
	return false
}

// mergeMatches adds next to the step before it, if both are plain MATCH clauses.
func mergeMatches(before sema.Step, next *sema.Match) bool {
	m, ok := before.(*sema.Match)
	if !ok || !joinable(m) || !joinable(next) || len(m.Nodes)+len(m.Rels)+len(next.Nodes)+len(next.Rels) > sema.MaxPatternElements {
		return false
	}
	given := slices.DeleteFunc(slices.Clone(next.Given), func(e *sema.Expr) bool { return e.Kind == sema.Present && e.Reads(m.New...) })
	m.Where = slices.Concat(m.Where, given, next.Where)
	m.Nodes = slices.Concat(m.Nodes, slices.DeleteFunc(slices.Clone(next.Nodes), func(n sema.Slot) bool { return slices.Contains(m.Nodes, n) }))
	m.Rels, m.Paths, m.New = slices.Concat(m.Rels, next.Rels), slices.Concat(m.Paths, next.Paths), slices.Concat(m.New, next.New)
	return true
}

func joinable(m *sema.Match) bool {
	return !m.Optional && !hasShortest(m) && !slices.ContainsFunc(slices.Concat(m.Given, m.Where), isVolatile)
}

func isVolatile(e *sema.Expr) bool { return e.Volatile }

func hasShortest(m *sema.Match) bool {
	return len(m.Outer) > 0 || slices.ContainsFunc(m.Rels, func(r *sema.Rel) bool { return r.Shortest.Selects() })
}

// safeToHoist reports whether e is cheap, and so plain that no earlier condition can be there to guard it.
func safeToHoist(e *sema.Expr) bool {
	if e.Type&^value.TypeTemporal == 0 && isSpeltOut(e) { // these have no literals
		return true
	}
	switch e.Kind {
	case sema.Constant, sema.Parameter, sema.Variable, sema.List, sema.Property, sema.HasLabels, sema.Present, sema.Chain, sema.Unary:
	case sema.Function:
		if e.Name != "id" && e.Name != "type" {
			return false
		}
	case sema.Binary:
		if slices.Contains([]ast.Op{ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Modulo, ast.Power, ast.Index, ast.Matches}, e.Op) {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *sema.Expr) bool { return !safeToHoist(arg) })
}

// isSpeltOut reports whether e is made from constants alone, as date('2024-03-31') is.
func isSpeltOut(e *sema.Expr) bool {
	if len(e.Free) > 0 || e.HasSubquery || e.Kind == sema.Parameter {
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *sema.Expr) bool { return !isSpeltOut(arg) })
}
