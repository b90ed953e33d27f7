package walktrap

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// A chain is a piece of the graph, renumbered so that consecutive nodes have similar walks and nearby neighbours.
type chain struct {
	*graph.Graph
	steps    int
	original []uint32  // each node's number in the caller's graph
	stay     []float64 // the weight with which a walk stays at the node
	inverse  []float64 // 1/d
	// Edges are numbered by their higher end, then their lower: those of v are firstEdge[v] up to firstEdge[v+1].
	firstEdge []uint32
}

// newChain prepares a piece, given the number of each of its nodes in the whole graph.
func newChain(ctx context.Context, g *graph.Graph, original []uint32, steps, workers int) (*chain, error) {
	n := g.N()
	groups := alloc.Make[uint32](n)
	if n > 4*smallPiece { // any order gives the same distances, but one by community gives them sooner
		levels, err := engine.Modularity(ctx, g, 1, engine.Settings{Workers: workers})
		if err != nil {
			return nil, err
		}
		groups = levels[len(levels)-1]
	}
	c := &chain{
		steps: steps, original: byNearbyHubs(g, groups),
		stay: alloc.Make[float64](n), inverse: alloc.Make[float64](n), firstEdge: alloc.Make[uint32](n + 1),
	}
	c.Graph, _ = g.Renumbered(c.original)
	for v := range uint32(n) {
		c.original[v] = original[c.original[v]]
		lower, _ := slices.BinarySearch(c.Neighbors(v), v)
		c.firstEdge[v+1] = c.firstEdge[v] + uint32(lower)
		strength := c.Strength(v)
		ends := c.Degree(v)
		added := 1.0
		if c.Loop(v) > 0 {
			ends += 2
		}
		if ends > 0 {
			added = max(strength/float64(ends), lightestLoop)
		}
		c.stay[v], c.inverse[v] = 2*c.Loop(v)+added, 1/(strength+added)
	}
	return c, nil
}

// lightestLoop keeps 1/√d within a float32 where the weights span the whole range of a float64.
const lightestLoop = 1e-30

// byNearbyHubs orders the nodes by group, then by the largest hub within three hops, within two, and so on. Walks
// spread mostly through hubs, so those that start side by side in this order reach nearly the same nodes.
func byNearbyHubs(g *graph.Graph, groups []uint32) []uint32 {
	const hops = 3
	order, keys := alloc.Make[uint32](g.N()), alloc.Make[[hops + 2]uint64](g.N())
	for v := range uint32(g.N()) {
		order[v], keys[v][0], keys[v][hops+1] = v, uint64(groups[v]), uint64(g.Degree(v))<<32|uint64(v)
	}
	for i := hops; i > 0; i-- {
		for v := range uint32(g.N()) {
			hub := keys[v][i+1]
			for _, u := range g.Neighbors(v) {
				hub = max(hub, keys[u][i+1])
			}
			keys[v][i] = hub
		}
	}
	slices.SortFunc(order, func(a, b uint32) int { return slices.Compare(keys[b][:], keys[a][:]) })
	return order
}

func (c *chain) edges() int { return len(c.Targets) / 2 }

// lower returns the neighbours of v that have lower numbers, in the order of their edges.
func (c *chain) lower(v uint32) []uint32 {
	return c.Targets[c.Offsets[v]:][:c.firstEdge[v+1]-c.firstEdge[v]]
}

// alongEdges returns the distance between the ends of each edge.
func (c *chain) alongEdges(ctx context.Context, workers int, distance func(u, v uint32) float64) ([]float64, error) {
	distances := alloc.Make[float64](c.edges())
	return distances, parallel.Ranges(ctx, workers, c.N(), 128, func(_, from, to int) error {
		for v := uint32(from); v < uint32(to); v++ {
			for i, u := range c.lower(v) {
				distances[c.firstEdge[v]+uint32(i)] = distance(u, v)
			}
		}
		return nil
	})
}
