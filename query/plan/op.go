package plan

import (
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// Scan gives every node that has all the labels.
type Scan struct {
	Node   sema.Slot
	Labels []string
	// Within, if not nil, is a Prefix or a Range. If it turns out to hold few nodes, only they are given.
	Within *Seek
	Count  sema.Slot // if set, one row stands for all the nodes, and their number goes here
	Split  bool      // it covers only the range that a [Parallel] gives it
}

// SeekKind is the question that a [Seek] asks.
type SeekKind uint8

// The questions.
const (
	Equal    SeekKind = iota // the property equals Value
	AnyOf                    // it equals an item of Value
	Contains                 // it is a list that holds Value
	Prefix                   // it starts with Value
	Range                    // it lies from Value to Upper, either of which may be nil
)

// Seek gives nodes from an index or, if the index has no name, by their numbers. It is exact unless the index
// is of elements, in which case a filter follows. Of nodes, Prefix and Range are only asked by a [Scan].
type Seek struct {
	Element sema.Slot
	Index   Index
	// Leading holds the values of all the index's properties but the last, which the question is about.
	Leading                      []*sema.Expr
	Kind                         SeekKind
	Value, Upper                 *sema.Expr
	IncludesValue, IncludesUpper bool // for a Range
}

// FindsOne reports whether at most one element can answer.
func (s *Seek) FindsOne() bool { return s.Index.Unique && s.Kind == Equal }

// SeekRels gives exactly the relationships that answer a question to an index, and binds or checks their ends.
type SeekRels struct {
	Seek
	Ends Ends
	// Otherwise, if not nil, starts with a [Scan] and gives the same rows. It runs if the index turns out to hold many.
	Otherwise Pipeline
}

// Scan returns the first operator of Otherwise.
func (s *SeekRels) Scan() *Scan { return s.Otherwise[0].Op.(*Scan) }

// HashJoin gives the rows of Build whose Keys may equal the Probes; a filter follows. Build reads no outside slot, so
// it runs once in a statement.
type HashJoin struct {
	Build        Pipeline
	Slots        []sema.Slot // what Build binds
	Keys, Probes []*sema.Expr
	// TracksWrites is set if the graph changes meanwhile. Build is then a lone [Scan], and nodes are added as they are written.
	TracksWrites bool
}

// Hop is a relationship of a pattern, seen from the end that is bound first.
type Hop struct {
	From, Rel, To sema.Slot
	Types         []string
	Direction     ast.Direction // Right leaves From
	Into          bool          // To is bound already
	Unlike        []sema.Slot   // relationships, or lists of them, that it must not repeat
}

// Expand follows one relationship.
type Expand struct {
	Hop
	// Meets holds later hops from bound nodes to the same To. Nodes that they cannot reach may be skipped.
	Meets []Hop
	// Approach, if not nil, leads to To from another side. At a hub, nodes that it cannot reach may be skipped.
	Approach *Approach
	Count    sema.Slot // if set, one row stands for all the relationships, and their number goes here
}

// Approach is a later part of a pattern, read backwards from a node that is bound or can be sought.
type Approach struct {
	From sema.Slot
	Seek *Seek // nil if From is bound
	Hops []Hop
}

// Walk follows every trail whose length is in bounds.
type Walk struct {
	Hop
	ast.Length
	Reversed    bool           // it runs against the pattern, so the list in Rel must be turned round
	Rels, Nodes []sema.Binding // conditions on each step, which is put in the slot
	Reach       bool           // it gives each end once, and no trails
	Legs        []Leg          // if not nil, the hops that it takes in turn, a whole number of times
	Approach    *Approach      // as for an [Expand]
}

// Leg is a relationship of a quantified pattern. Its slots hold one step, for the conditions to read.
type Leg struct {
	Hop
	Own      []*sema.Expr // the conditions that read no other leg
	Spanning []*sema.Expr // those that also read earlier legs
}

// Shortest finds the shortest of a walk's trails between two bound nodes that meet the conditions.
type Shortest struct {
	Walk
	Wanted ast.Shortest
	Paths  []sema.Binding
	Where  []*sema.Expr
}

// Ends binds or checks the nodes at the ends of a bound relationship, or of a bound list of them.
type Ends struct {
	Hop
	Length    *ast.Length
	FromBound bool
}

// Optional gives the rows of its pipeline or, if there is none, one with the slots set to null.
type Optional struct {
	Pipeline Pipeline
	Slots    []sema.Slot
}

// Apply is a [sema.Apply] with a way to run its body.
type Apply struct {
	*sema.Apply
	Pipeline Pipeline
	// ReadsSnapshot is set if it commits in batches while the operators before it still read the graph as it was.
	ReadsSnapshot bool
}

// Group is a [sema.Group] in which a row may stand for many.
type Group struct {
	*sema.Group
	Weight sema.Slot // if set, holds how many
	// Counted holds the slots that are never null and, with Weight, never bound.
	Counted []sema.Slot
	InRuns  bool // the rows of a group come one after another
}

// Sort orders the rows.
type Sort struct {
	Keys []sema.SortKey
	Top  *sema.Page // if not nil, no row past the end of this page is needed
}

// Cutoff drops the rows that are already known, from their first key alone, to be past the top of a later sort.
type Cutoff struct {
	Key  *sema.Expr
	Sort *Sort
}

// Union gives the rows of each branch in turn.
type Union struct{ Branches []Pipeline }

// Merge is a [sema.Merge] with a way to find its matches.
type Merge struct {
	*sema.Merge
	Pipeline Pipeline
}

// Delete is a [sema.Delete] that, with Bulk, may put off its writes until it has had its last row.
type Delete struct {
	*sema.Delete
	Bulk bool
}

// Foreach runs its body for each item of a list.
type Foreach struct {
	sema.Binding
	Body Pipeline
}

// Barrier holds all rows back until the operators before it have finished.
type Barrier struct{}

// Parallel runs Body, which starts with a [Scan] or a [SeekRels], over ranges of nodes at once. It gives rows in the order that one
// run would.
type Parallel struct {
	Body Pipeline
	// Group, if not nil, is the next operator. Each range is then grouped apart, and the results are merged.
	Group *Group
}
