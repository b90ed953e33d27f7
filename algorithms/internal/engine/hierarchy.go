package engine

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// shrinkage is how many times fewer nodes than the last one a level must have to be worth reporting.
const shrinkage = 3

// hierarchy turns the levels of a pass into nested partitions of connected communities, finest first. The last is the
// final labels, split where they are not connected. labels[i] holds the final community of each node of levels[i].
func (e *engine[W]) hierarchy(g *graph.Graph, levels []*level[W], labels [][]uint32) ([]cluster.Partition, error) {
	final, top := labels[0], levels[len(levels)-1].n()
	var nested []cluster.Partition
	var firsts []uint32   // the first node of each community of the last partition
	var ancestor []uint32 // each node's node in level i; it takes over the parents of level 0
	var below int
	for i := 1; i < len(levels) && e.Levels; i++ {
		if ancestor == nil {
			ancestor = levels[0].parent
		} else {
			for v, x := range ancestor {
				ancestor[v] = levels[i-1].parent[x]
			}
		}
		n := levels[i].n()
		if (n-top)*shrinkage > below-top && nested != nil || 2*n < 3*top {
			continue
		}
		below = n
		// A node that left its ancestor's community on the way down follows a neighbour that is at home in the new one.
		groupOf := func(v uint32) uint32 {
			if labels[i][ancestor[v]] == final[v] {
				return ancestor[v]
			}
			for _, u := range g.Neighbors(v) {
				if final[u] == final[v] && labels[i][ancestor[u]] == final[v] {
					return ancestor[u]
				}
			}
			return uint32(n) + final[v]
		}
		next, err := e.coarsen(g, nested, firsts, groupOf)
		if err != nil {
			return nil, err
		}
		nested, firsts = append(nested, next), firstNodes(next, firsts[:0])
	}
	last, err := e.coarsen(g, nested, firsts, func(v uint32) uint32 { return final[v] })
	if len(nested) > 0 && last.Count() == len(firsts) {
		return nested, err
	}
	return append(nested, last), err
}

// coarsen returns the connected pieces of the groups. Each community of the last nested partition, if there is one,
// stays whole and goes with its first node.
func (e *engine[W]) coarsen(g *graph.Graph, nested []cluster.Partition, firsts []uint32, groupOf func(v uint32) uint32) (cluster.Partition, error) {
	workers := len(e.team(len(g.Targets)))
	if len(nested) == 0 {
		group := e.members[:g.N()]
		for v := range group {
			group[v] = groupOf(uint32(v))
		}
		return Split(e.ctx, g, group, workers)
	}
	group := e.members[:len(firsts)]
	for c, v := range firsts {
		group[c] = groupOf(v)
	}
	merged := allocate[uint32](g.N())
	return merged, join(e.ctx, g, nested[len(nested)-1], group, merged, workers)
}

func firstNodes(p cluster.Partition, firsts []uint32) []uint32 {
	for v, c := range p {
		if int(c) == len(firsts) {
			firsts = append(firsts, uint32(v))
		}
	}
	return firsts
}
