package machine

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// selectPaths keeps the first paths, or the first lengths, between each two ends. Its rows come shortest first.
func (m *machine) selectPaths(op *sema.Select, next sink) stage {
	const pairBytes = 64
	type tally struct{ count, length int }
	var (
		seen map[[2]storage.NodeID]tally
		held charged.Account
	)
	from, to, length := m.read(op.From), m.read(op.To), m.expr(op.Length)
	return stage{
		open: func() { seen, held = map[[2]storage.NodeID]tally{}, m.budget.NewAccount() },
		push: func() bool {
			ends, hops := [2]storage.NodeID{from.Node(), to.Node()}, int(length().Int())
			last, known := seen[ends]
			if !known {
				held.Charge(pairBytes)
			}
			if !known || !op.Groups || hops > last.length {
				last = tally{last.count + 1, hops}
				seen[ends] = last
			}
			return last.count > op.Count || next()
		},
		flush: func() {
			seen = nil
			held.Release()
		},
	}
}
