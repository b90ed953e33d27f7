package update

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Components returns the incremental form of [algorithms.Components], which is exact. A new edge between two components
// reads the smaller. A lost edge starts a search from each end, until they meet or one runs out.
func Components(o algorithms.Common) Updater { return componentsUpdater{o} }

type componentsUpdater struct{ algorithms.Common }

func (u componentsUpdater) FullRun(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	return algorithms.Components(ctx, g, u.Common)
}

func (componentsUpdater) Update(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	if err := p.Reconnect(ctx, true); err != nil {
		return err
	}
	for _, edge := range step.Edges {
		if err := ctx.Err(); err != nil {
			return err
		}
		if edge.After.Present {
			p.Merge(p.Of(edge.U), p.Of(edge.V))
		}
	}
	for _, edit := range step.Edits {
		for _, neighbor := range step.Graph.Neighbors(nil, edit.Node) {
			p.Merge(p.Of(edit.Node), p.Of(neighbor))
		}
	}
	return nil
}
