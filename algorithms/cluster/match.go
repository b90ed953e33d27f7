package cluster

import (
	"cmp"
	"slices"
)

// Pair names an old community by its id and a new one by its number.
type Pair struct {
	Old int64
	New uint32
}

// Overlap counts the nodes that an old and a new community share.
type Overlap struct {
	Pair
	Shared int
	// Apart counts the nodes that only one of the two has. It settles ties, and may be left 0.
	Apart int
}

// Match hands old ids on to new communities, one to one. The largest overlap is served first; then the closest pair,
// the lowest id and the lowest number. It reorders overlaps.
func Match(overlaps []Overlap) map[uint32]int64 {
	slices.SortFunc(overlaps, func(a, b Overlap) int {
		return cmp.Or(b.Shared-a.Shared, a.Apart-b.Apart, cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New))
	})
	ids, taken := map[uint32]int64{}, map[int64]bool{}
	for _, overlap := range overlaps {
		if _, served := ids[overlap.New]; !served && !taken[overlap.Old] {
			ids[overlap.New], taken[overlap.Old] = overlap.Old, true
		}
	}
	return ids
}
