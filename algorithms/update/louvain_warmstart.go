package update

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// WarmStart is a full run that keeps the present labels unless others score clearly better.
func (u louvainUpdater) WarmStart(ctx context.Context, g *graph.Graph, previous cluster.Partition, parents func() []cluster.Partition) (algorithms.Result, error) {
	if u.MaxCommunitySize > 0 {
		return u.warmStartWithLimit(ctx, g, append(parents(), previous))
	}
	return u.searchTwice(ctx, g, previous)
}

// searchTwice runs from the previous communities and from scratch, and takes the better after the penalty for relabelling.
// The first alone could stay in a poor optimum for good, and the second moves labels for nothing.
func (u louvainUpdater) searchTwice(ctx context.Context, g *graph.Graph, previous cluster.Partition) (algorithms.Result, error) {
	u.Start = previous
	warm, err := u.run(ctx, g)
	if err != nil {
		return algorithms.Result{}, err
	}
	u.Start = nil
	cold, err := u.run(ctx, g)
	if err != nil || worthRelabelling(g, previous, warm.Partition, cold.Partition, u.quality(g, cold.Partition)-u.quality(g, warm.Partition)) {
		return cold, err
	}
	return warm, nil
}

// worthRelabelling reports whether what b gains over a is worth the further labels of previous that it moves.
func worthRelabelling(g *graph.Graph, previous, a, b cluster.Partition, gain float64) bool {
	if !(gain > 0) {
		return false
	}
	whole := wholeRegion(g, previous)
	return gain > relabelPenalty*(whole.relabelled(b)-whole.relabelled(a))
}

// warmStartWithLimit makes the hierarchy under MaxCommunitySize again, from the top down. earlier holds its levels, coarsest first.
// Each division starts from the earlier one, which it keeps unless another gains more than the relabelling costs. Below the top, the earlier
// communities of the labels move only as whole blocks.
func (u louvainUpdater) warmStartWithLimit(ctx context.Context, g *graph.Graph, earlier []cluster.Partition) (algorithms.Result, error) {
	unlimited := u
	unlimited.MaxCommunitySize, unlimited.SkipLevels = 0, true
	result, err := unlimited.searchTwice(ctx, g, earlier[0])
	if err != nil {
		return algorithms.Result{}, err
	}
	top := result.Partition
	if kept := attachSingletons(g, connectedPieces(g, earlier[0])); !worthRelabelling(g, kept, kept, top, u.quality(g, top)-u.quality(g, kept)) {
		top = kept
	}
	levels, err := u.splitter().Split(ctx, g, top, func(ctx context.Context, c sizelimit.Oversized) (cluster.Partition, error) {
		return u.divideAgain(ctx, c, piecesWithin(c, earlier[min(c.Depth, len(earlier)-1)]), piecesWithin(c, earlier[len(earlier)-1]))
	})
	if err != nil {
		return algorithms.Result{}, err
	}
	return algorithms.Result{Partition: levels[0], Levels: levels}, nil
}

// divideAgain is [sizelimit.Splitter.Divide] from an earlier division, and without cutting a block.
func (u louvainUpdater) divideAgain(ctx context.Context, c sizelimit.Oversized, earlier, blocks cluster.Partition) (cluster.Partition, error) {
	members := blocks.Cover()
	groups := slices.DeleteFunc(slices.Clone(members), func(block []uint32) bool { return len(block) == 1 })
	// A single block with its newcomers has outgrown the limit, as has one that was edited by hand.
	if len(groups) < 2 || slices.ContainsFunc(groups, func(block []uint32) bool { return len(block) > u.MaxCommunitySize }) {
		return u.splitter().Divide(ctx, c)
	}
	quality := func(p cluster.Partition) float64 {
		return metric.Modularity(c.Graph, p, u.splitter().InnerResolution(), 1)
	}
	earlier = attachSingletons(c.Graph, keepWhole(c.Graph, earlier, members))
	best := earlier
	for _, start := range []cluster.Partition{earlier, nil} {
		found, err := u.splitter().SearchWithin(ctx, c, start)
		if err != nil {
			return nil, err
		}
		if found = keepWhole(c.Graph, found, members); found.Count() > 1 && worthRelabelling(c.Graph, earlier, best, found, quality(found)-quality(best)) {
			best = found
		}
	}
	if best.Count() == 1 || c.Depth >= sizelimit.MaxDepth {
		return sizelimit.GrowParts(c.Graph, blocks, u.MaxCommunitySize), nil
	}
	return best, nil
}

// piecesWithin returns the connected pieces into which a partition of the whole graph cuts the community.
func piecesWithin(c sizelimit.Oversized, whole cluster.Partition) cluster.Partition {
	labels := make([]uint32, len(c.Members))
	for i, v := range c.Members {
		labels[i] = whole[v]
	}
	return connectedPieces(c.Graph, labels)
}

// keepWhole moves each block to the part that holds most of it, and returns the connected pieces of the parts.
func keepWhole(g *graph.Graph, parts cluster.Partition, blocks cluster.Cover) cluster.Partition {
	labels, most := make([]uint32, len(parts)), make([]int, len(blocks))
	for _, overlap := range blocks.Overlaps(parts.Count(), func(v uint32) ([]uint32, int) { return parts[v : v+1], 1 }) {
		if overlap.Shared > most[overlap.New] {
			most[overlap.New] = overlap.Shared
			for _, v := range blocks[overlap.New] {
				labels[v] = uint32(overlap.Old)
			}
		}
	}
	return connectedPieces(g, labels)
}

// attachSingletons joins each node that is alone, as a new one is, to the community of its closest neighbour.
func attachSingletons(g *graph.Graph, p cluster.Partition) cluster.Partition {
	sets := cluster.NewUnionFind(g.N())
	for _, members := range p.Cover() {
		first := members[0]
		closest := members[0]
		most := 0.0
		for _, v := range members[1:] {
			sets.Union(first, v)
		}
		for arc := g.Offsets[first]; len(members) == 1 && arc < g.Offsets[first+1]; arc++ {
			if weight := g.Weight(arc); weight > most {
				closest = g.Targets[arc]
				most = weight
			}
		}
		sets.Union(first, closest)
	}
	return sets.Partition()
}

// connectedPieces splits the nodes of each label into the pieces that edges of some weight hold together.
func connectedPieces(g *graph.Graph, labels []uint32) cluster.Partition {
	pieces := cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; u < v && labels[u] == labels[v] && g.Weight(arc) > 0 {
				pieces.Union(u, v)
			}
		}
	}
	return pieces.Partition()
}
