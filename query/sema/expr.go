package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Kind is the form of an [Expr].
type Kind uint8

// The forms, each with the fields that it uses.
const (
	Constant      Kind = iota // Value
	Parameter                 // Index
	Variable                  // Slot
	List                      // Args
	Map                       // Names and Args
	MapProjection             // Args: the subject, a Map; AllKeys
	Property                  // Args[0].Name
	Slice                     // Args: the list, from, to
	HasLabels                 // Args[0]:Names
	Unary                     // Op, Args
	Binary                    // Op, Args
	Chain                     // Names[i] compares Args[i] with Args[i+1]
	Function                  // Name, Args
	Aggregate                 // Name, Args (none for count(*)); Distinct
	Case                      // Args: the subject if HasSubject, then each WHEN and THEN, then ELSE
	Comprehension             // Locals: the item; Args: the list, the condition, the result
	Quantifier                // Name, an ast.Quantity; Locals: the item; Args: the list, the condition
	Reduce                    // Locals: the item, the accumulator; Args: the list, the initial value, the step
	Nested                    // Query
	Path                      // Args: the first node, then each relationship or list of them
	PathItems                 // of the path Args[0], the node or relationship at Index in each whole run of Stride
	Present                   // whether Args[0] is not null; it is an error unless it is of Args[0].Type
	Reconciled                // Args[0], made to agree with what is stored for the statement's LoadedKeys[Index]
)

// Expr is a resolved expression.
type Expr struct {
	Kind   Kind
	Source ast.Expr // for messages and plans
	Args   []*Expr

	Value  value.Value
	Index  int
	Stride int
	Slot   Slot
	Locals []Slot
	Op     ast.Op
	Name   string
	Names  []string
	Query  *Subquery

	// Comparisons holds the positions, in the statement's, of those in which this is the computed Other.
	Comparisons []int

	AllKeys, Distinct, HasSubject bool
	// ReadsElement marks a function that reads the labels or properties of its first argument.
	ReadsElement bool

	Type  value.Type // what it may give
	Items value.Type // what its items may be, if it gives a list
	Free  []Slot     // the slots that it reads and does not bind, in order
	// These hold if they hold of any part.
	Volatile, HasAggregate, HasSubquery, hasParameter bool
}

// Wanted is what an expression makes of its subquery's rows.
type Wanted uint8

// The choices.
const (
	Existence Wanted = iota
	RowCount
	AllResults
	FirstResult
)

// Subquery is a pattern or a query inside an expression.
type Subquery struct {
	Source ast.Expr
	Steps  []Step
	Wanted Wanted
	Result *Expr // for AllResults and FirstResult
	// Repeatable is set if the same graph and variables always give the same rows.
	Repeatable bool
}

func (e *Expr) String() string { return ast.Format(e.Source) }

// Reads reports whether e depends on any of the slots.
func (e *Expr) Reads(slots ...Slot) bool {
	return slices.ContainsFunc(e.Free, func(slot Slot) bool { return slices.Contains(slots, slot) })
}

// Is reports whether e is just the variable in slot.
func (e *Expr) Is(slot Slot) bool { return e.Kind == Variable && e.Slot == slot }

// finish fills in what follows from the arguments.
func finish(e Expr) *Expr {
	e.Free = nil
	e.HasAggregate = e.Kind == Aggregate
	for _, arg := range e.Args {
		e.Free = append(e.Free, arg.Free...)
		e.Volatile = e.Volatile || arg.Volatile
		e.HasAggregate = e.HasAggregate || arg.HasAggregate
		e.HasSubquery = e.HasSubquery || arg.HasSubquery
		e.hasParameter = e.hasParameter || arg.hasParameter
	}
	slices.Sort(e.Free)
	e.Free = slices.DeleteFunc(slices.Compact(e.Free), func(slot Slot) bool { return slices.Contains(e.Locals, slot) })
	if e.Type == 0 {
		e.Type = value.TypeAny
	}
	if e.Items == 0 {
		e.Items = value.TypeAny
	}
	return &e
}

func constant(at place, v value.Value) *Expr {
	e := Expr{Kind: Constant, Source: &ast.Literal{Offset: ast.Offset(at.Pos()), Value: v}, Value: v}
	if !v.IsNull() {
		e.Type = v.Kind().Type()
	}
	return finish(e)
}

// same reports whether two expressions compute the same thing from the same slots.
func same(a, b *Expr) bool {
	if a.Kind != b.Kind || !slices.Equal(a.Free, b.Free) {
		return false
	}
	if a.Kind == Nested || len(a.Locals) > 0 { // each has slots of its own
		return ast.Same(a.Source, b.Source)
	}
	return a.Index == b.Index && a.Op == b.Op && a.Name == b.Name && slices.Equal(a.Names, b.Names) &&
		a.AllKeys == b.AllKeys && a.Distinct == b.Distinct && a.HasSubject == b.HasSubject &&
		value.Identical(a.Value, b.Value) && slices.EqualFunc(a.Args, b.Args, same)
}

// rewrite returns e with each outermost part that replace has a substitute for replaced.
func rewrite(e *Expr, replace func(*Expr) *Expr) *Expr {
	if substitute := replace(e); substitute != nil {
		return substitute
	}
	if len(e.Args) == 0 {
		return e
	}
	changed := *e
	changed.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		changed.Args[i] = rewrite(arg, replace)
	}
	return finish(changed)
}

// isPlain reports whether e is a variable or a chain of properties of one.
func (e *Expr) isPlain() bool { return e.Kind == Variable || e.Kind == Property && e.Args[0].isPlain() }
