package algorithms

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/algorithms/internal/affiliation"
)

// BigCLAMOptions are the options of [BigCLAM].
type BigCLAMOptions struct {
	Common
	// Communities is the most communities to find. With 0, it is the number that best predicts held-out edges.
	Communities int
}

// BigCLAM finds overlapping communities by fitting the affiliation model of Yang and Leskovec (2013): each node has a
// strength in each community, and two nodes are linked with probability 1 − exp(−F_u·F_v − background).
//
// The result has a cover and each member's strength. Every community has at least three members and no two are the
// same, so there may be fewer than were asked for. A node may be in none. Weights, direction and loops are ignored.
//
// A sweep over the nodes costs the edges times the mean number of memberships, whatever the number of communities,
// and memory is linear in the graph. Choosing the number takes up to several times as long as one fit.
//
// The details give "logLikelihood" and, as "communities", the number that was asked for or chosen.
func BigCLAM(ctx context.Context, g *graph.Graph, o BigCLAMOptions) (Result, error) {
	result, _, err := o.fit(ctx, g)
	return result, err
}

// fit returns no model for a graph without edges.
func (o BigCLAMOptions) fit(ctx context.Context, g *graph.Graph) (result Result, model *affiliation.Model, err error) {
	count := o.Communities
	if count < 0 {
		return Result{}, nil, badOption("communities must be at least 1, not %d", count)
	}
	if len(g.Targets) == 0 {
		return Result{Cover: cluster.Cover{}, Strengths: [][]float64{}}, nil, ctx.Err()
	}
	g = &graph.Graph{Offsets: g.Offsets, Targets: g.Targets}
	settings := affiliation.Settings{Seed: o.Seed, Workers: o.workers(), Progress: o.report}
	if model, count, err = affiliation.Fit(ctx, g, count, settings); err != nil {
		return Result{}, nil, err
	}
	if result.Cover, result.Strengths, err = model.Communities(ctx); err != nil {
		return Result{}, nil, err
	}
	likelihood, err := model.LogLikelihood(ctx)
	if err != nil {
		return Result{}, nil, err
	}
	result.Details = map[string]any{"communities": count, "logLikelihood": likelihood}
	return result, model, nil
}

// FollowBigCLAM keeps the result of [BigCLAM] up to date by refitting only the nodes near each change, from the
// strengths that it has stored. Nodes join and leave communities, and communities are born and die. Once a tenth of
// the edges have changed it asks for a full run, which is when communities merge and split.
func FollowBigCLAM(o BigCLAMOptions) Updater { return bigclamUpdater{o} }

type bigclamUpdater struct{ BigCLAMOptions }

func (o bigclamUpdater) Start(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (Result, error) {
	result, model, err := o.fit(ctx, g)
	if model == nil {
		return result, err
	}
	return result, model.Save(ctx, nodes, store)
}

func (o bigclamUpdater) Update(ctx context.Context, step *incremental.Step) error {
	return affiliation.Update(ctx, step, o.Communities)
}
