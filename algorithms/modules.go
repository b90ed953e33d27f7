package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/refine"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Module is a set of nodes that each other node is linked to wholly or not at all.
type Module struct {
	// Kind says how its children, the modules and single nodes just inside it, are linked to each other: "parallel" if
	// none are, "series" if all are, and otherwise "prime".
	Kind string
	// Parent is the index of the smallest module around it, or -1 for the whole graph.
	Parent int
	// Nodes holds all its nodes in increasing order.
	Nodes []uint32
}

// Modules returns the modular decomposition (Gallai, 1967): the modules of two or more nodes that overlap no other,
// each after its parent. Weights, direction and loops are ignored. The time is near linear in the graph, and the sizes
// add up to O(n + m).
func Modules(ctx context.Context, g *graph.Graph) ([]Module, error) {
	tree, err := refine.Decompose(ctx, g)
	if err != nil {
		return nil, err
	}
	modules := alloc.Make[Module](len(tree.Kinds))
	for i, kind := range tree.Kinds {
		modules[i] = Module{Kind: kind, Parent: tree.Parents[i]}
	}
	for v, i := range tree.Smallest {
		for ; i >= 0; i = modules[i].Parent {
			modules[i].Nodes = append(modules[i].Nodes, uint32(v))
		}
	}
	return modules, nil
}
