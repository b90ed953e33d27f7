package machine

import (
	"cmp"

	"github.com/cgdb/cgdb/exec/internal/sorting"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

func (m *machine) sort(op *plan.Sort, next sink) stage {
	s := sorting.New(op.Keys, &m.Watcher)
	m.sorters[op] = s
	cells := m.liveCells()
	exprs := mapEach(op.Keys, func(key sema.SortKey) expr { return m.expr(key.Expr) })
	bounds := m.pageBounds(cmp.Or(op.Top, &sema.Page{}))
	row := make([]value.Value, len(exprs), len(exprs)+len(cells))
	var wanted int64
	return stage{
		open: func() {
			_, wanted = bounds()
			s.Open(&m.budget, cap(row), wanted)
		},
		push: func() bool {
			if s.Wants(evaluate(row, exprs)) {
				s.Add(cells.save(row))
			}
			return wanted > 0
		},
		flush: func() {
			for sorted := range s.All() {
				m.Poll()
				cells.restore(sorted[len(exprs):])
				if !next() {
					break
				}
			}
			s.Free()
		},
	}
}

// cutoff drops, as early as it can, the rows that a later sort would refuse.
func (m *machine) cutoff(op *plan.Cutoff, next stage) stage {
	s, key := m.sorters[op.Sort], m.expr(op.Key)
	batched := func(l layout) batchSink {
		keys := m.vector(op.Key, l)
		if keys == nil {
			return nil
		}
		var kept value.Column
		take := m.feed(next, l)
		return func(b *batch) bool {
			if column := keys(b); column != nil {
				for row := range kept.SetWords(value.KindBool, len(b.Nodes)) {
					kept.Words[row] = value.Bool(!s.Refuses(column.At(row))).Bits()
				}
				b.keep(kept.Words)
			}
			return len(b.Nodes) == 0 || take(b)
		}
	}
	return stage{push: func() bool { return s.Refuses(key()) || next.push() }, batched: batched}
}
