package sema

import (
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Comparison is a test of a stored property, or of a computed time, against some other value.
type Comparison struct {
	Property, Other *Expr
	Op              ast.Op
	InList          bool // the property is compared with the items of Other
	Unnamed         bool // it is a property of a pattern's element that has no variable
}

// mostComparisons bounds those that a statement records, since each is looked at in every run.
const mostComparisons = 64

var (
	ordering  = []ast.Op{ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual}
	searching = []ast.Op{ast.StartsWith, ast.EndsWith, ast.Contains}
	comparing = slices.Concat(ordering, searching, []ast.Op{ast.Equal, ast.NotEqual, ast.In})
)

// Orders reports whether the test asks which value is the greater.
func (c Comparison) Orders() bool { return slices.Contains(ordering, c.Op) }

// Searches reports whether the test looks for one string in another.
func (c Comparison) Searches() bool { return slices.Contains(searching, c.Op) }

// noteComparison records a binary operation, if it compares a stored property or a computed time with something else.
func (r *resolver) noteComparison(left *Expr, op ast.Op, right *Expr) {
	if !slices.Contains(comparing, op) || right.Kind == Reconciled || len(r.Comparisons) == mostComparisons {
		return
	}
	symmetric := op != ast.In && !slices.Contains(searching, op)
	if symmetric && !r.origin(left).isStored() && (r.origin(right).isStored() || left.TimeKind() == value.KindNull) {
		left, right = right, left
	}
	if r.origin(left).isStored() {
		left = r.origin(left)
	}
	if !left.isStored() && left.TimeKind() == value.KindNull || right.isStored() {
		return
	}
	if right.Kind != Constant && right.Kind != Parameter {
		right.Comparisons = append(right.Comparisons, len(r.Comparisons))
	}
	r.Comparisons = append(r.Comparisons, Comparison{Property: left, Other: right, Op: op, InList: op == ast.In, Unnamed: r.isOfUnnamed(left)})
}

func (r *resolver) isOfUnnamed(e *Expr) bool {
	return e.isStored() && e.Args[0].Kind == Variable && r.Slots[e.Args[0].Slot].Name == madeUpName(e.Args[0].Slot)
}

// TimeKind returns the one kind of time that e can give, or null if it can give anything else.
func (e *Expr) TimeKind() value.Kind {
	if e.Type&value.TypeTemporal == 0 || bits.OnesCount32(uint32(e.Type)) != 1 {
		return value.KindNull
	}
	kind := value.KindNull
	for kind.Type() != e.Type {
		kind++
	}
	return kind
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
