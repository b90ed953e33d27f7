package machine

import (
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// sink takes the machine's current row, and reports whether it wants more.
type sink = func() bool

// stage is a compiled operator. Each run of its pipeline calls open, then push for each row, then flush, which gives
// out any rows held back and frees the operator's memory. open and flush may be nil.
type stage struct {
	open  func()
	push  sink
	flush func()
	// batched, if not nil, compiles a way to push whole batches instead, or returns nil.
	batched func(layout) batchSink
}

func wantsMore() bool { return true }

// pipeline compiles operators that end in last. The result runs them on the current row.
func (m *machine) pipeline(steps plan.Pipeline, last sink) func() {
	run := m.pipelineInto(steps, stage{push: last})
	return func() { run() }
}

// pipelineInto is pipeline with a result that reports whether the first operator wants more.
func (m *machine) pipelineInto(steps plan.Pipeline, last stage) sink {
	var opens, flushes []func()
	next := last
	m.keepRowPlaces(steps)
	for _, step := range slices.Backward(steps) {
		compiled := m.operatorStage(step.Op, m.counting(step, next))
		next = compiled
		if load, ok := step.Op.(*sema.Load); ok {
			flushes = m.leavingRow(load, flushes)
		}
		if compiled.open != nil {
			opens = append(opens, compiled.open)
		}
		if compiled.flush != nil {
			flushes = append(flushes, compiled.flush)
		}
	}
	slices.Reverse(flushes)
	return func() bool {
		for _, open := range opens {
			open()
		}
		more := next.push()
		for _, flush := range flushes {
			flush()
		}
		return more
	}
}

func (m *machine) operatorStage(op any, following stage) stage {
	next := following.push
	switch op := op.(type) {
	case *plan.Scan:
		return m.scan(op, following)
	case *plan.Seek:
		return m.seek(op, next)
	case *plan.SeekRels:
		return m.seekRels(op, following)
	case *plan.HashJoin:
		return m.hashJoin(op, following)
	case *plan.Expand:
		return m.expand(op, following)
	case *plan.Walk:
		return m.walk(op, next)
	case *plan.Shortest:
		return m.shortest(op, next)
	case *sema.Select:
		return m.selectPaths(op, next)
	case *plan.Ends:
		return m.ends(op, next)
	case *plan.Optional:
		return m.optional(op, next)
	case *plan.Apply:
		if op.BatchRows != nil {
			return m.inTransactions(op, m.apply(op, next))
		}
		return m.apply(op, next)
	case *plan.Group:
		return m.group(op, next)
	case *plan.Sort:
		return m.sort(op, next)
	case *plan.Cutoff:
		return m.cutoff(op, following)
	case *plan.Union:
		return m.union(op, next)
	case *plan.Barrier:
		return m.barrier(next)
	case *plan.Parallel:
		return m.parallel(op, following)
	case *plan.Merge:
		return m.merge(op, next)
	case *plan.Foreach:
		return then(m.foreach(op), next)
	case *sema.Filter:
		return m.filter(op, following)
	case *sema.Project:
		return m.project(op, next)
	case *sema.Unwind:
		return m.unwind(op, next)
	case *sema.Load:
		return m.load(op, next)
	case *sema.Distinct:
		return m.distinct(op, next)
	case *sema.Page:
		return m.page(op, next)
	case *sema.Call:
		return m.call(op, next)
	case *sema.Create:
		return then(m.create(op, false), next)
	case *sema.Set:
		return then(m.set(op), next)
	case *plan.Delete:
		return m.delete(op, next)
	case *sema.Schema:
		return then(func() { m.changeSchema(op.Command) }, next)
	}
	panic(fmt.Sprintf("exec: unknown operator %T", op))
}

// then is the stage that does something for each row and passes it on.
func then(do func(), next sink) stage {
	return stage{push: func() bool {
		do()
		return next()
	}}
}

func inSequence(actions []func()) func() {
	return func() {
		for _, act := range actions {
			act()
		}
	}
}
