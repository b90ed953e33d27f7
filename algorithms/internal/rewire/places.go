package rewire

import (
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// place is where a node lies in its graph. No swap changes it.
type place struct {
	component uint32 // from 1
	// height is the round in which the node falls if all leaves are cut off again and again, or inCore if it never does.
	height     uint32
	coreDegree int32
	side       uint8 // 0 or 1 in a bipartite component, and otherwise 0
}

func locate(g *graph.Graph) []place {
	places := alloc.Make[place](g.N())
	findComponents(g, places)
	findHeights(g, places)
	return places
}

// findComponents sets each node's component and side.
func findComponents(g *graph.Graph, places []place) {
	var members []uint32
	for root := range uint32(g.N()) {
		if places[root].component != 0 {
			continue
		}
		places[root].component = root + 1
		members = append(members[:0], root)
		bipartite := true
		for i := 0; i < len(members); i++ {
			own := places[members[i]]
			for _, u := range g.Neighbors(members[i]) {
				if places[u].component == 0 {
					places[u] = place{component: own.component, side: 1 - own.side}
					members = append(members, u)
				}
				bipartite = bipartite && places[u].side != own.side
			}
		}
		if !bipartite {
			for _, v := range members {
				places[v].side = 0
			}
		}
	}
}

// findHeights sets each node's height, and its degree in the core.
func findHeights(g *graph.Graph, places []place) {
	var leaves []uint32
	for v := range uint32(g.N()) {
		places[v].height, places[v].coreDegree = inCore, int32(g.Degree(v))
		if g.Degree(v) == 1 {
			places[v].height = 0
			leaves = append(leaves, v)
		}
	}
	for i := 0; i < len(leaves); i++ {
		for _, u := range g.Neighbors(leaves[i]) {
			places[u].coreDegree--
			if places[u].coreDegree == 1 && places[u].height == inCore {
				places[u].height = places[leaves[i]].height + 1
				leaves = append(leaves, u)
			}
		}
	}
}
