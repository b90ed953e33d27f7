// Package ast defines the syntax tree of a statement.
//
// The parser checks form only. Whatever needs scopes, types or the catalogue (clause order, what CREATE accepts
// in a pattern, the number of a function's arguments) is left to the resolver. The parser bounds a tree's depth,
// so recursion is safe.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package ast

// Offset is the byte at which a node starts in the statement's text. Every node embeds one.
type Offset int

// Pos returns the offset.
func (o Offset) Pos() int { return int(o) }

// Mode is the prefix of a statement that asks for its plan.
type Mode uint8

// The modes.
const (
	Run Mode = iota
	Explain
	Profile
)

// Statement is one parsed statement.
type Statement struct {
	Source string
	Mode   Mode
	Body   Body
}

// Body is a *Query, *CreateIndex, *DropIndex or *Transaction.
type Body interface {
	Pos() int
	body()
}

// Query is one list of clauses, or several joined by UNION.
type Query struct {
	Offset
	Parts []*Part
}

// Part is a run of clauses, never empty.
type Part struct {
	Offset
	All     bool // joined to the part before it by UNION ALL rather than UNION
	Clauses []Clause
}

// CreateIndex is CREATE INDEX or, with Unique, CREATE CONSTRAINT ... IS UNIQUE.
type CreateIndex struct {
	Offset
	Name        string // "" if none was given
	IfNotExists bool
	OfRels      bool
	Label       string // or, with OfRels, the type; "" for all nodes
	Keys        []string
	Unique      bool
}

// DropIndex is DROP INDEX or, with Constraint, DROP CONSTRAINT.
type DropIndex struct {
	Offset
	Name       string
	IfExists   bool
	Constraint bool
}

// Action is what a [Transaction] statement does.
type Action string

// The actions.
const (
	Begin     Action = "BEGIN"
	BeginRead Action = "BEGIN READ ONLY"
	Commit    Action = "COMMIT"
	Rollback  Action = "ROLLBACK"
)

// Transaction is BEGIN, COMMIT or ROLLBACK.
type Transaction struct {
	Offset
	Action Action
}

func (*Query) body()       {}
func (*CreateIndex) body() {}
func (*DropIndex) body()   {}
func (*Transaction) body() {}
