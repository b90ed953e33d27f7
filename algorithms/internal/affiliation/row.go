package affiliation

import (
	"cmp"
	"slices"
)

// entry is the strength of a node's affiliation with one community.
type entry struct {
	column   uint32
	strength float32
}

// row is all that the model knows of a node.
type row struct {
	entries []entry // in order of their columns
	degree  float32
	noise   float32 // how many of its edges only the background explained when it was last fitted
}

// sortEntries puts the entries in order, and adds up those of one column.
func (r *row) sortEntries() {
	if len(r.entries) < 2 {
		return
	}
	slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
	kept := r.entries[:1]
	for _, e := range r.entries[1:] {
		if last := &kept[len(kept)-1]; last.column == e.column {
			last.strength += e.strength
		} else {
			kept = append(kept, e)
		}
	}
	r.entries = kept
}

// strength returns the row's strength in a column.
func (r *row) strength(column uint32) float32 {
	at, found := slices.BinarySearchFunc(r.entries, column, func(e entry, column uint32) int { return cmp.Compare(e.column, column) })
	if !found {
		return 0
	}
	return r.entries[at].strength
}

// long reports whether the row is better searched than read. Every neighbour of a hub would otherwise pay for all
// its communities.
func (r *row) long() bool { return len(r.entries) > 32 }

// dot returns F_u·F_v.
func (r *row) dot(other *row) (sum float64) {
	if len(r.entries) > len(other.entries) {
		r, other = other, r
	}
	for _, e := range r.entries {
		sum += float64(e.strength) * float64(other.strength(e.column))
	}
	return sum
}
