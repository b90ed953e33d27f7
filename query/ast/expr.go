package ast

import "github.com/cgdb/cgdb/internal/value"

// Expr is an expression. An absent part of one is nil. Brackets that only group leave no node.
type Expr interface {
	Pos() int
	expr()
}

// Literal is null, a boolean, a number or a string. A minus sign before a number is part of it.
type Literal struct {
	Offset
	Value value.Value
}

// Parameter is $Name.
type Parameter struct {
	Offset
	Name string
}

// Variable is a use or a declaration of a name.
type Variable struct {
	Offset
	Name string
}

// List is [Items].
type List struct {
	Offset
	Items []Expr
}

// Map is {Entries}.
type Map struct {
	Offset
	Entries []*Entry
}

// Entry is Key: Value.
type Entry struct {
	Key   string
	Value Expr
}

// MapProjection is Subject{.*, .key, variable, key: value}. The parser spells .key and variable out as entries.
type MapProjection struct {
	Offset
	Subject Expr
	All     bool // has .*, whose keys the entries override
	Entries []*Entry
}

// Property is Subject.Key.
type Property struct {
	Offset
	Subject Expr
	Key     string
}

// Slice is Subject[From..To]; either bound may be absent.
type Slice struct {
	Offset
	Subject, From, To Expr
}

// HasLabels is Subject:Labels.
type HasLabels struct {
	Offset
	Subject Expr
	Labels  []string
}

// Unary applies Not, Negate, Plus, IsNull or IsNotNull.
type Unary struct {
	Offset
	Op      Op
	Operand Expr
}

// Binary applies any other operator, Left[Right] included.
type Binary struct {
	Offset
	Op          Op
	Left, Right Expr
}

// Chain is two or more comparisons in a row, such as a < b <= c, which all must hold.
// Ops[i] compares Operands[i] with Operands[i+1].
type Chain struct {
	Offset
	Operands []Expr
	Ops      []Op
}

// Function is a call of a scalar function or an aggregate.
type Function struct {
	Offset
	Name     string // as typed, with its dots
	Distinct bool
	Star     bool // count(*), which has no Args
	Args     []Expr
}

// Case is CASE. With a Subject each When is compared with it; without, each is a condition.
type Case struct {
	Offset
	Subject  Expr
	Branches []*Branch
	Else     Expr
}

// Branch is WHEN ... THEN ....
type Branch struct{ When, Then Expr }

// Comprehension is [Variable IN List WHERE Where | Result]; Where and Result may be absent.
type Comprehension struct {
	Offset
	Variable            *Variable
	List, Where, Result Expr
}

// Quantity is how many items a [Quantifier] needs.
type Quantity string

// The quantities.
const (
	All    Quantity = "all"
	Any    Quantity = "any"
	None   Quantity = "none"
	Single Quantity = "single"
)

// Quantifier is all(Variable IN List WHERE Where) and its like.
type Quantifier struct {
	Offset
	Quantity    Quantity
	Variable    *Variable
	List, Where Expr
}

// Reduce is reduce(Accumulator = Initial, Variable IN List | Step).
type Reduce struct {
	Offset
	Accumulator, Variable *Variable
	Initial, List, Step   Expr
}

// PatternExpr is a pattern where an expression belongs: a predicate or, if the pattern asks for shortest paths, the
// path or the list of paths. exists(pattern) is parsed as the bare pattern inside a [Subquery].
type PatternExpr struct {
	Offset
	Pattern *Pattern
}

// PatternComprehension is [Pattern WHERE Where | Result]; Where may be absent.
type PatternComprehension struct {
	Offset
	Pattern       *Pattern
	Where, Result Expr
}

// Subquery is EXISTS { }, COUNT { } or COLLECT { }. The short form, with patterns only, is parsed as one MATCH clause.
type Subquery struct {
	Offset
	Count, Collect bool
	Query          *Query
}

func (*Literal) expr()              {}
func (*Parameter) expr()            {}
func (*Variable) expr()             {}
func (*List) expr()                 {}
func (*Map) expr()                  {}
func (*MapProjection) expr()        {}
func (*Property) expr()             {}
func (*Slice) expr()                {}
func (*HasLabels) expr()            {}
func (*Unary) expr()                {}
func (*Binary) expr()               {}
func (*Chain) expr()                {}
func (*Function) expr()             {}
func (*Case) expr()                 {}
func (*Comprehension) expr()        {}
func (*Quantifier) expr()           {}
func (*Reduce) expr()               {}
func (*PatternExpr) expr()          {}
func (*PatternComprehension) expr() {}
func (*Subquery) expr()             {}
