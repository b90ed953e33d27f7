package sizelimit

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// pack lets each node that is alone in a leaf join the leaf with room, in its top community, to which it has the most
// weight. It names each node's leaf by its host: the node that was its first before any joined.
func (s Splitter) pack(g *graph.Graph, leaves, top cluster.Partition) (hosts cluster.Partition) {
	hosts = Leaders(leaves)
	sizes := alloc.Make[int](g.N())
	for _, host := range hosts {
		sizes[host]++
	}
	isAlone := func(v uint32) bool { return sizes[hosts[v]] == 1 }
	ties := alloc.Make[float64](g.N())
	// One pass is enough: a node stays alone only among full leaves, which stay full.
	for v := range uint32(g.N()) {
		if !isAlone(v) {
			continue
		}
		best := v
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; top[u] == top[v] && sizes[hosts[u]] < s.MaxSize {
				ties[hosts[u]] += g.Weight(arc)
				if ties[hosts[u]] > ties[best] {
					best = hosts[u]
				}
			}
		}
		for _, u := range g.Neighbors(v) {
			ties[hosts[u]] = 0
		}
		hosts[v] = best
		sizes[v]--
		sizes[best]++
	}
	return hosts
}
