package machine

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
)

// merge finds all of a row's matches before it changes any, and each row sees what the rows before it wrote.
func (m *machine) merge(op *plan.Merge, next sink) stage {
	onMatch, onCreate := then(m.set(op.OnMatch), next).push, m.set(op.OnCreate)
	create := m.create(op.Create, true)
	cells := m.readAll(op.Match.New)
	// Most rows have at most one match, which is kept without allocating.
	first, row := make([]value.Value, len(cells)), make([]value.Value, len(cells))
	var found bool
	var others charged.Rows
	search := m.pipeline(op.Pipeline, func() bool {
		if found {
			others.Add(cells.save(row[:0]))
		} else {
			found, first = true, cells.save(first[:0])
		}
		return true
	})
	mapEach(op.Match.New, m.write)
	return stage{push: func() bool {
		found, others = false, m.budget.NewRows(len(cells))
		search()
		if !found {
			create()
			onCreate()
			return next()
		}
		cells.restore(first)
		more := onMatch() && m.replay(&others, cells, onMatch)
		others.Free()
		return more
	}}
}
