package machine

import (
	"github.com/cgdb/cgdb/exec/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

// barrier holds back every row until the operators before it have finished.
func (m *machine) barrier(next sink) stage {
	var held memory.Rows
	cells := m.liveCells()
	row := make([]value.Value, len(cells))
	return stage{
		open: func() { held = m.budget.NewRows(len(cells)) },
		push: func() bool {
			held.Add(cells.save(row[:0]))
			return true
		},
		flush: func() {
			m.replay(&held, cells, next)
			held.Free()
		},
	}
}
