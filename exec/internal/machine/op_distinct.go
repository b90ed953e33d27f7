package machine

import (
	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

func (m *machine) distinct(op *sema.Distinct, next sink) stage {
	var seen keytable.Table
	cells, key := m.readAll(op.Slots), make([]value.Value, len(op.Slots))
	return stage{
		open: func() { seen = keytable.New(&m.budget, len(cells)) },
		push: func() bool {
			_, fresh := seen.Add(cells.save(key[:0]))
			return !fresh || next()
		},
		flush: seen.Free,
	}
}
