// Package clique holds what every search for cliques starts from: the cores of a graph, its edges oriented by
// degeneracy, and the small bit matrices on which a search runs (matrix.go). maximal.go lists the maximal cliques.
package clique

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Peel removes nodes of least degree until none is left, in O(n + m). It returns the order in which they went and
// each node's core number, which never falls along that order. Weights and loops are ignored.
func Peel(ctx context.Context, g *graph.Graph) (order, cores []uint32, err error) {
	n := g.N()
	order, cores = alloc.Make[uint32](n)[:0], alloc.Make[uint32](n) // until a node goes, its entry in cores is its degree
	left := alloc.Make[uint32](n)
	for v := range uint32(n) {
		left[v], cores[v] = v, uint32(g.Degree(v))
	}
	for level, next := uint32(0), 0; len(order) < n; level++ {
		kept := left[:0]
		for _, v := range left {
			if cores[v] == level {
				order = append(order, v)
			} else if cores[v] > level {
				kept = append(kept, v)
			}
		}
		for left = kept; next < len(order); next++ {
			if next%4096 == 0 && ctx.Err() != nil {
				return nil, nil, ctx.Err()
			}
			for _, u := range g.Neighbors(order[next]) {
				if degree := cores[u]; degree > level {
					cores[u] = degree - 1
					if degree == level+1 {
						order = append(order, u)
					}
				}
			}
		}
	}
	return order, cores, nil
}

// Oriented is a core of a graph with its nodes ranked, densest first, and each edge kept at its end of higher rank.
// No rank then has more lower neighbours than its core number, and each clique hangs from its highest rank.
type Oriented struct {
	// Nodes gives the node at each rank.
	Nodes []uint32
	// Ranks gives each node's rank, which is len(Nodes) or more for a node outside the core.
	Ranks []uint32

	starts, ends, lower []uint32
}

// Orient ranks the nodes whose core number is minCore or more.
func Orient(ctx context.Context, g *graph.Graph, minCore, workers int) (*Oriented, error) {
	order, cores, err := Peel(ctx, g)
	if err != nil {
		return nil, err
	}
	slices.Reverse(order)
	o := &Oriented{Ranks: alloc.Make[uint32](len(order)), starts: alloc.Make[uint32](len(order) + 1)[:1]}
	room := uint32(0)
	for rank, v := range order {
		o.Ranks[v] = uint32(rank)
		if int(cores[v]) >= minCore {
			room += cores[v]
			o.starts = append(o.starts, room)
		}
	}
	o.Nodes = order[:len(o.starts)-1]
	o.ends, o.lower = alloc.Make[uint32](len(o.Nodes)), alloc.Make[uint32](room)
	return o, parallel.Ranges(ctx, workers, len(o.Nodes), 1024, func(_, from, to int) error {
		for rank := uint32(from); rank < uint32(to); rank++ {
			end := o.starts[rank]
			for _, u := range g.Neighbors(o.Nodes[rank]) {
				if other := o.Ranks[u]; other < rank {
					o.lower[end] = other
					end++
				}
			}
			o.ends[rank] = end
			slices.Sort(o.Lower(rank))
		}
		return nil
	})
}

// Lower returns the neighbours of a rank that rank below it, in increasing order.
func (o *Oriented) Lower(rank uint32) []uint32 { return o.lower[o.starts[rank]:o.ends[rank]] }
