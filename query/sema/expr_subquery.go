package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// scoped resolves the expressions that declare variables of their own.
func (r *resolver) scoped(source ast.Expr) *Expr {
	switch s := source.(type) {
	case *ast.Comprehension:
		return r.loop(Expr{Kind: Comprehension, Source: s, Type: value.TypeList}, s.Variable, s.List, func(e *Expr) {
			var result ast.Expr = s.Variable
			if s.Result != nil {
				result = s.Result
			}
			e.Args = append(e.Args, r.optional(s.Where, value.TypeBool, s, value.Bool(true)), r.expr(result))
			e.Items = e.Args[2].Type
		})
	case *ast.Quantifier:
		return r.loop(Expr{Kind: Quantifier, Source: s, Name: string(s.Quantity), Type: value.TypeBool}, s.Variable, s.List, func(e *Expr) {
			e.Args = append(e.Args, r.optional(s.Where, value.TypeBool, s, value.Bool(true)))
		})
	case *ast.Reduce:
		initial := r.expr(s.Initial)
		return r.loop(Expr{Kind: Reduce, Source: s}, s.Variable, s.List, func(e *Expr) {
			e.Locals = append(e.Locals, r.shadow(s.Accumulator, value.TypeAny, value.TypeAny))
			e.Args = append(e.Args, initial, r.expr(s.Step))
		})
	case *ast.PatternExpr:
		return r.shortestPaths(s)
	case *ast.PatternComprehension:
		return r.subquery(s, AllResults, value.TypeList, func(q *Subquery) {
			r.match(&ast.Match{Offset: s.Offset, Patterns: []*ast.Pattern{s.Pattern}, Where: s.Where})
			q.Result = r.expr(s.Result)
		})
	case *ast.Subquery:
		if s.Collect {
			return r.collected(s)
		}
		if s.Count {
			return r.subquery(s, RowCount, value.TypeInt, func(*Subquery) { r.query(s.Query, nil) })
		}
		return r.subquery(s, Existence, value.TypeBool, func(*Subquery) { r.query(s.Query, nil) })
	}
	panic("sema: unknown expression")
}

// loop resolves an expression that visits a list. body adds the parts in which the item is in scope.
func (r *resolver) loop(e Expr, item *ast.Variable, list ast.Expr, body func(*Expr)) *Expr {
	e.Args = []*Expr{r.typed(list, value.TypeList)}
	defer r.withAggregation(aggregatesRefused)()
	r.inOwnScope(func() {
		e.Locals = []Slot{r.shadow(item, e.Args[0].Items, value.TypeAny)}
		r.noteSource(e.Locals[0], e.Args[0])
		body(&e)
	})
	return finish(e)
}

func (r *resolver) subquery(source ast.Expr, wanted Wanted, typ value.Type, body func(*Subquery)) *Expr {
	defer r.withAggregation(aggregatesRefused)()
	q := &Subquery{Source: source, Wanted: wanted}
	outer, firstSlot, firstUse := r.outer, r.nextSlot(), len(r.uses)
	inExpression, volatiles, procedures := r.inExpression, r.volatiles, r.procedures
	r.outer, r.inExpression = r.scope, true
	q.Steps = r.inOwnScope(func() { body(q) })
	r.outer, r.inExpression = outer, inExpression
	volatile := r.volatiles > volatiles
	q.Repeatable = !volatile && r.procedures == procedures
	r.Subqueries = append(r.Subqueries, q)

	free := slices.DeleteFunc(slices.Clone(r.uses[firstUse:]), func(slot Slot) bool { return slot >= firstSlot })
	slices.Sort(free)
	e := finish(Expr{Kind: Nested, Source: source, Query: q, Type: typ, Volatile: volatile, HasSubquery: true})
	e.Free = slices.Compact(free)
	return e
}

func (r *resolver) collected(s *ast.Subquery) *Expr {
	return r.subquery(s, AllResults, value.TypeList, func(q *Subquery) {
		_, output := r.query(s.Query, nil)
		if len(output) != 1 {
			r.fail(s, "InvalidClauseComposition", "COLLECT { } must end with a RETURN of one column")
		}
		q.Result = r.slotExpr(s, output[0], value.TypeAny)
	})
}

// patternPredicate resolves a bare pattern as a condition. It may not declare variables.
func (r *resolver) patternPredicate(s *ast.PatternExpr) *Expr {
	for i, node := range s.Pattern.Nodes {
		if node.Variable != nil {
			r.variable(node.Variable)
		}
		if i < len(s.Pattern.Rels) && s.Pattern.Rels[i].Variable != nil {
			r.variable(s.Pattern.Rels[i].Variable)
		}
	}
	return r.subquery(s, Existence, value.TypeBool, func(*Subquery) {
		r.match(&ast.Match{Offset: s.Offset, Patterns: []*ast.Pattern{s.Pattern}})
	})
}

// shortestPaths resolves a pattern that stands for a value.
func (r *resolver) shortestPaths(s *ast.PatternExpr) *Expr {
	wanted, typ := FirstResult, value.TypePath
	if !s.Pattern.Shortest.Function {
		r.raise(s, diag.New(diag.Syntax, "UnexpectedSyntax", "a pattern can only be a condition here, not a value").
			WithHint("use EXISTS { pattern }, COUNT { pattern } or [pattern | value]"))
	}
	if s.Pattern.Shortest.Groups {
		wanted, typ = AllResults, value.TypeList
	}
	return r.subquery(s, wanted, typ, func(q *Subquery) {
		named := *s.Pattern
		named.Variables = []*ast.Variable{{Offset: s.Offset}} // no statement can spell the empty name
		r.match(&ast.Match{Offset: s.Offset, Patterns: []*ast.Pattern{&named}})
		q.Result = r.variable(named.Variables[0])
	})
}
