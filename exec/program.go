// Package exec runs statements.
//
// [Compile] resolves a statement, and [Program.Run] plans it for the graph at hand. A plan is turned into a machine:
// a closure for each operator and expression, all sharing one row. An operator sets its slots and calls the next,
// so a row is copied only by those that must hold rows back. Machines are pooled, and each thread of a parallel scan
// has its own.
//
// Inside a machine an error is thrown as a panic and caught at its edge, which keeps error checks out of the loops.
//
// pipeline.go lists the operators and expr.go the expressions; most have a file of their name. batch.go and vector.go
// let the operators after a scan work on many rows at once, parallel.go splits a scan across the cores, and memory.go
// holds a statement to its budget.
package exec

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// Program is a checked statement. It is safe for concurrent use on one store, and never goes stale.
type Program struct {
	statement  *sema.Statement
	source     string
	mode       ast.Mode
	parameters []string
	procedures *proc.Registry
	settings   plan.Settings
	current    atomic.Pointer[prepared]
}

// prepared is a plan with what it assumed, and the idle machines that run it.
type prepared struct {
	*plan.Plan
	stats    *stats
	machines sync.Pool
}

// Request is what one run needs.
type Request struct {
	Tx *storage.Tx
	// Params holds the value of each of [Program.Parameters].
	Params []value.Value
	// Memory is the budget in bytes, and GraphMemory that of a graph that a procedure loads; 0 means no bound.
	Memory, GraphMemory int64
	// Progress, if not nil, hears from long procedures.
	Progress func(stage string, done, total int64)
	// Notices, if not nil, hears of the node properties that are read, and from procedures.
	Notices *proc.Notices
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
}

// Compile makes every check of a statement that needs no graph.
func Compile(statement *ast.Statement, procedures *proc.Registry) (*Program, error) {
	resolved, err := sema.Resolve(statement, catalog{procedures})
	if err != nil {
		return nil, err
	}
	p := &Program{statement: resolved, source: statement.Source, mode: statement.Mode, procedures: procedures}
	if p.mode != ast.Explain {
		for _, parameter := range resolved.Parameters {
			p.parameters = append(p.parameters, parameter.Name)
		}
	}
	return p, nil
}

// Columns returns the names of the result's columns. A statement without RETURN has none.
func (p *Program) Columns() []string {
	if p.mode != ast.Run {
		return planColumns(p.mode)
	}
	return p.statement.Columns
}

// Writes reports whether the program needs a transaction that can write.
func (p *Program) Writes() bool { return p.statement.Writes && p.mode != ast.Explain }

// Searches reports whether the program looks for anything in the graph.
func (p *Program) Searches() bool { return p.statement.Searches }

// Brief reports whether the latest plan gives at most one row or only looks around a few nodes, so that little is
// gained by streaming its rows.
func (p *Program) Brief() bool {
	ready := p.current.Load()
	return ready != nil && ready.Brief && p.mode == ast.Run
}

// ParameterKeys returns the keys that the statement reads by name from the maps in its parameters.
func (p *Program) ParameterKeys() []string { return p.statement.ParameterKeys }

// Parameters returns the names of the parameters that a run needs.
func (p *Program) Parameters() []string { return p.parameters }

// Missing returns the error for the lack of the i-th parameter.
func (p *Program) Missing(i int) error {
	parameter := p.statement.Parameters[i]
	err := diag.New(diag.ParameterMissing, "MissingParameter", "no value was given for the parameter $%s", parameter.Name)
	err.Phase = diag.CompileTime
	return err.At(diag.Locate(p.source, parameter.Pos()))
}

// Run runs the program. After an error some of its writes may have been made, so the caller must undo them.
func (p *Program) Run(ctx context.Context, request Request) (Counts, error) {
	if len(request.Params) < len(p.parameters) {
		return Counts{}, p.Missing(len(request.Params))
	}
	run := &execution{Request: request, env: function.Env{Tx: request.Tx, Notices: request.Notices, Memory: request.Memory, Now: time.Now().UnixMilli()}}
	run.written.run = run
	ready := p.prepare(request.Tx)
	if p.mode != ast.Run {
		err := p.explain(ctx, ready, run)
		return run.counts, err
	}
	m, _ := ready.machines.Get().(*machine)
	if m == nil {
		m = p.newMachine(ready.Plan, nil)
		m.compileMain()
	}
	reusable, err := m.execute(ctx, run, m.main)
	if reusable {
		ready.machines.Put(m)
	}
	return run.counts, err
}

// prepare returns a plan that is right for tx, and near enough to the best.
func (p *Program) prepare(tx *storage.Tx) *prepared {
	if ready := p.current.Load(); ready != nil && ready.stats.holdFor(tx) {
		return ready
	}
	ready := &prepared{stats: newStats(tx)}
	ready.Plan = plan.Build(p.statement, ready.stats, p.settings)
	ready.stats.tx = nil
	p.current.Store(ready)
	return ready
}
