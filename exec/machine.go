package exec

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/diag"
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
	doomed []storage.NodeID
	// touched lists the nodes written since following was set, for the hash joins that follow the graph.
	touched   []storage.NodeID
	following atomic.Bool
}

// machine is a plan, or the part of one that a thread runs, compiled to closures.
type machine struct {
	*execution
	ctx     context.Context
	tx      *storage.Tx
	stopped atomic.Bool // set once ctx is done, and cheaper to ask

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
	if ctx.Done() != nil {
		unwatch := context.AfterFunc(ctx, func() { m.stopped.Store(true) })
		defer func() { reusable = unwatch() && reusable }()
	}
	err = catch(work)
	err = cmp.Or(run.Tx.Err(), err) // a failed read gives zero values, and so other errors
	m.execution, m.ctx, m.tx = nil, nil, nil
	clear(m.row)
	inTurn(m.resets)()
	return err == nil, err
}

// thrown carries an error to the edge of a machine.
type thrown struct{ err error }

// catch returns the error that work throws.
func catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case thrown:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// must throws err, unless it is nil.
func (*machine) must(err error) {
	if err != nil {
		panic(thrown{err})
	}
}

type place interface{ Pos() int }

// fail throws an error that arose at a place in the statement.
func (m *machine) fail(at place, err error) {
	var known *diag.Error
	if errors.As(err, &known) && error(known) == err && known.Position == (diag.Position{}) { //nolint:errorlint // not if wrapped
		placed := *known
		err = placed.At(diag.Locate(m.program.source, at.Pos()))
	}
	panic(thrown{err})
}

// mustAt is must for an error that has a place in the statement.
func (m *machine) mustAt(at place, err error) {
	if err != nil {
		m.fail(at, err)
	}
}

func (m *machine) failType(at place, want any, got value.Value) {
	m.fail(at, diag.New(diag.Type, "InvalidArgumentType", "expected %s, but got %s", want, got.Kind()))
}

// poll throws if the run has been cancelled. Every loop calls it.
func (m *machine) poll() {
	if m.stopped.Load() {
		m.cancel()
	}
}

//go:noinline
func (m *machine) cancel() { panic(thrown{m.ctx.Err()}) }

// read returns the place of a slot that the operator being compiled reads.
func (m *machine) read(slot sema.Slot) *value.Value {
	m.readWhole[slot] = true
	return m.readProperties(slot)
}

// readProperties is read for an operator that does not need the ends or the type of a relationship.
func (m *machine) readProperties(slot sema.Slot) *value.Value {
	m.live[slot] = true
	return &m.row[slot]
}

// write returns the place of a slot that the operator being compiled sets. Call it before compiling what it reads.
func (m *machine) write(slot sema.Slot) *value.Value {
	delete(m.live, slot)
	return &m.row[slot]
}

// cells is the places of some slots.
type cells []*value.Value

func (m *machine) readAll(slots []sema.Slot) cells { return collect(slots, m.read) }

// liveCells returns what an operator that holds rows back must keep of each.
func (m *machine) liveCells() cells { return m.readAll(slices.Sorted(maps.Keys(m.live))) }

func (c cells) save(dst []value.Value) []value.Value {
	for _, cell := range c {
		dst = append(dst, *cell)
	}
	return dst
}

func (c cells) restore(saved []value.Value) {
	for i, cell := range c {
		*cell = saved[i]
	}
}

func collect[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
