package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
)

// CliquesOptions are the options of [Cliques].
type CliquesOptions struct {
	Common
	// MinSize leaves out smaller cliques. With 0 or 1, an isolated node is a clique.
	MinSize int
}

// Cliques calls visit with the nodes of each maximal clique, in increasing order, and stops at its first error.
// The slice is valid only during the call. Weights, direction and loops are ignored.
//
// There may be exponentially many, so they are not kept. For a graph of degeneracy d the time is O(d·n·3^(d/3))
// (Eppstein, Löffler and Strash, 2010).
func Cliques(ctx context.Context, g *graph.Graph, o CliquesOptions, visit func(nodes []uint32) error) error {
	return clique.Maximal(ctx, g, max(o.MinSize, 1), o.workers(), visit)
}
