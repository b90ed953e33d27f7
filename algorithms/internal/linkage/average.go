package linkage

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// Average returns the joins of average linkage on the topological overlap of g's nodes, the most similar first.
// The overlaps that do not fit in memory are worked out again when needed.
func Average(ctx context.Context, g *graph.Graph, memory int64, report func(stage string, done, total int)) ([]Join, error) {
	l := newLinkage(g, memory)
	for start := range uint32(g.N()) {
		if err := l.chainFrom(ctx, start, report); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(l.joins, func(a, b Join) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return l.joins, nil
}

// An overlap is the sum of the overlaps between the members of one group and those of another.
type overlap struct {
	with uint32
	sum  float64
}

const overlapBytes = 16

// A linkage is average linkage under way. Each group goes by its root in sets.
type linkage struct {
	g         *graph.Graph
	strengths []float64
	widened   []float64 // each node's strength with one more edge of its mean weight
	adjacent  []bool    // false between calls
	sets      cluster.UnionFind
	ring      []uint32 // for each node, the next member of its group
	sizes     []float64
	heights   []float64   // the similarity at which each group was made
	kept      [][]overlap // for each group, if there was room: its overlaps, some with groups that have since merged
	room      int64       // bytes left for those
	tally     []overlap
	places    []uint32 // for each group, one more than its place in tally; 0 between calls
	joins     []Join
}

func newLinkage(g *graph.Graph, memory int64) *linkage {
	n := g.N()
	l := &linkage{
		g: g, strengths: make([]float64, n), sets: cluster.NewUnionFind(n), ring: cluster.Identity(n),
		sizes: slices.Repeat([]float64{1}, n), heights: slices.Repeat([]float64{math.Inf(1)}, n),
		kept: make([][]overlap, n), places: make([]uint32, n),
		widened: make([]float64, n), adjacent: make([]bool, n),
		room: memory / 3, // the rest is for the garbage that replaced lists become
	}
	loopless := graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights}
	for v := range l.strengths {
		l.strengths[v] = loopless.Strength(uint32(v))
		l.widened[v] = l.strengths[v] + l.strengths[v]/float64(max(g.Degree(uint32(v)), 1))
	}
	return l
}

// chainFrom follows nearest neighbours from a node's group until two groups are each other's nearest, merges those,
// and goes on from the rest of the chain. Under average linkage that makes the same merges as always taking the
// nearest pair of all, in another order. Each call ends with a merge, unless the group overlaps no other.
func (l *linkage) chainFrom(ctx context.Context, start uint32, report func(stage string, done, total int)) error {
	const rounding = 1e-9 // the two ends of a pair add up its overlaps in different orders
	for chain := []uint32{l.sets.Find(start)}; len(chain) > 0; {
		top, previous := chain[len(chain)-1], chain[max(len(chain)-2, 0)]
		if err := l.gather(ctx, top); err != nil {
			return err
		}
		nearest, highest, back := top, -1.0, -1.0
		for _, o := range l.tally {
			similarity := o.sum / l.sizes[o.with]
			if similarity > highest {
				nearest, highest = o.with, similarity
			}
			if o.with == previous {
				back = similarity
			}
		}
		switch {
		case nearest == top:
			l.release(top)
			l.kept[top] = []overlap{} // so that it is never worked out again
			return nil
		case back >= highest*(1-rounding):
			l.merge(previous, top, back/l.sizes[top])
			chain = chain[:len(chain)-2]
			if len(l.joins)%256 == 1 {
				report("merging", len(l.joins), l.g.N()-1)
			}
		default:
			chain = append(chain, nearest)
		}
	}
	return nil
}

// gather fills the tally with a group's overlap with each other group, and keeps a copy if there is room.
func (l *linkage) gather(ctx context.Context, group uint32) error {
	l.tally = l.tally[:0]
	if l.kept[group] != nil {
		for _, o := range l.kept[group] {
			l.add(group, o.with, o.sum)
		}
	} else {
		for v, more := group, true; more && ctx.Err() == nil; v, more = l.ring[v], l.ring[v] != group {
			l.addOverlapsOf(group, v)
		}
	}
	for _, o := range l.tally {
		l.places[o.with] = 0
	}
	l.keep(group, l.release(group), l.tally)
	return ctx.Err()
}

func (l *linkage) addOverlapsOf(group, v uint32) {
	g := l.g
	for _, u := range g.Neighbors(v) {
		l.adjacent[u] = true
	}
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		via := g.Targets[arc]
		weight := g.Weight(arc)
		l.add(group, via, weight/min(l.strengths[v], l.strengths[via]))
		for next := g.Offsets[via]; next < g.Offsets[via+1]; next++ {
			u := g.Targets[next]
			most := l.widened
			if l.adjacent[u] {
				most = l.strengths
			}
			l.add(group, u, min(weight, g.Weight(next))/min(most[v], most[u]))
		}
	}
	for _, u := range g.Neighbors(v) {
		l.adjacent[u] = false
	}
}

func (l *linkage) add(group, node uint32, amount float64) {
	with := l.sets.Find(node)
	if place := l.places[with]; place > 0 {
		l.tally[place-1].sum += amount
	} else if with != group {
		l.tally = append(l.tally, overlap{with, amount})
		l.places[with] = uint32(len(l.tally))
	}
}

// release takes a group's list out of the memory account, and returns it emptied.
func (l *linkage) release(group uint32) []overlap {
	list := l.kept[group]
	l.kept[group] = nil
	l.room += overlapBytes * int64(cap(list))
	return list[:0]
}

// keep gives a group that has no list the given one with more appended, if there is room.
func (l *linkage) keep(group uint32, list, more []overlap) {
	if overlapBytes*int64(max(cap(list), len(list)+len(more))) <= l.room {
		l.kept[group] = append(list, more...)
		l.room -= overlapBytes * int64(cap(l.kept[group]))
	}
}

func (l *linkage) merge(a, b uint32, similarity float64) {
	root := min(a, b)
	long := l.kept[a]
	short := l.kept[b]
	if cap(long) < cap(short) {
		long, short = short, long
	}
	l.release(a)
	l.release(b)
	if short != nil {
		l.keep(root, long, short)
	}
	l.sets.Union(a, b)
	l.ring[a], l.ring[b] = l.ring[b], l.ring[a]
	// Rounding must not sort a merge ahead of those that made its groups.
	l.sizes[root], l.heights[root] = l.sizes[a]+l.sizes[b], min(similarity, l.heights[a], l.heights[b])
	l.joins = append(l.joins, Join{a, b, l.heights[root]})
}
