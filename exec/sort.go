package exec

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// sorter holds rows as their keys followed by their live slots. When only the first rows are wanted, it sorts and
// cuts whenever it has twice as many, and then refuses at once any row that comes after the last that it kept.
type sorter struct {
	*machine
	keys   []sema.SortKey
	held   rows
	wanted int
	cutoff []value.Value
}

// sortEntry lets most comparisons be made without fetching the rows.
type sortEntry struct {
	prefix uint64
	row    int
}

func (m *machine) sort(op *plan.Sort, next sink) stage {
	const entryBytes, leastBatch = 16, 8
	s := &sorter{machine: m, keys: op.Keys}
	m.sorters[op] = s
	cells := m.liveCells()
	exprs := collect(op.Keys, func(key sema.SortKey) expr { return m.expr(key.Expr) })
	bounds := m.bounds(cmp.Or(op.Top, &sema.Page{}))
	row := make([]value.Value, len(exprs), len(exprs)+len(cells))
	return stage{
		open: func() {
			_, to := bounds()
			s.held, s.wanted, s.cutoff = m.newRows(cap(row)), int(min(to, math.MaxInt/4)), nil
		},
		push: func() bool {
			evaluate(row, exprs)
			if s.cutoff == nil || s.compare(row, s.cutoff) < 0 {
				s.held.charge(entryBytes)
				s.held.add(cells.save(row))
				if s.held.count >= 2*s.wanted+leastBatch {
					s.cut()
				}
			}
			return s.wanted > 0
		},
		flush: func() {
			for _, entry := range s.sorted() {
				m.poll()
				cells.restore(s.held.at(entry.row)[len(exprs):])
				if !next() {
					break
				}
			}
			s.held.free()
			s.cutoff = nil
		},
	}
}

func (m *machine) cutoff(op *plan.Cutoff, next stage) stage {
	s, key := m.sorters[op.Sort], m.expr(op.Key)
	past := 1
	if op.Sort.Keys[0].Descending {
		past = -1
	}
	hopeless := func(v value.Value) bool { return s.cutoff != nil && value.Order(v, s.cutoff[0]) == past }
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
					kept.Words[row] = value.Bool(!hopeless(column.At(row))).Bits()
				}
				b.keep(kept.Words)
			}
			return len(b.Nodes) == 0 || take(b)
		}
	}
	return stage{push: func() bool { return hopeless(key()) || next.push() }, batched: batched}
}

func (s *sorter) compare(a, b []value.Value) int {
	for i, key := range s.keys {
		if sign := value.Order(a[i], b[i]); sign != 0 && key.Descending {
			return -sign
		} else if sign != 0 {
			return sign
		}
	}
	return 0
}

func (s *sorter) cut() {
	kept := s.newRows(s.held.width)
	for _, entry := range s.sorted() {
		kept.add(s.held.at(entry.row))
		s.cutoff = kept.at(kept.count - 1)
	}
	s.held.free()
	s.held = kept
}

// sorted returns the wanted rows in order.
func (s *sorter) sorted() []sortEntry {
	entries := make([]sortEntry, s.held.count)
	for i := range entries {
		entries[i] = (sortEntry{value.OrderPrefix(s.held.at(i)[0]), i})
		if s.keys[0].Descending {
			entries[i].prefix = ^entries[i].prefix
		}
	}
	slices.SortFunc(entries, func(a, b sortEntry) int {
		s.poll()
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return cmp.Or(s.compare(s.held.at(a.row), s.held.at(b.row)), a.row-b.row)
	})
	return entries[:min(len(entries), s.wanted)]
}
