package machine

import (
	"context"
	"sync/atomic"

	"github.com/cgdb/cgdb/query/plan"
)

// Profile runs the plan without yielding its rows, and adds to each step's count the rows that it gave.
func (e *Executable) Profile(ctx context.Context, request Request, rowCounts map[*plan.Step]*atomic.Int64) (Counts, error) {
	request.Yield = nil
	run := newExecution(ctx, request)
	defer run.budget.End()
	m := e.newMachine(rowCounts)
	m.compileMain()
	_, err := m.execute(ctx, run, m.main)
	run.counts.Bytes = run.written.Bytes()
	return run.counts, err
}

// counting returns next, made to count the rows that a step gives it if the run is being profiled.
func (m *machine) counting(step *plan.Step, next stage) stage {
	total := m.profile[step]
	if total == nil {
		return next
	}
	var count int64
	m.resets = append(m.resets, func() { total.Add(count) })
	return stage{
		push: then(func() { count++ }, next.push).push,
		batched: func(l layout) batchSink {
			take := m.takesBatches(next, l)
			if take == nil {
				return nil
			}
			return func(b *batch) bool {
				count += int64(len(b.Nodes))
				return take(b)
			}
		},
	}
}
