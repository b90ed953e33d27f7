package algorithms

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/pagerank"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultDamping is the usual chance that PageRank's walk follows an edge, and MaxDamping the highest allowed.
const (
	DefaultDamping = 0.85
	MaxDamping     = 0.999
)

// PageRankOptions are the options of [PageRank].
type PageRankOptions struct {
	Common
	// Damping is the chance that the walk follows an edge; 0 means [DefaultDamping].
	Damping float64
	// Sources, if set, are the only nodes at which the walk restarts.
	Sources []uint32
	// Within, if set, has each community scored as a graph of its own. One with none of the Sources scores 0.
	Within cluster.Partition
}

// PageRank returns, as Scores, the share of its time that a random walk spends at each node (Brin and Page, 1998).
// The walk takes an edge in proportion to its weight, or restarts at a random node, as it always does from a dead end.
// The scores add up to 1, and their errors to less than 10⁻⁸. The time is linear in the number of edges.
//
// Directions count. In an undirected graph a loop counts twice.
func PageRank(ctx context.Context, g *graph.Graph, o PageRankOptions) (Result, error) {
	if !(o.Damping >= 0 && o.Damping <= MaxDamping) {
		return Result{}, diag.BadOption("the damping must be above 0 and at most %v, not %v", MaxDamping, o.Damping)
	}
	g, err := within(g, o.Within)
	if err != nil {
		return Result{}, err
	}
	restart := alloc.Filled[float64](g.N(), 1)
	if o.Sources != nil {
		clear(restart)
	}
	for _, v := range o.Sources {
		if int(v) >= g.N() {
			return Result{}, diag.BadOption("the source %d is not among the %d nodes", v, g.N())
		}
		restart[v] = 1
	}
	scores, err := pagerank.Visits(ctx, g, restart, cmp.Or(o.Damping, DefaultDamping), o.workers())
	if err != nil {
		return Result{}, err
	}
	// No walk leaves its community, so one solution serves them all.
	communities := o.Within
	if communities == nil {
		communities = cluster.Partition(alloc.Make[uint32](g.N()))
	}
	sums := communities.Sums(scores)
	for v, c := range communities {
		scores[v] /= cmp.Or(sums[c], 1)
	}
	return Result{Scores: scores}, nil
}

// within returns g without the edges between communities, if there are communities.
func within(g *graph.Graph, communities cluster.Partition) (*graph.Graph, error) {
	switch {
	case communities == nil:
		return g, nil
	case len(communities) != g.N() || communities.Count() > g.N():
		return nil, diag.BadOption("the communities must give each of the %d nodes a label below that number", g.N())
	}
	return g.Keeping(func(v, arc uint32) bool { return communities[v] == communities[g.Targets[arc]] }), nil
}
