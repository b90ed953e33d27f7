package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Leiden is [Louvain] with the refinement of Traag, Waltman and van Eck (2019): it cuts each community into connected
// pieces and contracts those, so that a later level can still move part of a community. It repeats the whole search
// while that pays. It scores a little higher than Louvain and takes about twice as long.
//
// The refinement is greedy, in random order, and does not apply the paper's test of well-connectedness.
//
// With TimeLimit, an ensemble search then looks for a higher score (Guo, Singh and Bassler, 2019). How far it gets
// depends on the machine, so its answer may differ from run to run.
//
// Options, weights, loops, directions and the result are as for Louvain.
func Leiden(ctx context.Context, g *graph.Graph, o LouvainOptions) (Result, error) {
	return o.run(ctx, g, true)
}
