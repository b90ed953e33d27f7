package exec

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// execution is the state of one run, which all its machines share.
type execution struct {
	Request
	env    function.Env
	used   atomic.Int64 // bytes of the budget
	joins  sync.Map     // from a *plan.HashJoin to what builds its table, once
	counts Counts
	// written is charged for the writes, which the transaction holds in memory.
	written account
	// doomed holds the nodes whose deletion waits for that of their relationships.
	doomed map[storage.NodeID]bool
	// touched lists the nodes written since following was set, for the hash joins that follow the graph.
	touched   []storage.NodeID
	following atomic.Bool
	// procedureWrites counts the runs of procedures that write. Those do not tell which nodes they touch.
	procedureWrites int
}

// machine is a plan, or the part of one that a thread runs, compiled to closures.
type machine struct {
	*execution
	ctx     context.Context
	tx      *storage.Tx
	alert   atomic.Bool // set while ctx may be done, and cheaper to ask
	polls   int
	unwatch func() bool // if not nil, ctx is being watched, and sets alert

	program *Program
	plan    *plan.Plan
	row     []value.Value
	names   names
	main    func()
	resets  []func() // forget what is kept for the length of a run
	// These bound the scan that a parallel operator splits.
	from, to storage.NodeID
	short    shortList

	// live holds the slots that are read further on. Operators are compiled last to first, so each learns from it
	// which slots it must fill or keep.
	live       map[sema.Slot]bool
	readWhole  map[sema.Slot]bool // the slots that are read for more than their properties
	groupings  map[*plan.Group]*grouping
	sorters    map[*plan.Sort]*sorter
	subqueries map[*sema.Subquery]expr
	profile    map[*plan.Step]*atomic.Int64
}

func (p *Program) newMachine(chosen *plan.Plan, profile map[*plan.Step]*atomic.Int64) *machine {
	const padding = 4 // keeps the rows of two threads off one cache line
	return &machine{
		program: p, plan: chosen, profile: profile, row: make([]value.Value, chosen.Slots, chosen.Slots+padding),
		live: map[sema.Slot]bool{}, groupings: map[*plan.Group]*grouping{}, sorters: map[*plan.Sort]*sorter{},
		readWhole: map[sema.Slot]bool{}, subqueries: map[*sema.Subquery]expr{},
	}
}

func (m *machine) compileMain() {
	slots := m.readAll(m.program.statement.Output)
	row := make([]value.Value, len(slots))
	run := m.pipeline(m.plan.Main, func() bool {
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
	m.alert.Store(true)
	m.polls = 0
	defer m.stopWatching()
	err = catch(work)
	err = cmp.Or(run.Tx.Err(), err) // a failed read gives zero values, and so other errors
	m.execution, m.ctx, m.tx = nil, nil, nil
	clear(m.row)
	inTurn(m.resets)()
	return err == nil, err
}

// collect converts each item.
func collect[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
