package update

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/affiliation"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

// BigCLAM keeps the result of [algorithms.BigCLAM] up to date by refitting only the nodes near each change, from the
// strengths that it has stored. Nodes join and leave communities, and communities are born and die. Once a tenth of
// the edges have changed it asks for a full run, which is when communities merge and split.
func BigCLAM(o algorithms.BigCLAMOptions) Updater { return bigclamUpdater{o} }

type bigclamUpdater struct{ algorithms.BigCLAMOptions }

func (o bigclamUpdater) FullRun(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (algorithms.Result, error) {
	settings := affiliation.Settings{Seed: o.Seed, Workers: parallel.Workers(o.Concurrency), Progress: reporter(o.Common)}
	found, err := affiliation.Run(ctx, g, o.Communities, settings)
	result := algorithms.Result{Cover: found.Cover, Strengths: found.Strengths, Details: found.Details}
	if found.Model == nil {
		return result, err
	}
	return result, found.Model.Save(ctx, nodes, store)
}

func (o bigclamUpdater) Update(ctx context.Context, step *incremental.Step) error {
	return affiliation.Update(ctx, step, o.Communities)
}
