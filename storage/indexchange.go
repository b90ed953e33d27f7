package storage

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// indexChange gathers the edits to one index, for nodes in increasing order.
type indexChange struct{ removed, added []edit[posting] }

// replace notes that a node's value changes. About expected nodes will do so in all.
func (c *indexChange) replace(ix *index, node NodeID, old, now value.Value, expected int) {
	if !value.Equivalent(old, now) {
		c.removed = ix.appendPostings(c.removed, edit[posting]{posting{key: old, node: node}, true}, expected)
		c.added = ix.appendPostings(c.added, edit[posting]{posting{key: now, node: node}, false}, expected)
	}
}

func (ix *index) appendPostings(dst []edit[posting], whole edit[posting], expected int) []edit[posting] {
	v := whole.entry.key
	if v.IsNull() {
		return dst
	}
	if dst == nil {
		dst = make([]edit[posting], 0, expected)
	}
	if !ix.Elements || v.Kind() != value.KindList {
		return append(dst, whole)
	}
	for _, item := range v.List() {
		if whole.entry.key = item; !item.IsNull() {
			dst = append(dst, whole)
		}
	}
	return dst
}

// sortPostings sorts edits that are in order of node, and drops repeats.
func sortPostings(edits []edit[posting]) []edit[posting] {
	compare := func(a, b edit[posting]) int { return comparePostings(a.entry, b.entry) }
	if !slices.IsSortedFunc(edits, compare) {
		if sorted := sortSmallIntegers(edits); sorted != nil {
			edits = sorted
		} else {
			slices.SortFunc(edits, compare)
		}
	}
	return slices.CompactFunc(edits, func(a, b edit[posting]) bool { return a.entry.node == b.entry.node && compare(a, b) == 0 })
}

// sortSmallIntegers is a counting sort for integer keys in a narrow range, as community labels are.
// It returns nil for any others.
func sortSmallIntegers(edits []edit[posting]) []edit[posting] {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i := range edits {
		key := edits[i].entry.key
		if key.Kind() != value.KindInt {
			return nil
		}
		low, high = min(low, key.Int()), max(high, key.Int())
	}
	if uint64(high-low) > 4*uint64(len(edits)) {
		return nil
	}
	next := make([]int, high-low+2)
	for i := range edits {
		next[edits[i].entry.key.Int()-low+1]++
	}
	for i := range next[1:] {
		next[i+1] += next[i]
	}
	sorted := make([]edit[posting], len(edits))
	for _, e := range edits {
		at := &next[e.entry.key.Int()-low]
		sorted[*at] = e
		*at++
	}
	return sorted
}
