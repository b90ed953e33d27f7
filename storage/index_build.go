package storage

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// postingList gathers postings in order of node, and then sorts them. While every key is an integer, as ids and
// community labels mostly are, it keeps them bare, in a third of the memory and hidden from the garbage collector.
type postingList struct {
	nodes []NodeID
	ints  []int64
	keys  []value.Value // replaces ints from the first other key on
}

// add adds what an index holds for one node's value. About expected postings will be added in all.
func (l *postingList) add(ix *index, node NodeID, v value.Value, expected int) {
	if !ix.Elements || v.Kind() != value.KindList {
		l.addKey(node, v, expected)
		return
	}
	items := v.List()
	if !slices.IsSortedFunc(items, value.Order) {
		items = slices.SortedFunc(slices.Values(items), value.Order)
	}
	for i, item := range items {
		if i == 0 || !value.Equivalent(items[i-1], item) {
			l.addKey(node, item, expected)
		}
	}
}

func (l *postingList) addKey(node NodeID, key value.Value, expected int) {
	if key.IsNull() {
		return
	}
	if l.nodes == nil {
		l.nodes, l.ints = make([]NodeID, 0, expected), make([]int64, 0, expected)
	}
	if l.keys == nil && key.Kind() != value.KindInt {
		l.keys = make([]value.Value, 0, cap(l.nodes))
		for _, earlier := range l.ints {
			l.keys = append(l.keys, value.Int(earlier))
		}
		l.ints = nil
	}
	l.nodes = append(l.nodes, node)
	if l.keys == nil {
		l.ints = append(l.ints, key.Int())
	} else {
		l.keys = append(l.keys, key)
	}
}

func (l *postingList) size() int { return len(l.nodes) }

func (l *postingList) at(i int) posting {
	if l.keys == nil {
		return posting{key: value.Int(l.ints[i]), node: l.nodes[i]}
	}
	return posting{key: l.keys[i], node: l.nodes[i]}
}

// appendEdits appends the postings from up to to.
func (l *postingList) appendEdits(dst []edit[posting], from, to int, gone bool) []edit[posting] {
	dst = slices.Grow(dst, to-from)
	for i := from; i < to; i++ {
		dst = append(dst, edit[posting]{l.at(i), gone})
	}
	return dst
}

func (l *postingList) sort() {
	if slices.IsSorted(l.ints) && slices.IsSortedFunc(l.keys, value.Order) {
		return
	}
	if l.keys == nil {
		if low, high := slices.Min(l.ints), slices.Max(l.ints); uint64(high-low) <= 4*uint64(l.size()) {
			l.countingSort(low, high)
			return
		}
	}
	sorted := l.appendEdits(nil, 0, l.size(), false)
	slices.SortFunc(sorted, func(a, b edit[posting]) int { return comparePostings(a.entry, b.entry) })
	for i, e := range sorted {
		l.nodes[i] = e.entry.node
		if l.keys == nil {
			l.ints[i] = e.entry.key.Int()
		} else {
			l.keys[i] = e.entry.key
		}
	}
}

func (l *postingList) countingSort(low, high int64) {
	next := make([]int, high-low+2)
	for _, key := range l.ints {
		next[key-low+1]++
	}
	for i := range next[1:] {
		next[i+1] += next[i]
	}
	nodes := make([]NodeID, l.size())
	for i, key := range l.ints {
		nodes[next[key-low]] = l.nodes[i]
		next[key-low]++
	}
	l.nodes, l.ints = nodes, l.ints[:0]
	for offset, end := range next {
		for len(l.ints) < end {
			l.ints = append(l.ints, low+int64(offset))
		}
	}
}

// indexChange gathers the edits to one index, for nodes in increasing order.
type indexChange struct{ removed, added postingList }

// replace notes that a node's value changes. About expected nodes will do so in all.
func (c *indexChange) replace(ix *index, node NodeID, old, now value.Value, expected int) {
	if !value.Equivalent(old, now) {
		c.removed.add(ix, node, old, expected)
		c.added.add(ix, node, now, expected)
	}
}
