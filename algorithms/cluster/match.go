package cluster

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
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

// HubCommunities is the number of communities past which a node pairs none by itself, since that would pair them all.
// It is not stable API.
const HubCommunities = 100

// Overlaps counts what each community of c shares with each old one. The old ones are numbered below limit, and old
// gives those of a node, in order, and how many nodes it stands for. A pair that shares only nodes of over 100 old
// communities is left out, unless the new one has no other members.
func (c Cover) Overlaps(limit int, old func(v uint32) (communities []uint32, nodes int)) []Overlap {
	overlaps := alloc.Make[Overlap](len(c))[:0]
	latest := alloc.Make[int](limit) // one above the place of an old community's latest overlap
	type hub struct {
		communities []uint32
		nodes       int
	}
	var hubs []hub
	for community, members := range c {
		first := len(overlaps)
		pair := func(communities []uint32, nodes int) {
			for _, number := range communities {
				if latest[number] <= first {
					overlaps = append(overlaps, Overlap{Pair: Pair{int64(number), uint32(community)}})
					latest[number] = len(overlaps)
				}
				overlaps[latest[number]-1].Shared += nodes
			}
		}
		hubs = hubs[:0]
		for _, v := range members {
			if communities, nodes := old(v); len(communities) > HubCommunities {
				hubs = append(hubs, hub{communities, nodes})
			} else {
				pair(communities, nodes)
			}
		}
		slices.SortStableFunc(hubs, func(a, b hub) int { return len(a.communities) - len(b.communities) })
		for i, h := range hubs {
			if i == 0 && len(hubs) == len(members) {
				pair(h.communities, h.nodes)
				continue
			}
			for place := first; place < len(overlaps); place++ {
				if sorted.Contains(h.communities, uint32(overlaps[place].Old)) {
					overlaps[place].Shared += h.nodes
				}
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
