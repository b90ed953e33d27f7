package algorithms

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/algorithms/internal/hops"
	"github.com/cgdb/cgdb/internal/diag"
)

// CliquesOptions are the options of [Cliques].
type CliquesOptions struct {
	Common
	// MinSize leaves out smaller cliques. With 0 or 1, an isolated node is a clique.
	MinSize int
	// Hops, if above 1, asks for n-cliques: the maximal sets in which every two nodes are at most that many hops apart.
	Hops int
	// Clans keeps only the n-clans: the n-cliques in which paths that short exist inside the set.
	Clans bool
	// Force runs it even where it would return a [TooLargeError].
	Force bool
}

// Cliques calls visit with the nodes of each maximal clique, in increasing order, and stops at its first error.
// The slice is valid only during the call. Weights, direction and loops are ignored.
//
// There may be exponentially many, so they are not kept. For a graph of degeneracy d the time is O(d·n·3^(d/3))
// (Eppstein, Löffler and Strash, 2010). With Hops, that graph is the one of all the pairs within reach, which is held
// in memory. Where that is hopeless it returns a [TooLargeError].
func Cliques(ctx context.Context, g *graph.Graph, o CliquesOptions, visit func(nodes []uint32) error) error {
	if o.Hops < 0 {
		return diag.BadOption("hops must be at least 1, not %d", o.Hops)
	}
	if o.Hops <= 1 {
		return clique.Maximal(ctx, g, max(o.MinSize, 1), o.workers(), visit)
	}
	o.report("finding the pairs within reach", 0, 0)
	near, err := hops.Power(ctx, g, o.Hops, o.workers(), o.refuseIfTooLarge)
	if err != nil {
		return err
	}
	return clique.Maximal(ctx, near, max(o.MinSize, 1), o.workers(), func(nodes []uint32) error {
		if o.Clans && !hops.Within(ctx, g, nodes, o.Hops) {
			return ctx.Err()
		}
		return visit(nodes)
	})
}

func (o CliquesOptions) refuseIfTooLarge(size hops.Size) error {
	const (
		bytesPerArc    = 8   // in the graph, and oriented for the search
		stepsPerRead   = 4   // each is read twice
		stepsPerSquare = 0.5 // to load the links among each node's neighbours
		instead        = "fewer hops, or maxDegree"
	)
	method := fmt.Sprintf("the search for cliques within %d hops", o.Hops)
	return cmp.Or(o.refuseIfOverBudget(o.Force, bytesPerArc*size.Arcs, method, instead),
		refuseIfTooSlow(o.Force, stepsPerRead*size.Read+stepsPerSquare*size.Squares, method, instead))
}
