package affiliation

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
)

const (
	// sampleArcs is the size of a sample. A graph of less than twice that is small: it is fitted as it comes.
	sampleArcs = 200_000
	// leastIntact is the share of its nodes' arcs that a sample must hold to stand for the graph.
	leastIntact = 0.6
)

// layout is a graph renumbered so that each of its coarse communities, its regions, is a run of nodes. Most of a
// node's neighbours are then in cache.
type layout struct {
	*graph.Graph
	numbers []uint32 // for each node of the caller's graph
	regions cluster.Cover
}

func (s Settings) layOut(ctx context.Context, g *graph.Graph) (layout, error) {
	if len(g.Targets) < 2*sampleArcs {
		return layout{Graph: g, numbers: cluster.Identity(g.N())}, nil
	}
	s.Progress("seeding communities", 0, 0)
	levels, err := engine.Modularity(ctx, g, 2, engine.Settings{Seed: s.Seed, Workers: s.Workers})
	if err != nil {
		return layout{}, err
	}
	l := layout{regions: levels[len(levels)-1].Cover()}
	order := alloc.Make[uint32](g.N())[:0]
	for _, region := range l.regions {
		for i, v := range region {
			region[i] = uint32(len(order))
			order = append(order, v)
		}
	}
	l.Graph, l.numbers = g.Renumbered(order)
	return l, nil
}

// A sample is the graph on some regions.
type sample struct {
	*graph.Graph
	members []uint32 // nil if it is the whole graph
	share   float64  // of the nodes that have edges
}

// sample takes regions of all sizes. It takes the whole graph if that is small, or if its regions are too large or do
// not stand alone.
func (l layout) sample() sample {
	whole := sample{Graph: l.Graph, share: 1}
	if l.regions == nil {
		return whole
	}
	arcs := func(region []uint32) float64 {
		return float64(l.Offsets[region[len(region)-1]+1] - l.Offsets[region[0]])
	}
	slices.SortStableFunc(l.regions, func(a, b []uint32) int { return cmp.Compare(arcs(b), arcs(a)) })
	all := float64(len(l.Targets))
	share := max(sampleArcs, 3*arcs(l.regions[0])) / all
	if share > 0.5 {
		return whole
	}
	var members []uint32
	var seen, taken float64
	for _, region := range l.regions {
		seen += arcs(region)
		if taken+arcs(region)/2 < share*seen {
			members, taken = append(members, region...), taken+arcs(region)
		}
	}
	slices.Sort(members)
	part := l.Induced(members, func(v uint32) (uint32, bool) {
		place, found := slices.BinarySearch(members, v)
		return uint32(place), found
	})
	if float64(len(part.Targets)) <= leastIntact*taken {
		return whole
	}
	linked := func(g *graph.Graph) float64 { return float64(len(slices.Compact(slices.Clone(g.Offsets))) - 1) }
	return sample{part, members, linked(part) / linked(l.Graph)}
}
