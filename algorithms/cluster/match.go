package cluster

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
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

// Overlaps counts what each community of c shares with each old one. The old ones are numbered below limit, and old
// gives those of a node and how many nodes it stands for.
func (c Cover) Overlaps(limit int, old func(v uint32) (communities []uint32, nodes int)) []Overlap {
	overlaps := alloc.Make[Overlap](len(c))[:0]
	latest := alloc.Make[int](limit) // one above the place of an old community's latest overlap
	for community, members := range c {
		first := len(overlaps)
		for _, v := range members {
			communities, nodes := old(v)
			for _, number := range communities {
				if latest[number] <= first {
					overlaps = append(overlaps, Overlap{Pair: Pair{int64(number), uint32(community)}})
					latest[number] = len(overlaps)
				}
				overlaps[latest[number]-1].Shared += nodes
			}
		}
	}
	return overlaps
}

// Match hands old ids on to new communities, one to one. The largest overlap is served first; then the closest pair,
// the lowest id and the lowest number. It reorders overlaps.
func Match(overlaps []Overlap) map[uint32]int64 {
	slices.SortFunc(overlaps, func(a, b Overlap) int {
		return cmp.Or(b.Shared-a.Shared, a.Apart-b.Apart, cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New))
	})
	ids, taken := make(map[uint32]int64, len(overlaps)), make(map[int64]bool, len(overlaps))
	for _, overlap := range overlaps {
		if _, served := ids[overlap.New]; !served && !taken[overlap.Old] {
			ids[overlap.New], taken[overlap.Old] = overlap.Old, true
		}
	}
	return ids
}
