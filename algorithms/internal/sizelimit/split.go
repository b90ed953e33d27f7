package sizelimit

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// mostRounds bounds the work on a community from which each split only peels a little.
const mostRounds = 24

// Split splits the communities of p until none has more than MaxSize nodes.
// It returns one partition for each round of splits, finest first, with p last.
func (s Splitter) Split(ctx context.Context, g *graph.Graph, p cluster.Partition) ([]cluster.Partition, error) {
	levels := []cluster.Partition{p}
	place := alloc.Make[uint32](g.N()) // each node's index in its community
	for {
		large := slices.DeleteFunc(p.Cover(), func(members []uint32) bool { return len(members) <= s.MaxSize })
		if len(large) == 0 {
			slices.Reverse(levels)
			return levels, nil
		}
		s.Progress("splitting large communities", len(levels), 0)
		// A label is the first node of its community, so that tasks never give out the same one.
		next := Leaders(p)
		settings := engine.Settings{Seed: s.Seed, Workers: s.Workers / len(large), Refine: s.Leiden, Fast: s.Fast}
		err := parallel.For(ctx, s.Workers, len(large), func(_, task int) error {
			members := large[task]
			sub := g.Induced(members, subnetwork.MemberIndex(p, members, place))
			parts, err := s.divide(ctx, sub, settings, len(levels))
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

// divide cuts a graph into two or more connected parts.
func (s Splitter) divide(ctx context.Context, g *graph.Graph, settings engine.Settings, round int) (cluster.Partition, error) {
	if round < mostRounds {
		levels, err := engine.Modularity(ctx, g, s.innerResolution(), settings)
		if err != nil {
			return nil, err
		}
		if parts := levels[len(levels)-1]; parts.Count() > 1 {
			return parts, nil
		}
	}
	return growParts(g, s.MaxSize), nil
}

// growParts cuts a graph with no structure to follow, such as a clique or a star, into connected parts of at most
// size nodes, each grown breadth first.
func growParts(g *graph.Graph, size int) cluster.Partition {
	parts := alloc.Make[uint32](g.N())
	taken := alloc.Make[bool](g.N())
	var part []uint32
	for root := range uint32(g.N()) {
		if taken[root] {
			continue
		}
		part = append(part[:0], root)
		taken[root] = true
		for i := 0; i < len(part); i++ {
			parts[part[i]] = root
			for arc := g.Offsets[part[i]]; arc < g.Offsets[part[i]+1] && len(part) < size; arc++ {
				if u := g.Targets[arc]; g.Weight(arc) > 0 && !taken[u] {
					part = append(part, u)
					taken[u] = true
				}
			}
		}
	}
	return cluster.Renumber(parts)
}
