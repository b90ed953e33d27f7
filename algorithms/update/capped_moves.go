package update

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
)

// topMove takes one node to another top community.
type topMove struct {
	node, to uint32
	gain     float64
}

// makeBestMoves improves a top level by the moves that gain most, while no more than so many nodes are cut off from their
// leaves. Without it, a tree in which too many nodes want to move would never get better.
func (u cappedUpdater) makeBestMoves(g *graph.Graph, leaves, top cluster.Partition, most int) cluster.Partition {
	moves := u.bestMoves(g, leaves, top)
	moved := slices.Clone(top)
	for _, move := range moves {
		moved[move.node] = move.to
	}
	// A leaf has one move, so what each cuts off does not depend on the others.
	before, after := cutOff(g, leaves, top), cutOff(g, leaves, moved)
	room := most - total(before)
	for _, move := range moves {
		leaf := leaves[move.node]
		if cost := max(after[leaf]-before[leaf], 1); cost <= room {
			room -= cost
		} else {
			moved[move.node] = top[move.node]
		}
	}
	moved = sizelimit.Pieces(g, moved)
	if u.quality(g, moved) > u.quality(g, top) { // moves that gain alone may not together
		return moved
	}
	return top
}

// bestMoves returns the move that gains most in each leaf that has one, best first.
func (u cappedUpdater) bestMoves(g *graph.Graph, leaves, top cluster.Partition) []topMove {
	sums, weight := alloc.Make[incremental.Community](top.Count()), 0.0
	for v, community := range top {
		c, out := &sums[community], g.OutStrength(uint32(v))
		c.Size, c.Out, c.In = c.Size+1, c.Out+out, c.In+g.Strength(uint32(v))-out
		weight += out
	}
	best, ties := alloc.Make[topMove](leaves.Count()), alloc.Make[float64](len(sums))
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			ties[top[g.Targets[arc]]] += g.Weight(arc)
		}
		out, own := g.OutStrength(v), sums[top[v]]
		in := g.Strength(v) - out
		own.Size, own.Out, own.In = own.Size-1, own.Out-out, own.In-in
		node := u.mover(1, out, in, weight)
		stay := u.gain(node, ties[top[v]], &own) + float64(relabelPenalty*(out+in))
		for _, neighbor := range g.Neighbors(v) {
			to := top[neighbor]
			if gain := u.gain(node, ties[to], &sums[to]) - stay; to != top[v] && ties[to] > 0 && gain > best[leaves[v]].gain {
				best[leaves[v]] = topMove{v, to, gain}
			}
			ties[to] = 0
		}
	}
	best = slices.DeleteFunc(best, func(move topMove) bool { return move.gain == 0 })
	slices.SortStableFunc(best, func(a, b topMove) int { return cmp.Compare(b.gain, a.gain) })
	return best
}
