package machine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/exec/internal/sorting"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// execution is the state of one run, which all its machines share.
type execution struct {
	Request
	env    function.Env
	budget charged.Budget
	joins  sync.Map // from a *plan.HashJoin to what builds its table, once
	counts Counts
	// written is charged for the writes, which the transaction holds in memory.
	written charged.Account
	// pendingDeletes holds the nodes whose deletion waits for that of their relationships.
	pendingDeletes map[storage.NodeID]bool
}

func newExecution(ctx context.Context, request Request) *execution {
	run := &execution{Request: request}
	run.env = function.Env{Tx: request.Tx, Notices: request.Notices, Memory: request.Memory, Now: time.Now()}
	run.budget.Bind(ctx, &run.env)
	run.written = run.budget.NewAccount()
	return run
}

// machine is a plan, or the part of one that a thread runs, compiled to closures.
type machine struct {
	*execution
	abort.Watcher
	ctx context.Context
	tx  *storage.Tx

	executable  *Executable
	row         []value.Value
	names       names
	main        func()
	resets      []func()                 // forget what is kept for the length of a run
	nodeJoiners []*nodeJoiner            // these hear of each write to a node
	missingKey  string                   // the notice, if any, that a loaded file lacks a column
	memos       map[*proc.Procedure]*any // see [proc.Call]
	// These bound the scan that a parallel operator splits.
	from, to storage.NodeID
	listed   rangeNodes // if found, the scan reads these nodes instead

	// live holds the slots that are read further on. Operators are compiled last to first, so each learns from it
	// which slots it must fill or keep.
	live        map[sema.Slot]bool
	readWhole   map[sema.Slot]bool // the slots that are read for more than their properties
	groupings   map[*plan.Group]*grouping
	sorters     map[*plan.Sort]*sorting.Sorter
	subqueries  map[*sema.Subquery]expr
	reconcilers map[int]*reconciler
	profile     map[*plan.Step]*atomic.Int64
}

func (e *Executable) newMachine(profile map[*plan.Step]*atomic.Int64) *machine {
	const padding = 4 // keeps the rows of two threads off one cache line
	return &machine{
		executable: e, profile: profile, row: make([]value.Value, e.Plan.Slots, e.Plan.Slots+padding),
		live: map[sema.Slot]bool{}, groupings: map[*plan.Group]*grouping{}, sorters: map[*plan.Sort]*sorting.Sorter{},
		readWhole: map[sema.Slot]bool{}, subqueries: map[*sema.Subquery]expr{}, reconcilers: map[int]*reconciler{},
	}
}

func (m *machine) compileMain() {
	slots := m.readAll(m.executable.Statement.Output)
	row := make([]value.Value, len(slots))
	run := m.pipeline(m.executable.Plan.Main, func() bool {
		if len(row) > 0 && m.Yield != nil {
			m.finishDeleting()
			m.must(m.tx.Err())
			m.must(m.Yield(slots.save(row[:0])))
		}
		return true
	})
	m.main = func() {
		run()
		m.finishDeleting()
		clear(row)
	}
}

// execute calls work as part of a run, and reports whether the machine is fit to be used again.
func (m *machine) execute(ctx context.Context, run *execution, work func()) (reusable bool, err error) {
	if err := ctx.Err(); err != nil {
		return true, err
	}
	m.execution, m.ctx, m.tx = run, ctx, run.Tx
	m.names.bind(m.tx)
	m.StartWatching(ctx)
	defer m.StopWatching()
	err = m.withRowPlace(abort.Catch(work))
	err = cmp.Or(run.Tx.Err(), err) // a failed read gives zero values, and so other errors
	m.execution, m.ctx, m.tx, m.missingKey = nil, nil, nil, ""
	clear(m.row)
	inSequence(m.resets)()
	return err == nil, err
}

// mapEach converts each item.
func mapEach[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
