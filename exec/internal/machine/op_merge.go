package machine

import (
	"github.com/cgdb/cgdb/exec/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
)

// merge finds all of a row's matches before it changes any, and each row sees what the rows before it wrote.
func (m *machine) merge(op *plan.Merge, next sink) stage {
	onMatch, onCreate := then(m.set(op.OnMatch), next).push, m.set(op.OnCreate)
	create := m.create(op.Create, true)
	var matches memory.Rows
	cells := m.readAll(op.Match.New)
	row := make([]value.Value, len(cells))
	search := m.pipeline(op.Pipeline, func() bool {
		matches.Add(cells.save(row[:0]))
		return true
	})
	mapEach(op.Match.New, m.write)
	return stage{push: func() bool {
		matches = m.budget.NewRows(len(cells))
		search()
		if matches.Count == 0 {
			create()
			onCreate()
			return next()
		}
		defer matches.Free()
		return m.replay(&matches, cells, onMatch)
	}}
}
