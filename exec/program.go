// Package exec runs statements.
//
// [Compile] resolves a statement against the functions and procedures (catalog.go), and [Program.Run] plans it for the
// graph at hand, keeping the plan until the graph has changed too much. explain.go answers EXPLAIN and PROFILE, and
// procedures.go has the procedures that describe a database. notice*.go point out likely slips, such as an unknown label.
// filter.go compiles the conditions that narrow what an algorithm sees.
//
// The operators and expressions are in internal/machine. The packages beside it hold what they work with: the memory
// budget, tables of keys, sorting, breadth-first layers, the planner's statistics, and the way that a run is cut short.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package exec

import (
	"context"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/internal/machine"
	"github.com/cgdb/cgdb/exec/internal/stats"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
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
	expected   []expectedName
	compared   []watchedComparison
	procedures *proc.Registry
	settings   plan.Settings
	quiet      atomic.Uint64 // the circumstances in which it last raised no notice
	current    atomic.Pointer[prepared]
}

// prepared is a plan with what it assumed about the graph.
type prepared struct {
	*machine.Executable
	assumed *stats.Stats
}

// Request is what one run needs.
type Request = machine.Request

// Counts tells what a statement changed.
type Counts = machine.Counts

// Batches lets a statement commit as it goes.
type Batches = machine.Batches

// Compile makes every check of a statement that needs no graph.
func Compile(statement *ast.Statement, procedures *proc.Registry) (*Program, error) {
	resolved, err := sema.Resolve(statement, catalog{procedures})
	if err != nil {
		return nil, err
	}
	p := &Program{statement: resolved, source: statement.Source, mode: statement.Mode, procedures: procedures}
	p.expected, p.compared = expectedNames(resolved.Mentions), watchComparisons(resolved.Comparisons)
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

// Commits reports whether the program commits as it goes, for which a run needs [Batches].
func (p *Program) Commits() bool { return p.statement.Commits && p.mode != ast.Explain }

// Loads reports whether the program reads a file.
func (p *Program) Loads() bool { return len(p.statement.Loads) > 0 && p.mode != ast.Explain }

// Searches reports whether the program looks for anything in the graph.
func (p *Program) Searches() bool { return p.statement.Searches }

// Brief reports whether the latest plan gives at most one row or only looks around a few nodes, so that little is
// gained by streaming its rows.
func (p *Program) Brief() bool {
	ready := p.current.Load()
	return ready != nil && ready.Plan.Brief && p.mode == ast.Run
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
	p.noteSlips(&request)
	if p.Writes() {
		defer p.noteUnknownNames(request.Tx, request.Notices)
	}
	ready := p.prepare(request.Tx)
	if p.mode != ast.Run {
		return p.explain(ctx, ready, request)
	}
	return ready.Run(ctx, request)
}

// prepare returns a plan that is right for tx, and near enough to the best.
func (p *Program) prepare(tx *storage.Tx) *prepared {
	if ready := p.current.Load(); ready != nil && ready.assumed.HoldFor(tx) {
		return ready
	}
	assumed := stats.New(tx)
	chosen := plan.Build(p.statement, assumed, p.settings)
	assumed.Detach()
	ready := &prepared{
		Executable: &machine.Executable{
			Statement: p.statement, Source: p.source, Procedures: p.procedures, Settings: p.settings, Plan: chosen, OnComparison: p.noteComparison,
		},
		assumed: assumed,
	}
	p.current.Store(ready)
	return ready
}
