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

// oversized is a community to divide, as a graph of its own.
type oversized struct {
	*graph.Graph
	members  []uint32 // each node's number in the whole graph
	depth    int      // 1 at the top
	settings engine.Settings
}

// limitSizes splits the communities of p until none has more than MaxCommunitySize nodes.
// It returns one partition for each round of splits, finest first, with p last.
func (o LouvainOptions) limitSizes(
	ctx context.Context, g *graph.Graph, p cluster.Partition, leiden bool,
	divide func(context.Context, oversized) (cluster.Partition, error),
) ([]cluster.Partition, error) {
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
			parts, err := divide(ctx, oversized{sub, members, len(levels), settings})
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

// divide cuts one community into two or more connected parts.
func (o LouvainOptions) divide(ctx context.Context, c oversized) (cluster.Partition, error) {
	parts, err := o.searchWithin(ctx, c, nil)
	if err != nil || parts.Count() > 1 {
		return parts, err
	}
	return growParts(c.Graph, cluster.NewUnionFind(c.N()).Partition(), o.MaxCommunitySize), nil
}

// innerResolution is that of the modularity by which a community is divided, even under the Potts model or a low
// resolution, which have already judged it to be one.
func (o LouvainOptions) innerResolution() float64 {
	if o.Objective == Modularity {
		return max(o.Resolution, 1)
	}
	return 1
}

// searchWithin finds the structure of a community, which may be a single part.
func (o LouvainOptions) searchWithin(ctx context.Context, c oversized, start cluster.Partition) (cluster.Partition, error) {
	if c.depth >= deepestSplit {
		return make(cluster.Partition, c.N()), nil
	}
	c.settings.Start = start
	levels, err := engine.Modularity(ctx, c.Graph, o.innerResolution(), c.settings)
	if err != nil {
		return nil, err
	}
	return levels[len(levels)-1], nil
}

// growParts cuts a graph with no structure to follow, such as a clique or a star, into connected parts of at most
// size nodes, each grown breadth first from whole blocks. As everywhere, an edge of weight 0 connects nothing.
func growParts(g *graph.Graph, blocks cluster.Partition, size int) cluster.Partition {
	parts, members := make([]uint32, g.N()), blocks.Cover()
	taken := make([]bool, len(members))
	var part []uint32
	for root := range members {
		if taken[root] {
			continue
		}
		part, taken[root] = append(part[:0], members[root]...), true
		for i := 0; i < len(part); i++ {
			parts[part[i]] = uint32(root)
			for arc := g.Offsets[part[i]]; arc < g.Offsets[part[i]+1]; arc++ {
				block := blocks[g.Targets[arc]]
				if g.Weight(arc) > 0 && !taken[block] && len(part)+len(members[block]) <= size {
					part, taken[block] = append(part, members[block]...), true
				}
			}
		}
	}
	return cluster.Renumber(parts)
}
