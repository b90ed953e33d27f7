// Package sema checks a statement and resolves its names.
//
// [Resolve] turns a syntax tree into a list of [Step] values, which say what the statement means but not how to find
// its patterns. Every variable becomes a [Slot] in one row that the whole statement shares, and every expression
// becomes an [Expr] that knows its possible types and the slots that it reads. All the errors that openCypher raises
// at compile time, other than those of form, come from here. Nothing in the result depends on the stored graph.
//
// step.go and expr.go define the result. query.go goes through the clauses, clause_*.go resolve each kind, and
// expr_*.go the expressions. scope.go keeps the variables, footprint.go tells what a step reads and writes,
// and mentions.go and comparisons.go gather what the statement expects of the graph.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// The limits on a statement's shape, which keep planning quick.
const (
	// MaxClauses is the most clauses in a statement. A run of CREATE clauses counts as one.
	MaxClauses = 5000
	// MaxPatternElements is the most nodes and relationships in one MATCH or MERGE.
	MaxPatternElements = 250
	// MaxColumns is the most columns, sort keys or aggregates that one WITH or RETURN lists.
	MaxColumns = 2000
)

// Catalog declares what a statement can call.
type Catalog interface {
	Function(name string) (*Signature, *diag.Error)
	Procedure(name string) (*Signature, *diag.Error)
	// Operator returns the types that an operator accepts, and what it gives for operands of the given types.
	Operator(op ast.Op, operands ...value.Type) (accepts []value.Type, result value.Type)
}

// Signature declares a function or a procedure.
type Signature struct {
	Name     string
	Example  string // a statement that calls it; may be empty
	Params   []Field
	Optional int  // how many of the last Params may be left out
	Variadic bool // the last of Params may repeat

	Result              value.Type // of a function
	Aggregate, Volatile bool
	ReadsElement        bool // it reads the labels or properties of its first argument

	Columns              []Field // of a procedure
	Writes, IgnoresGraph bool
}

// Field is a parameter or a column.
type Field struct {
	Name string
	Type value.Type
}

// Statement is a resolved statement. It is never changed, so plans may share its parts.
type Statement struct {
	Steps         []Step
	Columns       []string
	Output        []Slot // where each column is
	Slots         []SlotInfo
	Parameters    []*ast.Parameter // the first use of each
	Subqueries    []*Subquery
	Loads         []*Load
	LoadedKeys    []LoadedKey
	ParameterKeys []string  // the keys that it reads by name from the maps in its parameters
	Mentions      []Mention // the labels, types and keys that it reads and does not write
	Indexed       *Mention  // the label or type of the index that it makes, if any
	Comparisons   []Comparison
	Writes        bool
	Commits       bool // it has a CALL IN TRANSACTIONS that writes
	Searches      bool // it matches a pattern, or calls a procedure that reads the graph
}

// SlotInfo describes a slot.
type SlotInfo struct {
	Name string
	Used bool // some expression, pattern or column refers to it

	fromParameter bool // it may hold a part of a parameter
}

type resolver struct {
	Statement
	catalog      Catalog
	source       string
	scope        *scope
	outer        *scope // what a subquery sees of the query around it
	inExpression bool
	nesting      int            // the scopes of their own that enclose the place being resolved
	loaded       *Load          // the LOAD whose row is the current one, if any
	origins      map[Slot]*Expr // what each projected variable was computed from
	steps        []Step
	uses         []Slot // every use so far, in order
	parameters   map[string]int
	written      map[Name]bool // for each name met so far, whether the statement writes it
	clauses      int
	volatiles    int // calls so far of functions such as rand()
	procedures   int // calls so far of procedures
	aggregates   aggregation
}

// Resolve checks a statement other than BEGIN, COMMIT and ROLLBACK.
func Resolve(statement *ast.Statement, catalog Catalog) (*Statement, error) {
	return resolve(statement.Source, catalog, func(r *resolver) {
		switch body := statement.Body.(type) {
		case *ast.Query:
			r.Columns, r.Output = r.query(body, nil)
		case *ast.CreateIndex, *ast.DropIndex:
			r.Writes = true
			r.mentionIndexed(body)
			r.add(&Schema{Command: body})
		default:
			r.raise(body, diag.New(diag.Transaction, "", "a transaction cannot be begun or ended here"))
		}
	})
}

// ResolveCondition checks a condition that stands alone, with one variable of a given type. The statement that it
// returns has no steps, and its one output is that variable's slot.
func ResolveCondition(source string, parsed ast.Expr, variable Field, catalog Catalog) (statement *Statement, condition *Expr, err error) {
	statement, err = resolve(source, catalog, func(r *resolver) {
		r.scope = newScope(nil)
		r.Output = []Slot{r.declare(&ast.Variable{Name: variable.Name}, variable.Type, value.TypeAny)}
		condition = r.typed(parsed, value.TypeBool)
	})
	return statement, condition, err
}

func resolve(source string, catalog Catalog, work func(*resolver)) (resolved *Statement, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *diag.Error:
			resolved, err = nil, cause
		default:
			panic(cause)
		}
	}()
	r := &resolver{catalog: catalog, source: source, parameters: map[string]int{}, written: map[Name]bool{}}
	r.Slots = []SlotInfo{NoSlot: {}}
	work(r)
	r.Steps = r.steps
	r.dropWrittenMentions()
	slices.Sort(r.ParameterKeys)
	r.ParameterKeys = slices.Compact(r.ParameterKeys)
	result := r.Statement
	return &result, nil
}

type place interface{ Pos() int }

// raise abandons the statement. Resolve recovers the error.
func (r *resolver) raise(at place, err *diag.Error) {
	err.Phase = diag.CompileTime
	panic(err.At(diag.Locate(r.source, at.Pos())))
}

func (r *resolver) fail(at place, detail, format string, args ...any) {
	r.raise(at, diag.New(diag.Syntax, detail, format, args...))
}

func (r *resolver) add(step Step) {
	r.steps = append(r.steps, step)
	switch step := step.(type) {
	case *Project:
		r.noteOrigins(step.Bindings)
	case *Group:
		r.noteOrigins(step.Keys)
		r.loaded = nil
	}
}

// inOwnScope returns the steps that resolve adds, in a scope of their own within the present one.
func (r *resolver) inOwnScope(resolve func()) []Step {
	steps, scope, loaded := r.steps, r.scope, r.loaded
	r.steps, r.scope = nil, newScope(scope)
	r.nesting++
	resolve()
	r.nesting--
	inner := r.steps
	r.steps, r.scope, r.loaded = steps, scope, loaded
	return inner
}
