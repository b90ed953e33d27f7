package ast

// Clause is one step of a query. An absent expression or variable in a clause is nil.
type Clause interface {
	Pos() int
	clause()
}

// Match is MATCH or OPTIONAL MATCH.
type Match struct {
	Offset
	Optional bool
	Patterns []*Pattern
	Where    Expr
}

// Unwind is UNWIND List AS Variable.
type Unwind struct {
	Offset
	List     Expr
	Variable *Variable
}

// Projection is WITH or RETURN.
type Projection struct {
	Offset
	Return   bool
	Distinct bool
	Star     bool
	Items    []*Item
	OrderBy  []*SortItem
	Skip     Expr
	Limit    Expr
	Where    Expr // WITH only
}

// Item is one column of a projection.
type Item struct {
	Expr  Expr
	Alias *Variable
	Text  string // the expression as it was typed, which names the column if there is no alias
}

// SortItem is one key of ORDER BY.
type SortItem struct {
	Expr       Expr
	Descending bool
}

// Create is CREATE.
type Create struct {
	Offset
	Patterns []*Pattern
}

// Merge is MERGE with its actions.
type Merge struct {
	Offset
	Pattern  *Pattern
	OnCreate []*SetItem
	OnMatch  []*SetItem
}

// Set is SET or REMOVE.
type Set struct {
	Offset
	Items []*SetItem
}

// SetKind is the form of a [SetItem].
type SetKind uint8

// The forms.
const (
	SetProperty       SetKind = iota // SET Target.Key = Value
	ReplaceProperties                // SET Target = Value
	MergeProperties                  // SET Target += Value
	AddLabels                        // SET Target:Labels
	RemoveProperty                   // REMOVE Target.Key
	RemoveLabels                     // REMOVE Target:Labels
)

// SetItem is one change to a node or relationship.
type SetItem struct {
	Offset
	Kind        SetKind
	Target      Expr // gives the node or relationship
	Key         string
	ComputedKey Expr // in place of Key, for Target[ComputedKey]
	Labels      []string
	Value       Expr // or, in place of Labels, what computes them in Target:$(Value)
}

// Delete is DELETE or DETACH DELETE.
type Delete struct {
	Offset
	Detach  bool
	Targets []Expr
}

// Foreach is FOREACH (Variable IN List | Clauses).
type Foreach struct {
	Offset
	Variable *Variable
	List     Expr
	Clauses  []Clause
}

// Call is CALL of a procedure.
type Call struct {
	Offset
	Name     string // with its dots
	Args     []Expr
	Implicit bool // no brackets: the arguments are the parameters of the same names
	YieldAll bool // YIELD *
	Yields   []*Yield
	Where    Expr
}

// CallQuery is CALL { Query }, which runs for each row.
type CallQuery struct {
	Offset
	Optional  bool
	Scoped    bool // the variables that it sees are listed in brackets, rather than in a leading WITH
	ImportAll bool // CALL (*)
	Imports   []*Variable
	Query     *Query
	Batches   *InTransactions
}

// InTransactions is IN TRANSACTIONS OF Rows ROWS.
type InTransactions struct {
	Offset
	Rows Expr
}

// Load is LOAD FROM Path AS Variable, or LOAD CSV.
type Load struct {
	Offset
	CSV, Headers bool
	Path         Expr
	Variable     *Variable
	Delimiter    Expr
	Options      Expr
}

// Yield binds a procedure's column to a variable, which has the column's name unless AS gave another.
type Yield struct {
	Offset
	Column   string
	Variable *Variable
}

func (*Match) clause()      {}
func (*Unwind) clause()     {}
func (*Projection) clause() {}
func (*Create) clause()     {}
func (*Merge) clause()      {}
func (*Set) clause()        {}
func (*Delete) clause()     {}
func (*Foreach) clause()    {}
func (*Call) clause()       {}
func (*CallQuery) clause()  {}
func (*Load) clause()       {}
