package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Comparison is a test of a stored property against some other value.
type Comparison struct {
	Property, Other *Expr
	InList          bool // the property is compared with the items of Other
}

// mostComparisons bounds those that a statement records, since each is looked at in every run.
const mostComparisons = 64

var comparing = []ast.Op{ast.Equal, ast.NotEqual, ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual, ast.In}

// noteComparison records a binary operation, if it compares a stored property with something else.
func (r *resolver) noteComparison(left *Expr, op ast.Op, right *Expr) {
	if !left.isStored() && op != ast.In {
		left, right = right, left
	}
	if !slices.Contains(comparing, op) || !left.isStored() || right.isStored() || len(r.Comparisons) == mostComparisons {
		return
	}
	if right.Kind != Constant && right.Kind != Parameter {
		right.Comparisons = append(right.Comparisons, len(r.Comparisons))
	}
	r.Comparisons = append(r.Comparisons, Comparison{Property: left, Other: right, InList: op == ast.In})
}

// isStored reports whether e is a property of what is known to be a node, or known to be a relationship.
func (e *Expr) isStored() bool {
	return e.Kind == Property && (e.Args[0].Type == value.TypeNode || e.Args[0].Type == value.TypeRel)
}

// impliedComparison is impliedTest for a comparison that the statement spells in another way.
func (r *resolver) impliedComparison(left *Expr, op ast.Op, right *Expr) *Expr {
	r.noteComparison(left, op, right)
	return impliedTest(left, op, right)
}
