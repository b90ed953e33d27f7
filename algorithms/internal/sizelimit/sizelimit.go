// Package sizelimit makes the hierarchy of Louvain and Leiden under a limit on sizes. Its top level is the communities
// that they find without a limit, its leaves all fit the limit, and every community of every level is connected.
//
// Communities that are too large are split, each as a graph of its own (split.go). Nodes left alone then join leaves
// that have room (pack.go), and the leaves are nested into a tree whose depth follows from the sizes (nest.go).
package sizelimit

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Splitter holds the limit, and the options of the search that found the communities.
type Splitter struct {
	MaxSize    int
	Resolution float64
	// Potts says that the objective was the constant Potts model and not modularity.
	Potts, Leiden bool
	Fast          bool
	Seed          uint64
	Workers       int
	Progress      func(stage string, done, total int)
}

// Hierarchy returns the levels under some connected communities, finest first, with those last.
func (s Splitter) Hierarchy(ctx context.Context, g *graph.Graph, top cluster.Partition) ([]cluster.Partition, error) {
	levels, err := s.Split(ctx, g, top)
	if err != nil || len(levels) == 1 {
		return levels, err
	}
	leaves := levels[0]
	slices.Reverse(levels)
	return s.Arrange(ctx, g, leaves, levels[:len(levels)-1])
}

// Arrange returns the levels from some leaves up to the first of the hints, finest first. The other hints say which
// leaves belong together, coarsest first. A leaf goes where its first node does.
func (s Splitter) Arrange(ctx context.Context, g *graph.Graph, leaves cluster.Partition, hints []cluster.Partition) ([]cluster.Partition, error) {
	hosts := s.pack(g, leaves, hints[0])
	leaves = cluster.Renumber(slices.Clone(hosts))
	t, err := s.newTree(g.Rescaled(), leaves)
	if err != nil {
		return nil, err
	}
	hostOfLeaf := hosts.Of(leaves.FirstNodes())
	ofLeaves := alloc.Make[cluster.Partition](len(hints))
	for i, hint := range hints {
		ofLeaves[i] = hint.Of(hostOfLeaf)
	}
	levels, err := t.nest(ctx, ofLeaves)
	for i, level := range levels {
		levels[i] = level.Of(leaves)
	}
	slices.Reverse(levels)
	return levels, err
}

// Leaders returns the first node of each node's community.
func Leaders(p cluster.Partition) cluster.Partition { return cluster.Partition(p.FirstNodes()).Of(p) }

// Pieces returns the connected sets of nodes that share a label in each of the lists. As everywhere, an edge of weight
// 0 connects nothing.
func Pieces(g *graph.Graph, labels ...cluster.Partition) cluster.Partition {
	pieces := cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && g.Targets[arc] < v; arc++ {
			u := g.Targets[arc]
			if g.Weight(arc) > 0 && !slices.ContainsFunc(labels, func(p cluster.Partition) bool { return p[u] != p[v] }) {
				pieces.Union(u, v)
			}
		}
	}
	return pieces.Partition()
}

// innerResolution is that of the modularity by which a community is divided, even under the Potts model or a low
// resolution, which have already judged it to be one.
func (s Splitter) innerResolution() float64 {
	if !s.Potts {
		return max(s.Resolution, 1)
	}
	return 1
}
