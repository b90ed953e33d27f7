package metric

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Disconnected counts the communities whose members cannot all reach each other without leaving the community.
// Directions and weights are ignored.
func Disconnected(g *graph.Graph, p cluster.Partition) int {
	pieces := cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for _, u := range g.Neighbors(v) {
			if u > v {
				break
			}
			if p[u] == p[v] {
				pieces.Union(u, v)
			}
		}
	}
	piecesOf := alloc.Make[uint32](p.Count())
	disconnected := 0
	for v, parent := range pieces {
		if parent == uint32(v) {
			piecesOf[p[v]]++
			if piecesOf[p[v]] == 2 {
				disconnected++
			}
		}
	}
	return disconnected
}
