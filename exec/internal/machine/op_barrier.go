package machine

import (
	"fmt"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// barrier holds back every row until the operators before it have finished.
func (m *machine) barrier(next sink) stage {
	var held charged.Rows
	cells := m.liveCells()
	row := make([]value.Value, len(cells))
	return stage{
		open: func() { held = m.budget.NewRows(len(cells)) },
		push: func() bool {
			held.Add(cells.save(row[:0]))
			return true
		},
		flush: func() {
			m.noteHeldRows(&held)
			m.replay(&held, cells, next)
			held.Free()
		},
	}
}

// noteHeldRows tells the user who expects a file to stream that much of it is in memory.
func (m *machine) noteHeldRows(held *charged.Rows) {
	const muchBytes = 64 << 20
	if held.Bytes() > muchBytes && len(m.executable.Statement.Loads) > 0 {
		m.Notices.Add(fmt.Sprintf("%s waited in memory, as a clause must see all the writes before it; "+
			"they stream if all the clauses that write are in one CALL (row) { ... } IN TRANSACTIONS, with nothing after it", diag.Count(held.Count, "row")))
	}
}
