package algorithms

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/percolate"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultCliqueSize is the default of [KCliqueOptions.K].
const DefaultCliqueSize = 3

// KCliqueOptions are the options of [KClique].
type KCliqueOptions struct {
	Common
	// K is the size of the cliques, at least 2; 0 means [DefaultCliqueSize].
	K int
	// MinWeight leaves out the pairs of nodes whose edges weigh less in all.
	MinWeight float64
}

// KClique finds overlapping communities by clique percolation (Palla, Derényi, Farkas and Vicsek, 2005). Two cliques
// of K nodes are adjacent when they share K-1, and a community is the nodes of a connected set of such cliques.
//
// The answer is exact and unique, and its communities are in lexicographic order. A node in no clique is in none.
// Direction and loops are ignored, and so are weights but for MinWeight.
//
// The work is at most that of listing the cliques of K-1 nodes, and at most that of a pivoting search for maximal
// cliques; it is usually far less than either. A core of up to 8,192 nodes that is too dense for that is searched from the few
// cliques that no swap of a node betters. A run that would outgrow Memory fails.
func KClique(ctx context.Context, g *graph.Graph, o KCliqueOptions) (Result, error) {
	settings, err := o.settings()
	if err != nil {
		return Result{}, err
	}
	settings.Progress = func(done, total int) { o.report("percolating cliques", done, total) }
	if o.MinWeight > 0 {
		all := g
		g = all.Filtered(func(_, arc uint32) bool { return all.Weight(arc) >= o.MinWeight })
	}
	found, err := percolate.Run(ctx, g, settings)
	if err != nil {
		return Result{}, err
	}
	slices.SortFunc(found.Cover, slices.Compare)
	return Result{Cover: found.Cover}, nil
}

func (o KCliqueOptions) settings() (percolate.Settings, error) {
	settings := percolate.Settings{K: cmp.Or(o.K, DefaultCliqueSize), Workers: o.workers(), Memory: o.memory()}
	switch {
	case settings.K < 2:
		return settings, diag.BadOption("k must be at least 2, not %d", o.K)
	case !(o.MinWeight >= 0 && o.MinWeight <= math.MaxFloat64):
		return settings, diag.BadOption("minWeight must be finite and not negative, not %v", o.MinWeight)
	}
	return settings, nil
}
