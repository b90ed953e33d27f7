package incremental

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
)

// span is the ranks of one group's nodes.
type span struct{ start, size uint32 }

func (s span) holds(rank uint32) bool { return rank-s.start < s.size }

// lineUp ranks the nodes so that every group of every level is a span. One read of a neighbour's rank then tells which
// groups it shares with a node. A node that the hierarchy lacks has the rank None.
func (h Hierarchy) lineUp(limit uint32) (ranks []uint32, spans [][]span) {
	spans = make([][]span, len(h.Levels))
	above, next := alloc.Make[uint32](len(h.Nodes)), []uint32{0} // the next free rank in each group of the level above
	for level, groups := range slices.Backward(h.Levels) {
		firsts := groups.FirstNodes()
		spans[level] = alloc.Make[span](len(firsts))
		for _, group := range groups {
			spans[level][group].size++
		}
		starts := alloc.Make[uint32](len(firsts))
		for group, first := range firsts {
			starts[group] = next[above[first]]
			spans[level][group].start = starts[group]
			next[above[first]] += spans[level][group].size
		}
		above, next = groups, starts
	}
	ranks = alloc.Filled[uint32](int(limit), None)
	for i, node := range h.Nodes {
		ranks[node] = next[above[i]]
		next[above[i]]++
	}
	return ranks, spans
}

// connect splits the groups of the other levels into their connected pieces. The labels' own communities stay whole.
func (h Hierarchy) connect(ctx context.Context, g Graph) error {
	ranks, spans := h.lineUp(g.Limit())
	pieces, err := h.joinEdges(ctx, g, ranks, spans)
	if err != nil {
		return err
	}
	roots := alloc.Make[uint32](len(h.Nodes)) // of each node's piece at the level below
	for level, sets := range pieces {
		for i, node := range h.Nodes {
			if level == h.Own {
				roots[i] = spans[level][h.Levels[level][i]].start
			} else if level > 0 {
				sets.Union(ranks[node], roots[i])
			}
		}
		if level != h.Own {
			for i, node := range h.Nodes {
				roots[i] = sets.Find(ranks[node])
			}
			h.Levels[level] = cluster.Renumber(alloc.Clone(roots))
		}
	}
	return nil
}

// nodesAtOnce is how many nodes' edges are looked up together, in loops whose cache misses overlap.
const nodesAtOnce = 128

// joinEdges joins the ranks of each edge's ends at the lowest level where they share a group.
func (h Hierarchy) joinEdges(ctx context.Context, g Graph, ranks []uint32, spans [][]span) ([]cluster.UnionFind, error) {
	pieces := make([]cluster.UnionFind, len(h.Levels))
	for level := range pieces {
		pieces[level] = cluster.NewUnionFind(len(h.Nodes))
	}
	places := alloc.Make[uint32](len(ranks))
	for place, node := range h.Nodes {
		places[node] = uint32(place)
	}
	var present []uint32
	var edges [][2]uint32 // a node, and a neighbour or then its rank
	for nodes := range slices.Chunk(h.Nodes, nodesAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		present = slices.DeleteFunc(append(present[:0], nodes...), func(node uint32) bool { return !g.Has(node) })
		edges = g.Pairs(edges[:0], present)
		for i := range edges {
			edges[i][1] = ranks[edges[i][1]]
		}
		left := edges
		for level, groups := range h.Levels {
			inside := 0
			for i, e := range left { // those inside a group go to the front
				left[i], left[inside] = left[inside], e
				inside += bit.Of(spans[level][groups[places[e[0]]]].holds(e[1]))
			}
			for i := 0; i < inside && level != h.Own; i++ {
				pieces[level].Union(ranks[left[i][0]], left[i][1])
			}
			left = left[inside:]
		}
	}
	return pieces, nil
}
