// Package proc is the contract between the query engine and the procedures that CALL runs.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package proc

import (
	"context"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Procedure declares one procedure. Help, completion and the reference page are made from it.
type Procedure struct {
	Name    string
	Summary string
	Example string // a statement that runs on the bundled example graph
	Params  []Param
	Options []Param // the keys of its config map, if it takes one
	Columns []Column
	Writes  bool
	// IgnoresGraph marks a procedure whose rows are the same on any database.
	IgnoresGraph bool
	// Run yields the rows. The engine has checked the number and types of the arguments, and filled in defaults.
	Run func(ctx context.Context, call *Call) error
}

// Param is an argument or an option.
type Param struct {
	Name     string
	Type     value.Type
	Optional bool
	Default  value.Value
	Summary  string
}

// Column is one output.
type Column struct {
	Name string
	Type value.Type
}

// Call is one run of a procedure.
type Call struct {
	Tx   *storage.Tx
	Args []value.Value
	// Yield hands over one value for each column; the slice may be reused afterwards.
	// Run must return any error that it gives, which is also how LIMIT stops a procedure.
	Yield func(row ...value.Value) error
	// Memory bounds, in bytes, what can grow far past the size of the graph. The call's share of the whole budget is the
	// memory.Job in its context.
	Memory int64
	// Progress is never nil. A total of 0 is unknown.
	Progress func(stage string, done, total int64)
	// Notices takes what the user should know besides the rows.
	Notices *Notices
	// Memo, unless it is nil, holds what the procedure left there in its last call of this statement. It is emptied
	// whenever another procedure writes.
	Memo *any
}
