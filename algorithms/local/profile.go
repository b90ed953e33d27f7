package local

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// DefaultSamples is the default of [ProfileOptions.Samples].
const DefaultSamples = 200

// ProfileOptions are the options of [Profile].
type ProfileOptions struct {
	algorithms.Common
	// Samples is the number of PageRank searches at the smallest scale. Each larger scale has half as many.
	Samples int
}

// Point is the least conductance found for a set of some size.
type Point struct {
	Size        int
	Conductance float64
}

// Profile returns the network community profile of g's largest connected part, in order of size (Leskovec, Lang,
// Dasgupta and Mahoney, 2009). A cut counts for the side with fewer nodes. Each point is that of a real set, and so an
// upper bound. The sets tried are the pieces that hang by one edge, Leiden's communities at every level, and every
// prefix of PageRank searches of growing reach.
func Profile(ctx context.Context, g *graph.Graph, o ProfileOptions) ([]Point, error) {
	g = largestPart(g.Positive())
	if g.N() < 2 {
		return nil, nil
	}
	least := alloc.Filled[float64](g.N()/2+1, math.Inf(1))
	var mu sync.Mutex
	note := func(size int, conductance float64) {
		size = min(size, g.N()-size)
		if size > 0 {
			least[size] = min(least[size], conductance)
		}
	}
	hangingPieces(g, note)
	found, err := algorithms.Leiden(ctx, g, algorithms.LouvainOptions{Common: o.Common})
	if err != nil {
		return nil, err
	}
	for _, level := range found.Levels {
		communities, err := metric.Communities(ctx, g, level.Cover(), o.Concurrency)
		if err != nil {
			return nil, err
		}
		for _, c := range communities {
			note(c.Size, c.Conductance)
		}
	}
	searches := planSearches(g, o)
	rows := InMemory(g)
	err = parallel.For(ctx, parallel.Workers(o.Concurrency), len(searches), func(_, i int) error {
		const restart = 0.02 // low, so that rank spreads through a set before it leaks out
		r := explore(rows, []uint32{searches[i].start})
		r.push(ctx, restart, searches[i].tolerance)
		order := r.ranked()
		mu.Lock()
		defer mu.Unlock()
		r.sweep(order, func(size int, _, conductance float64) { note(size, conductance) })
		return nil
	})
	var points []Point
	for size, conductance := range least {
		if !math.IsInf(conductance, 1) {
			points = append(points, Point{size, conductance})
		}
	}
	return points, cmp.Or(err, ctx.Err())
}

type search struct {
	start     uint32
	tolerance float64
}

// planSearches draws start nodes for each scale. The volume in reach grows fourfold until it is past the graph's.
func planSearches(g *graph.Graph, o ProfileOptions) (searches []search) {
	const mostReach = 4 << 20 // bounds the memory of one search
	random := rand.New(rand.NewPCG(o.Seed, 0))
	samples := cmp.Or(o.Samples, DefaultSamples)
	for reach := 1024; reach <= min(max(16*len(g.Targets), 4096), mostReach); reach *= 4 {
		for range min(samples, 2*g.N()) {
			searches = append(searches, search{uint32(random.IntN(g.N())), 1 / float64(reach)})
		}
		samples = (samples + 1) / 2
	}
	return searches
}

func largestPart(g *graph.Graph) *graph.Graph {
	sets := cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for _, u := range g.Neighbors(v) {
			if u < v {
				sets.Union(u, v)
			}
		}
	}
	parts := sets.Partition().Cover()
	if len(parts) <= 1 {
		return g
	}
	members := slices.MaxFunc(parts, func(a, b []uint32) int { return len(a) - len(b) })
	places := alloc.Make[uint32](g.N())
	for place, v := range members {
		places[v] = uint32(place)
	}
	return g.Induced(members, func(v uint32) (uint32, bool) { return places[v], members[places[v]] == v })
}

// hangingPieces measures the cut at each bridge of a connected graph, by Tarjan's depth-first search.
func hangingPieces(g *graph.Graph, note func(size int, conductance float64)) {
	type frame struct {
		node, arc, low uint32  // low is the earliest node that its subtree reaches
		volume         float64 // of the subtree
	}
	total := metric.Volume(g)
	order := alloc.Make[uint32](g.N())
	count := uint32(0)
	enter := func(v uint32) frame {
		count++
		order[v] = count
		return frame{v, g.Offsets[v], count, g.Strength(v)}
	}
	for stack := []frame{enter(0)}; ; {
		switch top := &stack[len(stack)-1]; {
		case top.arc < g.Offsets[top.node+1]:
			u := g.Targets[top.arc]
			top.arc++
			if order[u] == 0 {
				stack = append(stack, enter(u))
			} else if len(stack) == 1 || u != stack[len(stack)-2].node {
				top.low = min(top.low, order[u])
			}
		case len(stack) == 1:
			return
		default:
			stack = stack[:len(stack)-1]
			parent := &stack[len(stack)-1]
			if top.low == order[top.node] {
				note(int(count-top.low)+1, metric.Conductance(g.Weight(parent.arc-1), top.volume, total))
			}
			parent.low = min(parent.low, top.low)
			parent.volume += top.volume
		}
	}
}
