package affiliation

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/diag"
)

// Found is the result of a full run.
type Found struct {
	Cover cluster.Cover
	// Strengths holds a figure for each member in Cover.
	Strengths [][]float64
	Details   map[string]any
	// Model is nil for a graph without edges.
	Model *Model
}

// Run fits a model with at most count communities, or with the best number if count is 0, and reads its communities.
func Run(ctx context.Context, g *graph.Graph, count int, settings Settings) (Found, error) {
	if count < 0 {
		return Found{}, diag.BadOption("communities must be at least 1, not %d", count)
	}
	if len(g.Targets) == 0 {
		return Found{Cover: cluster.Cover{}, Strengths: [][]float64{}}, ctx.Err()
	}
	unweighted := &graph.Graph{Offsets: g.Offsets, Targets: g.Targets}
	model, count, err := Fit(ctx, unweighted, count, settings)
	if err != nil {
		return Found{}, err
	}
	cover, strengths, err := model.Communities(ctx)
	if err != nil {
		return Found{}, err
	}
	likelihood, err := model.LogLikelihood(ctx)
	if err != nil {
		return Found{}, err
	}
	details := map[string]any{"communities": count, "logLikelihood": likelihood}
	return Found{Cover: cover, Strengths: strengths, Details: details, Model: model}, nil
}
