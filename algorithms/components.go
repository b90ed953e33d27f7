package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// Components finds the weakly connected components, in near-linear time. Every edge counts, whatever its direction
// and even if it weighs nothing.
func Components(ctx context.Context, g *graph.Graph, o Common) (Result, error) {
	p, err := engine.Components(ctx, g, o.workers())
	return Result{Partition: p}, err
}

// FollowComponents returns the incremental form of [Components], which is exact. A new edge between two components
// reads the smaller. A lost edge starts a search from each end, until they meet or one runs out.
func FollowComponents(o Common) Updater { return componentsUpdater{o} }

type componentsUpdater struct{ Common }

func (u componentsUpdater) Start(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (Result, error) {
	return Components(ctx, g, u.Common)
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
