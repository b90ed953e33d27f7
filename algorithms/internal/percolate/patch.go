package percolate

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// patch is the communities of a small region of the graph, both with and without one star.
// A community of a region lies within one community of the whole graph, but several may lie within the same.
type patch struct {
	region        []uint32 // increasing
	with, without cluster.Cover
	// pieces lists, for each community with the star, those without it that it contains, largest first.
	pieces [][]int

	// identities holds the true community of each of the region's communities before the change, once known.
	identities map[int]uint32
	// wanted holds nodes that the region needs before the change can be judged.
	wanted []uint32
}

// newPatch percolates a region around a star that is present.
func (u *updater) newPatch(ctx context.Context, region []uint32, s star) (*patch, error) {
	with, without := u.induce(region, s)
	u.budget -= runCost
	if u.budget < 0 {
		return nil, ErrTooWide
	}
	whole, err := Run(ctx, with, u.settings)
	if err != nil {
		return nil, err
	}
	split, err := Run(ctx, without, u.settings)
	if err != nil {
		return nil, err
	}
	p := &patch{region, whole.Cover, split.Cover, alloc.Make[[]int](len(whole.Cover)), map[int]uint32{}, nil}
	placed := alloc.Make[bool](len(split.Cover))
	for face := range slices.Chunk(split.witnesses, split.k-1) {
		if piece := split.communityOf(face); !placed[piece] {
			placed[piece] = true
			for i, rank := range face {
				face[i] = whole.graph.Ranks[split.graph.Nodes[rank]]
			}
			slices.Sort(face)
			home := whole.communityOf(face)
			p.pieces[home] = append(p.pieces[home], piece)
		}
	}
	for _, pieces := range p.pieces {
		slices.SortStableFunc(pieces, func(a, b int) int { return len(p.without[b]) - len(p.without[a]) })
	}
	for _, members := range slices.Concat(p.with, p.without) {
		for i, place := range members {
			members[i] = region[place]
		}
	}
	return p, nil
}

// communityOf returns the place in Cover of a face that is in some k-clique.
func (p *Percolation) communityOf(face []uint32) int {
	class, _ := p.class(face)
	return int(p.community[p.classes.Find(class)]) - 1
}

// induce returns the graph on a region, with and without a star.
func (u *updater) induce(region []uint32, s star) (with, without *graph.Graph) {
	with = &graph.Graph{Offsets: alloc.Make[uint32](len(region) + 1)}
	without = &graph.Graph{Offsets: alloc.Make[uint32](len(region) + 1)}
	var places []uint32
	for i, v := range region {
		if u.budget < 0 {
			break
		}
		places = u.placesOfNeighbors(places[:0], region, v)
		with.Targets = append(with.Targets, places...)
		if v == s.center || s.has(s.center, v) {
			places = slices.DeleteFunc(places, func(place uint32) bool { return s.has(v, region[place]) })
		}
		without.Targets = append(without.Targets, places...)
		with.Offsets[i+1], without.Offsets[i+1] = uint32(len(with.Targets)), uint32(len(without.Targets))
	}
	return with, without
}

// unchanged reports whether the star makes no difference to one of the communities with it.
func (p *patch) unchanged(whole int) bool {
	return len(p.pieces[whole]) == 1 && len(p.without[p.pieces[whole][0]]) == len(p.with[whole])
}
