package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// LabelPropagationOptions are the options of [LabelPropagation].
type LabelPropagationOptions struct {
	Common
	// Start, if set, gives the label that each node starts with: a number below the number of nodes.
	// A node then keeps its label until another has more weight.
	Start []uint32
}

// LabelPropagation gives each node the label that has most weight among its neighbours, drawn at random among equals,
// until every node has such a label. It visits again only the nodes beside a change (Traag and Šubelj, 2023), and
// splits each label into its connected pieces. The time is near linear in the number of edges.
//
// It has no objective and no resolution: where communities are weak, one label may take the whole graph.
// Weights count; directions and loops do not.
func LabelPropagation(ctx context.Context, g *graph.Graph, o LabelPropagationOptions) (Result, error) {
	if err := checkStart(g, o.Start); err != nil {
		return Result{}, err
	}
	settings := o.engineSettings(false)
	settings.Start = o.Start
	p, err := engine.Propagate(ctx, g, settings)
	return Result{Partition: p}, err
}
