package ast

// Shortest tells which of a pattern's paths between two nodes are wanted. The zero Shortest wants them all.
type Shortest struct {
	Count  int  // how many, shortest first
	Groups bool // Count is of lengths, and every path of those lengths is wanted
	// Function marks shortestPath() and allShortestPaths(). Their clause's WHERE helps to choose the paths, and a node
	// has no path to itself but the empty one.
	Function bool
}

// Selects reports whether only some paths are wanted.
func (s Shortest) Selects() bool { return s.Count > 0 }

// Pattern is a chain of nodes and relationships: Rels[i] joins Nodes[i] and Nodes[i+1].
type Pattern struct {
	Offset
	Variables []*Variable // the names of the path; with brackets it can have several, as in p = ANY (q = ...)
	Shortest  Shortest
	Nodes     []*NodePattern
	Rels      []*RelPattern
	Where     []Expr // the conditions in the brackets around it
}

// NodePattern is (Variable:Labels Properties WHERE Where).
type NodePattern struct {
	Offset
	Variable   *Variable // may be nil
	Labels     []string
	LabelTest  Expr // in place of Labels, the condition on [Itself] that a label expression stands for
	Properties Expr // nil, *Map or *Parameter
	Where      Expr
}

// Itself names a node in its LabelTest, or a relationship in its TypeTest. No statement can spell it.
const Itself = ""

// Direction is the way that a relationship's arrow points.
type Direction uint8

// The directions. An arrow with two heads is Either.
const (
	Either Direction = iota
	Right            // from the node before it to the node after it
	Left
)

// RelPattern is -[Variable:Types*Length Properties WHERE Where]-, or the quantified pattern (Body){Length}.
type RelPattern struct {
	Offset
	Variable   *Variable // may be nil
	Types      []string  // alternatives
	TypeTest   Expr      // in place of Types, the condition on [Itself] that an expression with ! or & stands for
	Direction  Direction
	Length     *Length // nil without a *
	Properties Expr    // nil, *Map or *Parameter
	Where      Expr
	Body       *Pattern // if not nil, only Length is set, and it counts repetitions
}

// Unbounded is the Max of a [Length] that has no upper bound.
const Unbounded = -1

// Length bounds a variable-length relationship, both ends included. A bare * is 1 to Unbounded.
type Length struct{ Min, Max int }
