package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/linkage"
)

// Ravasz clusters nodes by average linkage on their topological overlap (Ravasz, Somera, Mongru, Oltvai and Barabási,
// "Hierarchical organization of modularity in metabolic networks", 2002). It uses Barabási's form of the overlap,
// (J + a_ij)/(min(k_i, k_j) + 1 − a_ij) for nodes with J neighbours in common, which is 1 only for adjacent nodes.
//
// Only nodes within two hops overlap, so there is no n² matrix: the time grows with the sum of the squared degrees, and
// the overlaps that do not fit in Memory are worked out again when needed. Where that is hopeless it returns a
// [TooLargeError].
//
// With weights, a common neighbour counts for the lighter of its two edges, and k is the strength, to which the
// denominator adds the node's mean edge weight if the two are not adjacent. An edge of weight 0 counts as absent. Loops
// count only towards the modularity of a cut. Directions are ignored.
func Ravasz(ctx context.Context, g *graph.Graph, o HierarchyOptions) (Result, error) {
	g, err := o.prepare(ctx, g)
	if err != nil {
		return Result{}, err
	}
	const workPerWedge = 100
	if err := refuseIfTooSlow(o.Force, workPerWedge*adjacency.Wedges(g), "ravasz", "fastGreedy or leiden"); err != nil {
		return Result{}, err
	}
	joins, err := linkage.Average(ctx, g, o.memory(), o.report)
	if err != nil {
		return Result{}, err
	}
	dendrogram := cluster.NewLinker(g.N())
	for _, join := range joins {
		dendrogram.Link(join.A, join.B)
	}
	return o.cut(g, dendrogram.Merges, nil)
}
