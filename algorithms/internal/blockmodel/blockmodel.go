// Package blockmodel fits the microcanonical degree-corrected stochastic block model (Peixoto, 2017).
//
// A search (search.go) shortens the description (length.go) in three ways: it merges groups (merge.go), moves nodes or
// pieces of groups between them (move.go, priced by state.go), and splits groups in two (split.go). All three read
// levels (level.go, tally.go), which are the graph and its contractions, and draw what to try from short random walks.
//
// Package engine does not serve here. It looks only at a node's neighbouring communities, and prices a move by one
// sum for each, whereas this model needs the edges between every two groups.
package blockmodel

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// MostEdges is the most that a graph's weights may add up to, so that every count fits in 32 bits.
const MostEdges = 1_000_000_000

// Settings steer a search.
type Settings struct {
	Seed uint64
	// Progress is told of each step, with the stage that it belongs to and the number of steps so far.
	Progress func(stage string, steps int)
}

// Result is a partition and the length of its description, in nats.
type Result struct {
	Groups cluster.Partition
	Length float64
	// OneGroupLength is the length with all nodes in one group. Length is never above it.
	OneGroupLength float64
}

// Fit searches for the partition with the shortest description. Each weight must be a whole number of edges.
func Fit(ctx context.Context, g *graph.Graph, settings Settings) (Result, error) {
	if g.N() == 0 {
		return Result{Groups: cluster.Partition{}}, ctx.Err()
	}
	limit := groupLimit(g)
	base := newLevel(g, limit)
	s := newSearch(ctx, base, limit, settings)
	groups, err := s.run()
	if err != nil {
		return Result{}, err
	}
	if base.classes == limit { // the search may have left some out
		base = newLevel(g, math.MaxInt)
	}
	whole := cluster.Partition(alloc.Make[uint32](g.N()))
	result := Result{cluster.Renumber(groups), s.fullLength(base, groups), s.fullLength(base, whole)}
	if result.OneGroupLength <= result.Length {
		result.Groups, result.Length = whole, result.OneGroupLength
	}
	return result, nil
}

// groupLimit bounds the groups, and the classes, that a search holds in a matrix, whose size then follows the graph's.
// A description of E edges pays for about √E groups at most, so only heavy weights reach the limit.
func groupLimit(g *graph.Graph) int {
	const alwaysAllowed = 1000
	return max(alwaysAllowed, int(2*math.Sqrt(float64(len(g.Targets)))))
}
