package update

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
)

// isHostile reports whether the objective is signed modularity, under which nodes that have enemies gain by being
// together even with no edge between them.
func (u louvainUpdater) isHostile(p *incremental.Partition) bool {
	return !u.isPotts() && p.NegativeTotals().Weight > 0
}

// signsOf returns how the two signs count, and the weight of both together.
func signsOf(p *incremental.Partition) (signs quadratic.Signs, total float64) {
	positive, negative := p.Totals().Weight, p.NegativeTotals().Weight
	return quadratic.NewSigns(positive, negative), positive + negative
}

// asDirected returns the outgoing and incoming weights under which directed modularity equals the signed one.
func asDirected(signs quadratic.Signs, positive, negative float64) (out, in float64) {
	mass, skew := signs.Figures(positive, negative)
	return (mass + skew) / 2, (mass - skew) / 2
}

// hostileTies returns a node's ties, and one of no weight to each of the most hostile communities. A node that touches
// none of those may be in another part of the graph, and gets no more.
func hostileTies(p *incremental.Partition, v *incremental.Visit) []incremental.Tie {
	ties := slices.Clip(v.Ties)
	for _, community := range p.MostHostile() {
		if !slices.ContainsFunc(v.Ties, func(tie incremental.Tie) bool { return tie.Community == community }) {
			ties = append(ties, incremental.Tie{Community: community})
		}
	}
	if len(ties) == len(v.Ties)+len(p.MostHostile()) {
		return v.Ties
	}
	return ties
}

// belongs reports whether a piece that no positive edge joins to the rest of its community still gains by being there.
func (u louvainUpdater) belongs(p *incremental.Partition, piece []uint32) bool {
	whole, own, tie := incremental.Visit{}, p.Of(piece[0]), 0.0
	slices.Sort(piece)
	for _, v := range piece {
		visit := p.Visit(v)
		whole.Out, whole.In, whole.Negative = whole.Out+visit.Out, whole.In+visit.In, whole.Negative+visit.Negative
		for _, arc := range visit.Arcs {
			if _, inside := slices.BinarySearch(piece, arc.Target); !inside && p.Of(arc.Target) == own {
				tie -= arc.Negative
			}
		}
	}
	return u.scorer(p, &whole, len(piece), own)(own, tie) > 0
}

// applySigns turns a region's figures into those of signed modularity. The region lacks the negative edges among
// supernodes, so their hostility must not draw them together. It counts only toward the members that they touch, as part
// of those arcs, which understates any gain.
func (r *region) applySigns(signs quadratic.Signs) {
	g, skews := r.graph, alloc.Make[float64](len(r.out))
	for v, negative := range r.negative {
		_, skews[v] = signs.Figures(0, negative)
		if v >= len(r.members) {
			negative = 0
		}
		r.out[v], r.in[v] = asDirected(signs, r.out[v]+r.in[v], negative)
	}
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if member, other := min(v, g.Targets[arc]), max(v, g.Targets[arc]); int(other) >= len(r.members) {
				g.Weights[arc] += quadratic.NewMover(r.penalty, 0, skews[member]/2).DirectedGain(0, 0, skews[other]/2)
			}
		}
	}
}

// joinsSupernodes reports whether p merges communities between which the region has no edges, negative ones included.
func (r *region) joinsSupernodes(p cluster.Partition) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(p[len(r.members):])))) < len(r.supernodes)
}
