package sema

import "github.com/cgdb/cgdb/query/ast"

// Step is one stage of a statement: it takes rows and gives rows. It is a pointer to one of the types in this file.
type Step any

// Match gives a row for each way that its patterns fit the graph, with no relationship used twice.
type Match struct {
	Optional bool
	Nodes    []Slot
	Rels     []*Rel
	Paths    []Binding // and the lists that the variables of quantified patterns stand for
	Given    []*Expr   // the conditions written inside the patterns
	Where    []*Expr
	Outer    []*Expr // the WHERE after a selector such as SHORTEST 2, which filters the paths once they are chosen
	New      []Slot  // what it binds; any other slot is bound already
}

// Rel is a relationship of a pattern.
type Rel struct {
	Slot, From, To Slot // From is on its left
	Types          []string
	Direction      ast.Direction
	Length         *ast.Length // if not nil, Slot holds a list
	Shortest       ast.Shortest
	Clause         int // relationships of one clause must differ

	// Legs holds the relationships of a quantified pattern, and Conditions what must hold of each repetition.
	// Slot then lists the relationships of all repetitions, and Length counts those.
	Legs       []*Rel
	Conditions []*Expr
}

// Select keeps, of rows that are sorted by Length, those that Shortest wants for each From and To.
type Select struct {
	ast.Shortest
	From, To Slot
	Length   *Expr
}

// Binding puts a value in a slot.
type Binding struct {
	Slot Slot
	Expr *Expr
}

// Filter keeps the rows for which every condition is true.
type Filter struct{ Conditions []*Expr }

// Project computes values.
type Project struct{ Bindings []Binding }

// Unwind gives a row for each item of a list.
type Unwind struct{ Binding }

// Load gives a row for each row of a file.
type Load struct {
	Source          *ast.Load
	Path, Delimiter *Expr
	Options         *Expr
	Row, File, Line Slot
	Keys            []string // the columns that are read as row.key
}

// Group gives a row for each distinct set of keys or, if it has no keys, exactly one.
type Group struct{ Keys, Aggregates []Binding }

// Distinct drops each row that repeats an earlier one in the given slots.
type Distinct struct{ Slots []Slot }

// Sort orders the rows. Ties keep their order.
type Sort struct{ Keys []SortKey }

// SortKey is one key of a [Sort].
type SortKey struct {
	Expr       *Expr
	Descending bool
}

// Page is SKIP and LIMIT, either of which may be nil.
type Page struct{ Skip, Limit *Expr }

// Union gives the rows of each branch in turn.
type Union struct{ Branches [][]Step }

// Call runs a procedure for each row.
type Call struct {
	Source    *ast.Call
	Procedure *Signature
	Args      []*Expr
	Columns   []Slot // for each of the procedure's columns; NoSlot if it is not wanted
}

// Apply runs its body for each row, and joins the row to each that the body gives.
type Apply struct {
	Body             []Step
	Slots            []Slot // what the body returns; with none, each row passes on once
	Optional, Writes bool
	BatchRows        *Expr // if not nil, a commit follows each so many rows
}

// Create makes its elements in order.
type Create struct {
	Elements []*Element
	Paths    []Binding
	searches bool // a property is computed by a subquery
}

// Element is a node or, if Rel is set, a relationship to be made.
type Element struct {
	At         ast.Offset
	Slot       Slot
	Labels     []string
	Rel        *Rel
	Properties *Expr // may be nil
}

// Merge is Match or, for a row that has no match, Create. The two bind the same slots.
type Merge struct {
	Match             *Match
	Create            *Create
	OnMatch, OnCreate *Set
}

// Set makes its changes in order.
type Set struct{ Changes []Change }

// Change is an item of SET or REMOVE.
type Change struct {
	Source             *ast.SetItem
	Target, Key, Value *Expr // to remove a property is to set it to null
}

// Delete removes nodes, relationships and paths.
type Delete struct {
	Detach  bool
	Targets []*Expr
}

// Foreach runs its body for each item of a list, and passes the row on.
type Foreach struct {
	Binding
	Body []Step
}

// Schema is an *ast.CreateIndex or an *ast.DropIndex.
type Schema struct{ Command ast.Body }
