package ast

// Shortest tells which of a pattern's paths are wanted.
type Shortest uint8

// The choices.
const (
	EveryPath   Shortest = iota
	OneShortest          // shortestPath(...)
	AllShortest          // allShortestPaths(...)
)

// Pattern is a chain of nodes and relationships: Rels[i] joins Nodes[i] and Nodes[i+1].
type Pattern struct {
	Offset
	Variable *Variable // names the path; may be nil
	Shortest Shortest
	Nodes    []*NodePattern
	Rels     []*RelPattern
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

// Itself names the node of a [NodePattern] in its LabelTest. No statement can spell it.
const Itself = ""

// Direction is the way that a relationship's arrow points.
type Direction uint8

// The directions. An arrow with two heads is Either.
const (
	Either Direction = iota
	Right            // from the node before it to the node after it
	Left
)

// RelPattern is -[Variable:Types*Length Properties WHERE Where]-.
type RelPattern struct {
	Offset
	Variable   *Variable // may be nil
	Types      []string  // alternatives
	Direction  Direction
	Length     *Length // nil without a *
	Properties Expr    // nil, *Map or *Parameter
	Where      Expr
}

// Unbounded is the Max of a [Length] that has no upper bound.
const Unbounded = -1

// Length bounds a variable-length relationship, both ends included. A bare * is 1 to Unbounded.
type Length struct{ Min, Max int }
