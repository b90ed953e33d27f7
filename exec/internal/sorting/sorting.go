// Package sorting orders rows for ORDER BY, keeping only the first when a LIMIT follows.
package sorting

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// Sorter holds rows as their keys followed by their other values. When only the first rows are wanted, it sorts and
// cuts whenever it has twice as many, and then refuses at once any row that comes after the last that it kept.
type Sorter struct {
	watcher *abort.Watcher
	budget  *charged.Budget
	keys    []sema.SortKey
	held    charged.Rows
	wanted  int
	cutoff  []value.Value // the last row that was kept, once there has been a cut
	past    int           // how a first key that comes too late compares with that of cutoff
}

// sortEntry lets most comparisons be made without fetching the rows.
type sortEntry struct {
	prefix uint64
	row    int
}

// New makes a sorter, which can be opened any number of times.
func New(keys []sema.SortKey, w *abort.Watcher) *Sorter {
	s := &Sorter{keys: keys, watcher: w, past: 1}
	if keys[0].Descending {
		s.past = -1
	}
	return s
}

// Open begins a sort of rows of some width, of which only the first are wanted.
func (s *Sorter) Open(b *charged.Budget, width int, wanted int64) {
	s.budget = b
	s.held = b.NewRows(width)
	s.wanted = int(min(wanted, math.MaxInt/4)) // so that doubling it cannot overflow
	s.cutoff = nil
}

// Wants reports whether a row with these keys may be among those wanted.
func (s *Sorter) Wants(keys []value.Value) bool {
	return s.cutoff == nil || s.compare(keys, s.cutoff) < 0
}

// Refuses reports whether the first key alone rules a row out.
func (s *Sorter) Refuses(key value.Value) bool {
	return s.cutoff != nil && value.Order(key, s.cutoff[0]) == s.past
}

// Add takes a copy of a row.
func (s *Sorter) Add(row []value.Value) {
	const entryBytes, leastBatch = 16, 8
	s.held.Charge(entryBytes)
	s.held.Add(row)
	if s.held.Count >= 2*s.wanted+leastBatch {
		s.cut()
	}
}

// All yields the wanted rows in order.
func (s *Sorter) All() iter.Seq[[]value.Value] {
	return func(yield func([]value.Value) bool) {
		for _, entry := range s.sorted() {
			if !yield(s.held.At(entry.row)) {
				return
			}
		}
	}
}

// Free drops the rows and their charge.
func (s *Sorter) Free() {
	s.held.Free()
	s.budget, s.cutoff = nil, nil
}

func (s *Sorter) compare(a, b []value.Value) int {
	for i, key := range s.keys {
		if sign := value.Order(a[i], b[i]); sign != 0 && key.Descending {
			return -sign
		} else if sign != 0 {
			return sign
		}
	}
	return 0
}

func (s *Sorter) cut() {
	kept := s.budget.NewRows(s.held.Width)
	for _, entry := range s.sorted() {
		kept.Add(s.held.At(entry.row))
		s.cutoff = kept.At(kept.Count - 1)
	}
	s.held.Free()
	s.held = kept
}

// sorted returns the wanted rows in order.
func (s *Sorter) sorted() []sortEntry {
	entries := make([]sortEntry, s.held.Count)
	for i := range entries {
		entries[i] = sortEntry{value.OrderPrefix(s.held.At(i)[0]), i}
		if s.keys[0].Descending {
			entries[i].prefix = ^entries[i].prefix
		}
	}
	slices.SortFunc(entries, func(a, b sortEntry) int {
		s.watcher.Poll()
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return cmp.Or(s.compare(s.held.At(a.row), s.held.At(b.row)), a.row-b.row)
	})
	return entries[:min(len(entries), s.wanted)]
}
