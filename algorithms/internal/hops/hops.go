// Package hops links the nodes that are within some hops of each other, for n-cliques and n-clans.
package hops

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// A searcher finds the nodes within some hops of one node after another.
type searcher struct {
	g       *graph.Graph
	hops    int
	seen    []bool // false between searches
	reached []uint32
}

// around returns the other nodes within reach of v, until the next call, and how many arcs it read.
func (s *searcher) around(v uint32) (others []uint32, read int) {
	if s.seen == nil {
		s.seen = alloc.Make[bool](s.g.N())
	}
	s.reached = append(s.reached[:0], v)
	reached := s.reached
	s.seen[v] = true
	for hop, first := 0, 0; hop < s.hops && first < len(reached); hop++ {
		frontier := reached[first:]
		first = len(reached)
		for _, middle := range frontier {
			read += s.g.Degree(middle)
			for _, u := range s.g.Neighbors(middle) {
				if !s.seen[u] {
					s.seen[u] = true
					reached = append(reached, u)
				}
			}
		}
	}
	for _, u := range reached {
		s.seen[u] = false
	}
	s.reached = reached
	return reached[1:], read
}

// Size is how large a power of a graph is: its arcs, the sum of its squared degrees, and the arcs read to find it.
type Size struct{ Arcs, Squares, Read float64 }

// Power returns the graph that links every two nodes of g that are at most some hops apart.
// It stops at the first error of admit, which sees estimates from a sample of the nodes, and then the true size.
func Power(ctx context.Context, g *graph.Graph, hops, workers int, admit func(Size) error) (*graph.Graph, error) {
	n := g.N()
	searchers := slices.Repeat([]searcher{{g: g, hops: hops}}, workers)
	if err := searchers[0].sample(ctx, admit); err != nil {
		return nil, err
	}
	each := func(use func(v int, others []uint32)) error {
		return parallel.Ranges(ctx, workers, n, 16, func(worker, from, to int) error {
			for v := from; v < to; v++ {
				others, _ := searchers[worker].around(uint32(v))
				use(v, others)
			}
			return nil
		})
	}
	power := &graph.Graph{Offsets: alloc.Make[uint32](n + 1)}
	if err := each(func(v int, others []uint32) { power.Offsets[v+1] = uint32(len(others)) }); err != nil {
		return nil, err
	}
	var size Size
	for v := range n {
		degree := float64(power.Offsets[v+1])
		size.Arcs += degree
		size.Squares += degree * degree
		power.Offsets[v+1] += power.Offsets[v]
	}
	if err := admit(size); err != nil {
		return nil, err
	}
	if size.Arcs > math.MaxUint32 {
		return nil, diag.New(diag.Limit, "", "%.0f pairs of nodes are within %d hops, more than a graph can hold", size.Arcs/2, hops)
	}
	power.Targets = alloc.Make[uint32](power.Offsets[n])
	return power, each(func(v int, others []uint32) {
		slices.Sort(others)
		copy(power.Neighbors(uint32(v)), others)
	})
}

// sample shows admit the estimate as it grows, so that a hopeless graph is refused after a few searches.
func (s *searcher) sample(ctx context.Context, admit func(Size) error) error {
	const samples = 1024
	stride := s.g.N()/samples + 1
	var size Size
	for v := stride / 2; v < s.g.N(); v += stride {
		others, read := s.around(uint32(v))
		degree := float64(len(others))
		size.Arcs += float64(stride) * degree
		size.Squares += float64(stride) * degree * degree
		size.Read += float64(stride) * float64(read)
		if err := admit(size); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

// Within reports whether every two of some increasing nodes are at most some hops apart, by paths through those nodes.
// It gives false once ctx is done.
func Within(ctx context.Context, g *graph.Graph, members []uint32, hops int) bool {
	inside := g.Induced(members, func(v uint32) (uint32, bool) {
		i, found := slices.BinarySearch(members, v)
		return uint32(i), found
	})
	// Each node has a bit for each of 64 sources that has reached it.
	reached, next := alloc.Make[uint64](len(members)), alloc.Make[uint64](len(members))
	for first := 0; first < len(members); first += 64 {
		clear(reached)
		var all uint64
		for i := range min(64, len(members)-first) {
			reached[first+i] = 1 << i
			all |= 1 << i
		}
		for hop := 0; slices.Min(reached) != all; hop++ {
			for v := range next {
				next[v] = reached[v]
				for _, u := range inside.Neighbors(uint32(v)) {
					next[v] |= reached[u]
				}
			}
			if hop == hops || slices.Equal(next, reached) || ctx.Err() != nil {
				return false
			}
			reached, next = next, reached
		}
	}
	return true
}
