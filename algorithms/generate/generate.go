// Package generate makes random graphs with planted communities, on which methods can be tested.
//
// The graphs are undirected, with no loops and no repeated edges. The same options and seed give the same graph.
// Options have no defaults here, and ones that no graph can satisfy are an error.
//
// blocks.go has the models that link pairs independently, and lfr.go the LFR benchmark, with powerlaw.go and wiring.go.
package generate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// Common holds the options that all generators share.
type Common struct {
	Seed uint64
	// Memory, if above 0, refuses a graph that would take more bytes than this to make and store.
	Memory int64
}

// Planted is a generated graph on the nodes 0 to Nodes-1.
type Planted struct {
	Nodes int
	// Sources and Targets hold the ends of each edge, the lower node first.
	Sources, Targets []uint32
	Truth            cluster.Cover
	// Mixing is the share of the edges whose ends have no community in common. It is NaN without edges.
	Mixing float64
}

// Graph builds the adjacency that the algorithms take.
func (p *Planted) Graph() (*graph.Graph, error) {
	edges := alloc.Make[graph.Edge](len(p.Sources))
	for i, source := range p.Sources {
		edges[i] = graph.Edge{Source: source, Target: p.Targets[i], Weight: 1}
	}
	return graph.New(p.Nodes, edges)
}

// pair is an edge: its lower node, above its higher.
type pair = uint64

func pairOf(u, v uint32) pair { return pair(min(u, v))<<32 | pair(max(u, v)) }

func distinct(edges []pair) []pair {
	slices.Sort(edges)
	return slices.Compact(edges)
}

// planted assembles a result from its edges, of which so many lie inside a community.
func planted(nodes int, truth cluster.Cover, edges []pair, inside int) *Planted {
	p := &Planted{Nodes: nodes, Truth: truth, Sources: alloc.Make[uint32](len(edges)), Targets: alloc.Make[uint32](len(edges))}
	for i, edge := range edges {
		p.Sources[i], p.Targets[i] = uint32(edge>>32), uint32(edge)
	}
	for _, members := range truth {
		slices.Sort(members)
	}
	p.Mixing = float64(len(edges)-inside) / float64(len(edges))
	return p
}

func (c Common) random() *rand.Rand { return rand.New(rand.NewPCG(c.Seed, 0x9e3779b97f4a7c15)) }

// admit refuses a graph that is expected to be too large, before anything is allocated.
func (c Common) admit(nodes int, memberships, edges float64) error {
	const nodeBytes, membershipBytes, edgeBytes = 96, 48, 48
	if max(float64(nodes), memberships, edges) > math.MaxInt32 {
		return diag.New(diag.Limit, "", "a generated graph can have at most %d nodes, edges and memberships", math.MaxInt32)
	}
	bytes := nodeBytes*float64(nodes) + membershipBytes*memberships + edgeBytes*edges
	if c.Memory > 0 && bytes > float64(c.Memory) {
		return diag.New(diag.Limit, "", "%d nodes and about %.0f edges need %.0f MB, more than the memory budget of %d MB",
			nodes, edges, math.Ceil(bytes/(1<<20)), c.Memory>>20)
	}
	return nil
}

// require returns an error unless the condition holds.
func require(condition bool, format string, args ...any) error {
	if condition {
		return nil
	}
	return diag.BadOption(format, args...)
}

// poll returns ctx's error at one step in every few thousand.
func poll(ctx context.Context, step int) error {
	if step%4096 != 0 {
		return nil
	}
	return ctx.Err()
}

// shuffled returns the nodes in random order.
func shuffled(random *rand.Rand, n int) []uint32 {
	nodes := alloc.Make[uint32](n)
	for v := range nodes {
		i := random.IntN(v + 1)
		nodes[v] = nodes[i]
		nodes[i] = uint32(v)
	}
	return nodes
}

func shareCommunity(a, b []uint32) bool {
	return slices.ContainsFunc(a, func(community uint32) bool { return slices.Contains(b, community) })
}
