package percolate

import (
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
)

// surroundings returns the nodes of the k-cliques through an edge and of those adjacent to them, and perhaps more, in any order.
// It returns nil if there can be no such clique.
func (u *updater) surroundings(edge Edge) []uint32 {
	first, second := u.neighbors(edge.U), u.neighbors(edge.V)
	if u.settings.K == 2 {
		return slices.Concat(first, second)
	}
	shared := u.placesOfNeighbors(nil, first, edge.V)
	if len(shared) < u.settings.K-2 {
		return nil
	}
	region := []uint32{edge.U, edge.V}
	for _, place := range shared {
		region = append(region, first[place])
	}
	var places []uint32
	for _, around := range [...][]uint32{first, second} {
		ties := alloc.Make[int32](len(around)) // how many of the shared neighbours each of an end's has
		for _, place := range shared {
			places = u.placesOfNeighbors(places[:0], around, first[place])
			for _, tied := range places {
				if ties[tied]++; int(ties[tied]) == u.settings.K-2 {
					region = append(region, around[tied])
				}
			}
		}
	}
	return region
}

// tally sorts some nodes, and yields each with the number of times that it comes.
func tally(nodes []uint32) iter.Seq2[uint32, int] {
	slices.Sort(nodes)
	return func(yield func(uint32, int) bool) {
		for from, to := 0, 1; from < len(nodes); to++ {
			if to < len(nodes) && nodes[to] == nodes[from] {
				continue
			}
			if !yield(nodes[from], to-from) {
				return
			}
			from = to
		}
	}
}

// frontier returns the nodes outside the patch that might extend one of its communities.
// A community with no frontier is a whole community of the graph.
func (u *updater) frontier(p *patch, members []uint32) (frontier []uint32) {
	lists := alloc.Make[[]uint32](len(members))
	for i, v := range members {
		lists[i] = u.neighbors(v)
	}
	// Such a node is in K-1 of the lists, so the longest K-2, which may be those of hubs, need only be searched.
	slices.SortFunc(lists, func(a, b []uint32) int { return len(b) - len(a) })
	longest := lists[:u.settings.K-2]
	others := slices.Concat(lists[u.settings.K-2:]...)
	u.budget -= len(others)
	for v, ties := range tally(others) {
		for _, list := range longest {
			if sorted.Contains(list, v) {
				ties++
			}
		}
		if ties >= u.settings.K-1 && !sorted.Contains(p.region, v) {
			frontier = append(frontier, v)
		}
	}
	return frontier
}

// placesOfNeighbors appends the places that v's neighbours have in an increasing list.
func (u *updater) placesOfNeighbors(dst, list []uint32, v uint32) []uint32 {
	neighbors := u.neighbors(v)
	u.budget -= min(len(list), len(neighbors))
	return sorted.CommonPlaces(dst, list, neighbors)
}
