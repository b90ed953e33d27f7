// Package machine runs plans.
//
// An [Executable] turns its plan into a machine: a closure for each operator and expression, all sharing one row.
// An operator sets its slots and calls the next, so a row is copied only by those that must hold rows back. Machines are
// pooled, and each thread of a parallel scan has its own. An error is thrown (see package abort) and caught at the
// machine's edge.
//
// The files are named by group:
//   - op_*.go compile the operators, which pipeline.go lists.
//   - expr*.go compile the expressions, which expr.go lists.
//   - path_*.go read relationships: one hop, trails of any length, reachable nodes and shortest paths.
//   - batch*.go let the operators after a scan work on many rows at once.
//
// condition.go runs one condition outside any statement. The rest is the machine itself: its state (machine.go),
// its row (slots.go), the numbers of labels, types and keys (names.go), its errors, its use of the memory budget,
// and the counting of rows for PROFILE.
package machine

import (
	"context"
	"sync"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// Executable is a plan with the idle machines that run it. It is safe for concurrent use.
type Executable struct {
	Statement  *sema.Statement
	Source     string // the statement's text, for the positions in errors
	Procedures *proc.Registry
	Settings   plan.Settings
	Plan       *plan.Plan
	// OnComparison hears of the first value of each kind that is computed for the statement's i-th comparison.
	OnComparison func(tx *storage.Tx, notices *proc.Notices, i int, other value.Value) (raised bool)

	idle sync.Pool
}

// Request is what one run needs.
type Request struct {
	Tx *storage.Tx
	// Params holds the value of each of [Program.Parameters].
	Params []value.Value
	// Memory bounds the bytes of rows, groups and writes; 0 means no bound. They are taken from the context's memory.Job.
	Memory int64
	// Progress, if not nil, hears from long procedures and from LOAD.
	Progress func(stage string, done, total int64)
	// Notices, if not nil, hears of the node properties that are read, and from procedures.
	Notices *proc.Notices
	// ReadFile is needed by a statement that loads a file, and Batches by one that commits as it goes.
	ReadFile load.Reader
	Batches  Batches
	// Yield, if not nil, is given each row, on the caller's goroutine and after all the statement's writes.
	// The slice is reused. An error ends the run.
	Yield func(row []value.Value) error
}

// Counts tells what a statement changed.
type Counts struct {
	NodesCreated, NodesDeleted                 int
	RelationshipsCreated, RelationshipsDeleted int
	PropertiesSet                              int
	LabelsAdded, LabelsRemoved                 int
	IndexesAdded, IndexesRemoved               int
	// Bytes is about what the transaction holds in memory for the changes.
	Bytes int64
}

// Run runs the plan once.
func (e *Executable) Run(ctx context.Context, request Request) (Counts, error) {
	run := newExecution(ctx, request)
	defer run.budget.End()
	m, _ := e.idle.Get().(*machine)
	if m == nil {
		m = e.newMachine(nil)
		m.compileMain()
	}
	reusable, err := m.execute(ctx, run, m.main)
	if reusable {
		e.idle.Put(m)
	}
	run.counts.Bytes = run.written.Bytes()
	return run.counts, err
}
