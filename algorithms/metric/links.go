package metric

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Link is an edge of the graph of communities.
type Link struct {
	Source, Target uint32
	// Weight is that of the edges from a member of one to a member of the other, whose ends have no community in common.
	// In a signed graph it is the sum over both signs.
	Weight float64
	// Shared counts the nodes that are in both.
	Shared int
}

// Links yields, in order, each two communities that have weight between them or share a node. Unless g is directed,
// the source is the lower of the two. It stops at yield's first error.
func Links(ctx context.Context, g *graph.Graph, cover cluster.Cover, yield func(Link) error) error {
	homes := homesIn(cover, g.N())
	links := make([]Link, len(cover))
	met := make([]bool, len(cover))
	var source uint32
	var targets []uint32
	add := func(communities []uint32, weight float64, shared int) {
		for _, target := range communities {
			link := &links[target]
			if target > source || target < source && g.Directed() {
				if !met[target] {
					met[target], targets = true, append(targets, target)
				}
				link.Weight, link.Shared = link.Weight+weight, link.Shared+shared
			}
		}
	}
	addArcs := func(layer *graph.Graph, v uint32, sign float64) {
		own := homes(v)
		for arc := layer.Offsets[v]; arc < layer.Offsets[v+1]; arc++ {
			weight := layer.Weight(arc)
			if layer.Directed() {
				weight = layer.Forward[arc]
			}
			if others := homes(layer.Targets[arc]); weight > 0 && !meet(own, others) {
				add(others, sign*weight, 0)
			}
		}
	}
	for ; int(source) < len(cover) && ctx.Err() == nil; source++ {
		for _, v := range cover[source] {
			add(homes(v), 0, 1)
			addArcs(g, v, 1)
			if g.Negative != nil {
				addArcs(g.Negative, v, -1)
			}
		}
		slices.Sort(targets)
		for _, target := range targets {
			if err := yield(Link{source, target, links[target].Weight, links[target].Shared}); err != nil {
				return err
			}
			links[target], met[target] = Link{}, false
		}
		targets = targets[:0]
	}
	return ctx.Err()
}

// homesIn returns a function that lists a node's communities. For a partition it reads far less memory than lists do.
func homesIn(cover cluster.Cover, n int) func(v uint32) []uint32 {
	if whole, partition := complete(cover, n); partition != nil && len(whole) == len(cover) {
		return func(v uint32) []uint32 { return partition[v : v+1] }
	}
	homes := cover.Memberships(n)
	return func(v uint32) []uint32 { return homes[v] }
}
