package commonneighbors

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// CoreGrowth estimates the size of the densest clique after each of some rounds that link the nodes with count
// neighbours in common, for as long as it grows. A node that has so many in a clique shares them with all its members,
// and so joins it. The time is near linear.
func CoreGrowth(g *graph.Graph, count, rounds int) (sizes []int) {
	var core []uint32
	links, inCore := alloc.Make[int32](g.N()), alloc.Make[bool](g.N())
	join := func(v uint32) {
		core, inCore[v] = append(core, v), true
		for _, u := range g.Neighbors(v) {
			links[u]++
		}
	}
	byDegree := cluster.Identity(g.N())
	slices.SortStableFunc(byDegree, func(u, v uint32) int { return g.Degree(v) - g.Degree(u) })
	for _, v := range byDegree {
		if int(links[v]) == len(core) {
			join(v)
		}
	}
	for seen := 0; len(sizes) < rounds && seen < len(core); sizes = append(sizes, len(core)) {
		var joining []uint32
		for _, v := range core[seen:] {
			for _, u := range g.Neighbors(v) {
				if !inCore[u] && int(links[u]) >= count {
					joining, inCore[u] = append(joining, u), true
				}
			}
		}
		seen = len(core)
		for _, v := range joining {
			join(v)
		}
	}
	return sizes
}
