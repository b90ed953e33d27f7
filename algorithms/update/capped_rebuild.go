package update

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// leastTopGain is what a rebuild must gain to change the top level at all, as that changes communities far from any
// new edge.
const leastTopGain = 0.002

// WarmStart rebuilds the tree. It keeps the leaves, and each community above them that is still connected and fits its
// place, but for the nodes that it pays to put in another top community.
func (u cappedUpdater) WarmStart(ctx context.Context, g *graph.Graph, previous Previous) (algorithms.Result, error) {
	leaves := sizelimit.Pieces(g, previous.Labels)
	hints := append(previous.Parents(), previous.Labels)
	homes := homesOf(g, leaves, hints[0])
	for i, hint := range hints {
		hints[i] = hint.Of(homes)
	}
	kept := sizelimit.Pieces(g, hints[0])
	top, err := u.searchTop(ctx, g, leaves, kept, u.MaxCommunitySize+movesPerChange*previous.Changes)
	if err != nil {
		return algorithms.Result{}, err
	}
	levels, err := u.splitter().Split(ctx, g, sizelimit.Pieces(g, u.loosen(previous.Labels, kept, top, leaves), top))
	if err != nil {
		return algorithms.Result{}, err
	}
	levels, err = u.splitter().Arrange(ctx, g, levels[0], slices.Insert(hints, 0, top))
	if err != nil {
		return algorithms.Result{}, err
	}
	return algorithms.Result{Partition: levels[0], Levels: levels}, nil
}

// loosen gives one label to all the nodes that are to find leaves among themselves: those that are alone, as new ones
// are; those of a leaf that is in pieces, and so changes in any case; and those of a top community that fits the limit and
// has just been merged from several.
func (u cappedUpdater) loosen(leaves, kept, top, pieces cluster.Partition) cluster.Partition {
	labels, loose := slices.Clone(leaves), uint32(len(leaves))
	spans := func(members []uint32, p cluster.Partition) bool {
		return slices.ContainsFunc(members, func(v uint32) bool { return p[v] != p[members[0]] })
	}
	free := func(members []uint32) {
		for _, v := range members {
			labels[v] = loose
		}
	}
	for _, members := range leaves.Cover() {
		if len(members) == 1 || spans(members, pieces) {
			free(members)
		}
	}
	for _, members := range top.Cover() {
		if len(members) <= u.MaxCommunitySize && spans(members, kept) {
			free(members)
		}
	}
	return labels
}

// homesOf returns the node whose ancestors each node starts with: the first of its leaf or, for one that is alone at the
// top, as a new one is, that of its closest neighbour's leaf.
func homesOf(g *graph.Graph, leaves, top cluster.Partition) []uint32 {
	homes := sizelimit.Leaders(leaves)
	for _, members := range top.Cover() {
		if len(members) != 1 {
			continue
		}
		v, most := members[0], 0.0
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if weight := g.Weight(arc); weight > most {
				homes[v], most = homes[g.Targets[arc]], weight
			}
		}
	}
	return homes
}

// searchTop returns the best top level, after the penalty, among the kept one and searches from it and from scratch.
// The searches move whole leaves, and then single nodes. If more than so many want to move, those that gain most do.
func (u cappedUpdater) searchTop(ctx context.Context, g *graph.Graph, leaves, kept cluster.Partition, moves int) (cluster.Partition, error) {
	unlimited := u.louvainUpdater
	unlimited.MaxCommunitySize, unlimited.SkipLevels = 0, true
	whole := wholeRegion(g, kept)
	best, most := kept, u.quality(g, kept)+leastTopGain
	consider := func(top cluster.Partition) {
		if worth := u.quality(g, top) - relabelPenalty*whole.relabelled(top); worth > most {
			best, most = top, worth
		}
	}
	starts := []cluster.Partition{nil} // of the searches that move single nodes
	for _, start := range []cluster.Partition{kept, nil} {
		top, err := u.searchLeaves(ctx, g, leaves, start)
		if err != nil {
			return nil, err
		}
		consider(top)
		starts = append(starts, top)
	}
	isCutShort := false
	for _, unlimited.Start = range starts {
		found, err := unlimited.run(ctx, g)
		if err != nil {
			return nil, err
		}
		if total(cutOff(g, leaves, found.Partition)) <= moves {
			consider(found.Partition)
		} else if unlimited.Start != nil {
			isCutShort = true
		}
	}
	if isCutShort {
		return u.makeBestMoves(g, leaves, best, moves), nil
	}
	return best, nil
}

// searchLeaves maximises the objective over partitions that keep each leaf whole.
func (u cappedUpdater) searchLeaves(ctx context.Context, g *graph.Graph, leaves, start cluster.Partition) (cluster.Partition, error) {
	unit := g.Unit()
	g = g.Rescaled()
	between, err := g.Contracted(leaves, leaves.Count())
	if err != nil {
		return nil, err
	}
	out, in := alloc.Make[float64](between.N()), alloc.Make[float64](between.N())
	total := 0.0
	for v, leaf := range leaves {
		leaving, arriving := 1.0, 1.0
		if !u.isPotts() {
			leaving = g.OutStrength(uint32(v))
			arriving = g.Strength(uint32(v)) - leaving
		}
		out[leaf] += leaving
		in[leaf] += arriving
		total += leaving
	}
	penalty := u.Resolution / 2 / unit
	if !u.isPotts() && total > 0 {
		penalty = u.Resolution / total
	}
	if slices.Equal(out, in) {
		in = nil
	}
	settings := engine.Settings{Seed: u.Seed, Workers: parallel.Workers(u.Concurrency), Refine: u.leiden}
	if start != nil {
		settings.Start = start.Of(leaves.FirstNodes())
	}
	levels, err := engine.Maximize(ctx, between, out, in, penalty, settings)
	if err != nil {
		return nil, err
	}
	return levels[len(levels)-1].Of(leaves), nil
}

// cutOff counts, in each leaf, the nodes that a top level parts from its largest connected piece.
func cutOff(g *graph.Graph, leaves, top cluster.Partition) []int {
	counts, largest := alloc.Make[int](leaves.Count()), alloc.Make[int](leaves.Count())
	for _, piece := range sizelimit.Pieces(g, leaves, top).Cover() {
		leaf := leaves[piece[0]]
		counts[leaf] += min(largest[leaf], len(piece))
		largest[leaf] = max(largest[leaf], len(piece))
	}
	return counts
}

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}
