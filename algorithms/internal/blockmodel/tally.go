package blockmodel

import "github.com/cgdb/cgdb/internal/alloc"

// tally adds up rows by the groups of their columns.
type tally struct {
	layout
	counts []int32
	used   []uint32 // the columns whose count is not 0
}

func newTally(l layout) *tally {
	return &tally{layout: l, counts: alloc.Make[int32](l.width()), used: alloc.Make[uint32](l.width() + 1)[:0]}
}

func (t *tally) addArcs(l *level, v uint32, groups []uint32) {
	shape, counts, used, n := t.layout, t.counts, t.used[:cap(t.used)], len(t.used)
	for _, e := range l.arcs(v) {
		column := shape.column(groups[shape.node(e.column)], shape.side(e.column))
		before := counts[column]
		counts[column], used[n] = before+e.count, column
		if before == 0 {
			n++
		}
	}
	t.used = used[:n]
}

func (t *tally) addClasses(l *level, v uint32) {
	for _, e := range l.entries[l.rows[v].classes:l.rows[v].end] {
		column := e.column - l.firstClass() + t.firstClass()
		if t.counts[column] == 0 {
			t.used = append(t.used, column)
		}
		t.counts[column] += e.count
	}
}

// toward returns the edges to a group and from it.
func (t *tally) toward(group uint32) (out, in int32) {
	out = t.counts[t.column(group, outward)]
	if t.directed == 1 {
		in = t.counts[t.column(group, inward)]
	}
	return out, in
}

// drain appends the counts, but for those of one group, and clears the tally.
func (t *tally) drain(entries []entry, except uint32) []entry {
	for _, column := range t.used {
		if t.node(column) != except {
			entries = append(entries, entry{column, t.counts[column]})
		}
		t.counts[column] = 0
	}
	t.used = t.used[:0]
	return entries
}

func (t *tally) clear() {
	for _, column := range t.used {
		t.counts[column] = 0
	}
	t.used = t.used[:0]
}
