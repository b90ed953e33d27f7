package sema

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// where resolves a condition that may be absent.
func (r *resolver) where(condition ast.Expr) []*Expr {
	if condition == nil {
		return nil
	}
	return conjuncts(nil, r.typed(condition, value.TypeBool))
}

func (r *resolver) filter(conditions []*Expr) {
	if len(conditions) > 0 {
		r.add(&Filter{Conditions: conditions})
	}
}

// conjuncts splits a condition at its ANDs.
func conjuncts(parts []*Expr, e *Expr) []*Expr {
	if e.Kind == Binary && e.Op == ast.And {
		return conjuncts(conjuncts(parts, e.Args[0]), e.Args[1])
	}
	if subject, items := equalityChoices(e); e.Op == ast.Or && subject != nil { // as IN, it can use an index
		e = impliedTest(subject, ast.In, listOf(e.Source, items))
	}
	return append(parts, e)
}

// equalityChoices returns the parts of a condition such as n.id = 1 OR n.id = $other, or nil.
func equalityChoices(e *Expr) (subject *Expr, items []*Expr) {
	switch e.Op {
	case ast.Equal:
		if item := e.Args[1]; e.Args[0].isPlain() && (item.Kind == Constant || item.Kind == Parameter) {
			return e.Args[0], []*Expr{item}
		}
	case ast.Or:
		subject, items = equalityChoices(e.Args[0])
		if other, more := equalityChoices(e.Args[1]); subject != nil && other != nil && same(subject, other) {
			return subject, append(items, more...)
		}
	default:
	}
	return nil, nil
}

func listOf(at place, items []*Expr) *Expr {
	source := &ast.List{Offset: ast.Offset(at.Pos())}
	for _, item := range items {
		source.Items = append(source.Items, item.Source)
	}
	return finish(Expr{Kind: List, Source: source, Args: items, Type: value.TypeList})
}

// Not returns the negation of a condition.
func Not(e *Expr) *Expr {
	source := &ast.Unary{Offset: ast.Offset(e.Source.Pos()), Op: ast.Not, Operand: e.Source}
	return finish(Expr{Kind: Unary, Source: source, Op: ast.Not, Args: []*Expr{e}, Type: value.TypeBool})
}

// impliedTest makes a boolean operation that the statement implies.
func impliedTest(left *Expr, op ast.Op, right *Expr) *Expr {
	source := &ast.Binary{Offset: ast.Offset(left.Source.Pos()), Op: op, Left: left.Source, Right: right.Source}
	return finish(Expr{Kind: Binary, Source: source, Op: op, Args: []*Expr{left, right}, Type: value.TypeBool})
}
