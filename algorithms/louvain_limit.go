package algorithms

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/parallel"
)

// deepestSplit bounds the levels that a community makes when each split only peels a little off it.
const deepestSplit = 24

// limitSizes splits the communities of p until none has more than MaxCommunitySize nodes.
// It returns one partition for each round of splits, finest first, with p last.
func (o LouvainOptions) limitSizes(ctx context.Context, g *graph.Graph, p cluster.Partition, leiden bool) ([]cluster.Partition, error) {
	levels := []cluster.Partition{p}
	place := make([]uint32, g.N()) // each node's index in its community
	for {
		large := slices.DeleteFunc(p.Cover(), func(members []uint32) bool { return len(members) <= o.MaxCommunitySize })
		if len(large) == 0 {
			slices.Reverse(levels)
			return levels, nil
		}
		o.report("splitting large communities", len(levels), 0)
		// A label is the first node of its community, so that tasks never give out the same one.
		first := make([]uint32, p.Count())
		for v, c := range slices.Backward(p) {
			first[c] = uint32(v)
		}
		next := make([]uint32, g.N())
		for v, c := range p {
			next[v] = first[c]
		}
		settings := engine.Settings{Seed: o.Seed, Workers: o.workers() / len(large), Refine: leiden}
		err := parallel.For(ctx, o.workers(), len(large), func(_, task int) error {
			members := large[task]
			sub := g.Induced(members, memberIndex(p, members, place))
			parts, err := o.divide(ctx, sub, settings, len(levels))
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

// memberIndex returns what [graph.Graph.Induced] needs for one community of p. It notes the members' indexes in place,
// which the tasks for different communities may share.
func memberIndex(p cluster.Partition, members, place []uint32) func(v uint32) (uint32, bool) {
	for i, v := range members {
		place[v] = uint32(i)
	}
	community := p[members[0]]
	return func(v uint32) (uint32, bool) {
		if p[v] != community {
			return 0, false
		}
		return place[v], true
	}
}

// divide cuts one community into two or more connected parts. It uses modularity even under the Potts model or a low
// resolution, which have already judged the community to be one.
func (o LouvainOptions) divide(ctx context.Context, sub *graph.Graph, settings engine.Settings, depth int) (cluster.Partition, error) {
	resolution := 1.0
	if o.Objective == Modularity {
		resolution = max(o.Resolution, 1)
	}
	if depth < deepestSplit {
		levels, err := engine.Modularity(ctx, sub, resolution, settings)
		if err != nil {
			return nil, err
		}
		if parts := levels[len(levels)-1]; parts.Count() > 1 {
			return parts, nil
		}
	}
	return growParts(sub, o.MaxCommunitySize), nil
}

// growParts cuts a graph with no structure to follow, such as a clique or a star, into connected parts of at most
// size nodes, each grown breadth first.
func growParts(g *graph.Graph, size int) cluster.Partition {
	parts, taken := make([]uint32, g.N()), make([]bool, g.N())
	var part []uint32
	for root := range uint32(g.N()) {
		if taken[root] {
			continue
		}
		part, taken[root] = append(part[:0], root), true
		for i := 0; i < len(part); i++ {
			parts[part[i]] = root
			for _, u := range g.Neighbors(part[i]) {
				if !taken[u] && len(part) < size {
					part, taken[u] = append(part, u), true
				}
			}
		}
	}
	return cluster.Renumber(parts)
}
