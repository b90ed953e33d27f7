package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// query adds the steps of a query, and returns its columns and their slots.
// A leading WITH sees the variables in importable, which may be nil.
func (r *resolver) query(q *ast.Query, importable *scope) (columns []string, output []Slot) {
	if len(q.Parts) == 1 {
		return r.part(q.Parts[0], importable, true)
	}
	union := &Union{}
	for i, part := range q.Parts {
		if i > 1 && part.All != q.Parts[1].All {
			r.fail(part, "InvalidClauseComposition", "UNION and UNION ALL cannot be mixed")
		}
		union.Branches = append(union.Branches, r.inOwnScope(func() {
			names, slots := r.part(part, importable, false)
			if i == 0 {
				columns = names
				for _, name := range names {
					output = append(output, r.newSlot(name))
				}
			}
			if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(columns))) {
				r.fail(part, "DifferentColumnsInUnion", "every part of a UNION must return the same columns, here %v and %v", columns, names)
			}
			copies := &Project{}
			for j, name := range names {
				copies.Bindings = append(copies.Bindings, Binding{output[slices.Index(columns, name)], r.slotExpr(part, slots[j], value.TypeAny)})
			}
			r.add(copies)
		}))
	}
	r.add(union)
	if !q.Parts[1].All && len(output) > 0 {
		r.add(&Distinct{Slots: output})
	}
	return columns, output
}

func (r *resolver) part(part *ast.Part, importable *scope, alone bool) (columns []string, output []Slot) {
	r.scope = newScope(r.outer)
	if with, ok := part.Clauses[0].(*ast.Projection); ok && !with.Return && importable != nil {
		r.scope = newScope(importable)
	}
	if call, ok := part.Clauses[0].(*ast.Call); ok && alone && len(part.Clauses) == 1 && r.outer == nil {
		return r.call(call, true)
	}
	for i, clause := range part.Clauses {
		if p, ok := clause.(*ast.Projection); ok && p.Return {
			if i+1 < len(part.Clauses) {
				r.raise(part.Clauses[i+1], diag.New(diag.Syntax, "InvalidClauseComposition", "RETURN must be the last clause; to go on, use WITH").
					WithHint("if this is another statement, end the one before it with ;"))
			}
			r.countClause(p)
			return r.projection(p)
		}
		r.clause(clause)
	}
	if last := part.Clauses[len(part.Clauses)-1]; !r.inExpression && !r.canEnd(last) {
		r.fail(last, "InvalidClauseComposition", "a query must end with RETURN or with a clause that writes")
	}
	return nil, nil
}

// canEnd reports whether a query may end with the clause that has just been resolved.
func (r *resolver) canEnd(clause ast.Clause) bool {
	if _, isQuery := clause.(*ast.CallQuery); isQuery {
		apply, _ := r.steps[len(r.steps)-1].(*Apply)
		return len(apply.Slots) == 0
	}
	call, isCall := clause.(*ast.Call)
	return isWrite(clause) || isCall && len(call.Yields) == 0
}

func isWrite(clause ast.Clause) bool {
	switch clause.(type) {
	case *ast.Create, *ast.Merge, *ast.Set, *ast.Delete, *ast.Foreach:
		return true
	}
	return false
}

func (r *resolver) countClause(at place) {
	r.clauses++
	if r.clauses > MaxClauses {
		r.raise(at, diag.New(diag.Limit, "", "a statement can have at most %d clauses", MaxClauses).
			WithHint("pass the data as a parameter, and UNWIND it"))
	}
}

func (r *resolver) noteWrite(at place) {
	if r.inExpression {
		r.fail(at, "InvalidClauseComposition", "a subquery in an expression cannot write")
	}
	r.Writes = true
}

func (r *resolver) clause(clause ast.Clause) {
	if isWrite(clause) {
		r.noteWrite(clause)
	}
	before := len(r.steps)
	switch c := clause.(type) {
	case *ast.Match:
		r.match(c)
	case *ast.Unwind:
		list := r.expr(c.List)
		item := r.declare(c.Variable, itemType(list), value.TypeAny)
		r.noteSource(item, list)
		r.add(&Unwind{Binding{item, list}})
	case *ast.Load:
		r.load(c)
	case *ast.Projection:
		r.projection(c)
	case *ast.Call:
		r.call(c, false)
	case *ast.CallQuery:
		r.callQuery(c)
	case *ast.Create:
		r.create(c)
	case *ast.Merge:
		r.merge(c)
	case *ast.Set:
		r.add(r.set(c.Items))
	case *ast.Delete:
		r.delete(c)
	case *ast.Foreach:
		r.foreach(c)
	}
	if len(r.steps) > before {
		r.countClause(clause)
	}
}

// itemType is what unwinding e may give. Anything but a list unwinds to itself.
func itemType(e *Expr) value.Type { return e.Items | e.Type&^value.TypeList }
