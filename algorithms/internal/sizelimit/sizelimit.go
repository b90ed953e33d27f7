// Package sizelimit splits the communities of Louvain and Leiden that exceed a size, each as a graph of its own.
package sizelimit

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/parallel"
)

// MaxDepth bounds the levels that a community makes when each split only peels a little off it.
const MaxDepth = 24

// Oversized is a community to divide, as a graph of its own.
type Oversized struct {
	*graph.Graph
	Members  []uint32 // each node's number in the whole graph
	Depth    int      // 1 at the top
	settings engine.Settings
}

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

// Split splits the communities of p until none has more than MaxSize nodes.
// It returns one partition for each round of splits, finest first, with p last.
func (s Splitter) Split(
	ctx context.Context, g *graph.Graph, p cluster.Partition,
	divide func(context.Context, Oversized) (cluster.Partition, error),
) ([]cluster.Partition, error) {
	levels := []cluster.Partition{p}
	place := make([]uint32, g.N()) // each node's index in its community
	for {
		large := slices.DeleteFunc(p.Cover(), func(members []uint32) bool { return len(members) <= s.MaxSize })
		if len(large) == 0 {
			slices.Reverse(levels)
			return levels, nil
		}
		s.Progress("splitting large communities", len(levels), 0)
		// A label is the first node of its community, so that tasks never give out the same one.
		first := make([]uint32, p.Count())
		for v, c := range slices.Backward(p) {
			first[c] = uint32(v)
		}
		next := make([]uint32, g.N())
		for v, c := range p {
			next[v] = first[c]
		}
		settings := engine.Settings{Seed: s.Seed, Workers: s.Workers / len(large), Refine: s.Leiden, Fast: s.Fast}
		err := parallel.For(ctx, s.Workers, len(large), func(_, task int) error {
			members := large[task]
			sub := g.Induced(members, subnetwork.MemberIndex(p, members, place))
			parts, err := divide(ctx, Oversized{sub, members, len(levels), settings})
			for _, part := range parts.Cover() {
				for _, i := range part {
					next[members[i]] = members[part[0]]
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		p = cluster.Renumber(next)
		levels = append(levels, p)
	}
}

// Divide cuts one community into two or more connected parts.
func (s Splitter) Divide(ctx context.Context, c Oversized) (cluster.Partition, error) {
	parts, err := s.SearchWithin(ctx, c, nil)
	if err != nil || parts.Count() > 1 {
		return parts, err
	}
	return GrowParts(c.Graph, cluster.Identity(c.N()), s.MaxSize), nil
}

// InnerResolution is that of the modularity by which a community is divided, even under the Potts model or a low
// resolution, which have already judged it to be one.
func (s Splitter) InnerResolution() float64 {
	if !s.Potts {
		return max(s.Resolution, 1)
	}
	return 1
}

// SearchWithin finds the structure of a community, which may be a single part.
func (s Splitter) SearchWithin(ctx context.Context, c Oversized, start cluster.Partition) (cluster.Partition, error) {
	if c.Depth >= MaxDepth {
		return make(cluster.Partition, c.N()), nil
	}
	c.settings.Start = start
	levels, err := engine.Modularity(ctx, c.Graph, s.InnerResolution(), c.settings)
	if err != nil {
		return nil, err
	}
	return levels[len(levels)-1], nil
}

// GrowParts cuts a graph with no structure to follow, such as a clique or a star, into connected parts of at most
// size nodes, each grown breadth first from whole blocks. As everywhere, an edge of weight 0 connects nothing.
func GrowParts(g *graph.Graph, blocks cluster.Partition, size int) cluster.Partition {
	parts := make([]uint32, g.N())
	members := blocks.Cover()
	taken := make([]bool, len(members))
	var part []uint32
	for root := range members {
		if taken[root] {
			continue
		}
		part = append(part[:0], members[root]...)
		taken[root] = true
		for i := 0; i < len(part); i++ {
			parts[part[i]] = uint32(root)
			for arc := g.Offsets[part[i]]; arc < g.Offsets[part[i]+1]; arc++ {
				block := blocks[g.Targets[arc]]
				if g.Weight(arc) > 0 && !taken[block] && len(part)+len(members[block]) <= size {
					part = append(part, members[block]...)
					taken[block] = true
				}
			}
		}
	}
	return cluster.Renumber(parts)
}
