package metric

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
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
	ofSource, ofNode := newLinkSums(len(cover)), newLinkSums(len(cover))
	// A hub may be in thousands of communities. Its edges are summed once, and not for each of them.
	const manyHomes = 8
	summed := map[uint32][]Link{}
	for source := uint32(0); int(source) < len(cover) && ctx.Err() == nil; source++ {
		if !g.Directed() {
			ofSource.from = source + 1
		}
		for _, v := range cover[source] {
			if len(homes(v)) < manyHomes {
				ofSource.addNode(g, v, homes)
				continue
			}
			if summed[v] == nil {
				ofNode.addNode(g, v, homes)
				summed[v] = slices.Clone(ofNode.take())
			}
			for _, link := range summed[v] {
				ofSource.add(link.Target, link.Weight, link.Shared)
			}
		}
		for _, link := range ofSource.take() {
			if link.Target == source {
				continue
			}
			link.Source = source
			if err := yield(link); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// linkSums adds up the links from some nodes to each community.
type linkSums struct {
	from   uint32   // lower communities are passed over
	places []uint32 // by community: one above its place in links, or 0
	links  []Link
}

func newLinkSums(communities int) *linkSums {
	return &linkSums{places: alloc.Make[uint32](communities)}
}

func (s *linkSums) add(target uint32, weight float64, shared int) {
	if target < s.from {
		return
	}
	if s.places[target] == 0 {
		s.links = append(s.links, Link{Target: target})
		s.places[target] = uint32(len(s.links))
	}
	link := &s.links[s.places[target]-1]
	link.Weight += weight
	link.Shared += shared
}

func (s *linkSums) addNode(g *graph.Graph, v uint32, homes func(v uint32) []uint32) {
	own := homes(v)
	for _, target := range own {
		s.add(target, 0, 1)
	}
	for layer, sign := g, 1.0; layer != nil; layer, sign = layer.Negative, -1 {
		for arc := layer.Offsets[v]; arc < layer.Offsets[v+1]; arc++ {
			weight := layer.Weight(arc)
			if layer.Directed() {
				weight = layer.Forward[arc]
			}
			if others := homes(layer.Targets[arc]); weight > 0 && !meet(own, others) {
				for _, target := range others {
					s.add(target, sign*weight, 0)
				}
			}
		}
	}
}

// take returns the sums in order of target, which are valid until the next addition, and starts again.
func (s *linkSums) take() []Link {
	links := s.links
	for _, link := range links {
		s.places[link.Target] = 0
	}
	s.links = links[:0]
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Target, b.Target) })
	return links
}

// homesIn returns a function that lists a node's communities. For a partition it reads far less memory than lists do.
func homesIn(cover cluster.Cover, n int) func(v uint32) []uint32 {
	if whole, partition := complete(cover, n); partition != nil && len(whole) == len(cover) {
		return func(v uint32) []uint32 { return partition[v : v+1] }
	}
	homes := cover.Memberships(n)
	return func(v uint32) []uint32 { return homes[v] }
}
