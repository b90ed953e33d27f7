package storage

import (
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// postingList gathers postings, and then sorts them. While the keys are all integers, or all times of one shape, it
// keeps them bare, in a third of the memory and hidden from the garbage collector.
type postingList struct {
	ids   []uint32
	ends  [][2]NodeID // nil for nodes
	shape value.Shape // of the bare keys
	ints  []int64
	keys  []value.Value // replaces ints from the first other key on
	runs
}

// add adds what an index holds for one element's key. About expected postings will be added in all.
func (l *postingList) add(ix *index, e element, key value.Value, expected int) {
	if !ix.Elements || key.Kind() != value.KindList {
		l.addKey(ix, e, key, expected)
		return
	}
	items := key.List()
	if !slices.IsSortedFunc(items, value.Order) {
		items = slices.SortedFunc(slices.Values(items), value.Order)
	}
	for i, item := range items {
		if i == 0 || !value.Equivalent(items[i-1], item) {
			l.addKey(ix, e, item, expected)
		}
	}
}

func (l *postingList) addKey(ix *index, e element, key value.Value, expected int) {
	if key.IsNull() {
		return
	}
	l.append(ix, e, key, l.most(expected))
	if l.fills(key) {
		l.endRun(ix)
	}
}

func (l *postingList) append(ix *index, e element, key value.Value, expected int) {
	if l.size() == 0 && (key.Kind() == value.KindInt || key.Kind().IsMoment()) {
		l.shape = key.Shape()
	}
	if l.keys == nil && key.Shape() != l.shape {
		l.keys = make([]value.Value, 0, max(expected, l.size()))
		for _, earlier := range l.ints {
			l.keys = append(l.keys, l.shape.With(uint64(earlier)))
		}
		l.ints = nil
	}
	l.ids = appendExpecting(l.ids, e.id, expected)
	if ix.OfRels {
		l.ends = appendExpecting(l.ends, e.ends, expected)
	}
	if l.keys == nil {
		l.ints = appendExpecting(l.ints, key.Int(), expected)
	} else {
		l.keys = append(l.keys, key)
	}
}

func appendExpecting[T any](items []T, item T, expected int) []T {
	if items == nil {
		items = make([]T, 0, expected)
	}
	return append(items, item)
}

func (l *postingList) size() int { return len(l.ids) }

func (l *postingList) at(i int) (p posting) {
	p.id = l.ids[i]
	if l.ends != nil {
		p.ends = l.ends[i]
	}
	if l.keys == nil {
		p.key = l.shape.With(uint64(l.ints[i]))
	} else {
		p.key = l.keys[i]
	}
	return p
}

// appendEdits appends the postings from up to to.
func (l *postingList) appendEdits(dst []edit[posting], from, to int, gone bool) []edit[posting] {
	dst = slices.Grow(dst, to-from)
	for i := from; i < to; i++ {
		dst = append(dst, edit[posting]{l.at(i), gone})
	}
	return dst
}

func (l *postingList) isSorted() bool {
	for i := 1; i < l.size(); i++ {
		if comparePostings(l.at(i-1), l.at(i)) > 0 {
			return false
		}
	}
	return true
}

// sort orders the postings by number, then by a word of each key, and last by whatever the words leave open.
func (l *postingList) sort() {
	if l.isSorted() {
		return
	}
	if l.keys == nil && l.ends == nil && slices.IsSorted(l.ids) {
		if low, high := slices.Min(l.ints), slices.Max(l.ints); uint64(high-low) <= 4*uint64(l.size()) {
			l.countingSort(low, high)
			return
		}
	}
	order, words := make([]uint32, l.size()), make([]uint64, l.size())
	for i, id := range l.ids {
		order[i], words[i] = uint32(i), uint64(id)
	}
	order, words = radixSort(order, words)
	allLists := !slices.ContainsFunc(l.keys, func(key value.Value) bool { return len(key.List()) == 0 })
	for i, at := range order {
		words[i] = l.word(at, allLists)
	}
	order, words = radixSort(order, words)
	for from, to := 0, 0; from < len(order) && l.keys != nil; from = to {
		for to < len(order) && words[to] == words[from] {
			to++
		}
		slices.SortFunc(order[from:to], func(a, b uint32) int { return comparePostings(l.at(int(a)), l.at(int(b))) })
	}
	l.ids, l.ends = reordered(l.ids, order), reordered(l.ends, order)
	l.ints, l.keys = reordered(l.ints, order), reordered(l.keys, order)
}

// countingSort is for nodes in order whose keys lie close together. It indexes a clustering in a fraction of the time.
func (l *postingList) countingSort(low, high int64) {
	next := make([]int, high-low+1)
	for _, key := range l.ints {
		next[key-low]++
	}
	countsToStarts(next)
	ids := make([]uint32, l.size())
	for i, key := range l.ints {
		ids[next[key-low]] = l.ids[i]
		next[key-low]++
	}
	l.ids, l.ints = ids, l.ints[:0]
	for offset, end := range next {
		for len(l.ints) < end {
			l.ints = append(l.ints, low+int64(offset))
		}
	}
}

// word never contradicts the order of the keys, and settles that of bare ones. If all are lists, their first items tell.
func (l *postingList) word(i uint32, allLists bool) uint64 {
	switch {
	case l.keys == nil:
		return uint64(l.ints[i]) ^ 1<<63
	case allLists:
		return value.OrderPrefix(l.keys[i].List()[0])
	}
	return value.OrderPrefix(l.keys[i])
}

// radixSort sorts words, and items along with them. Ties keep their order.
func radixSort(items []uint32, words []uint64) ([]uint32, []uint64) {
	const widestDigit = 12 // the places to which a pass writes must stay in the processor's cache
	if slices.IsSorted(words) {
		return items, words
	}
	least := slices.Min(words)
	width, digitBits := bits.Len64(slices.Max(words)-least), min(bits.Len(uint(len(words))), widestDigit)
	spareItems, spareWords, next := make([]uint32, len(items)), make([]uint64, len(words)), make([]int, 1<<digitBits)
	for shift := 0; shift < width; shift += digitBits {
		digit := func(word uint64) uint64 { return (word - least) >> shift & (1<<digitBits - 1) }
		clear(next)
		for _, word := range words {
			next[digit(word)]++
		}
		countsToStarts(next)
		for i, word := range words {
			at := &next[digit(word)]
			spareItems[*at], spareWords[*at] = items[i], word
			*at++
		}
		items, spareItems = spareItems, items
		words, spareWords = spareWords, words
	}
	return items, words
}

// countsToStarts replaces each count with the sum of those before it.
func countsToStarts(counts []int) {
	total := 0
	for i, count := range counts {
		counts[i] = total
		total += count
	}
}

func reordered[T any](items []T, order []uint32) []T {
	if items == nil {
		return nil
	}
	result := make([]T, len(order))
	for i, at := range order {
		result[i] = items[at]
	}
	return result
}
