package update

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/incremental"
)

// LabelPropagation returns the incremental form of [algorithms.LabelPropagation]. Labels spread from the changed nodes,
// and a community that comes apart is split. A node keeps its label in a tie.
func LabelPropagation(o algorithms.LabelPropagationOptions) Updater { return propagationUpdater{o} }

type propagationUpdater struct {
	algorithms.LabelPropagationOptions
}

func (u propagationUpdater) FullRun(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	return algorithms.LabelPropagation(ctx, g, u.LabelPropagationOptions)
}

func (propagationUpdater) Update(ctx context.Context, step *incremental.Step) error {
	const margin = 1e-10 // so that rounding never breaks a tie
	err := step.Partition.MoveNodes(ctx, func(v *incremental.Visit) uint32 {
		best := v.Community
		most := v.WeightTo(v.Community) * (1 + margin)
		for _, tie := range v.Ties {
			if tie.Weight > most {
				best, most = tie.Community, tie.Weight
			}
		}
		return best
	})
	if err != nil {
		return err
	}
	return step.Partition.Reconnect(ctx, false)
}
