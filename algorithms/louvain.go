package algorithms

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
	"github.com/cgdb/cgdb/internal/diag"
)

// LouvainOptions are the options of [Louvain] and [Leiden].
type LouvainOptions struct {
	Common
	// Objective is [Modularity] by default.
	Objective Objective
	// Resolution is [Objective.DefaultResolution] by default. A higher one gives smaller communities.
	Resolution float64
	// Start, if set, gives the community that each node starts in: a number below the number of nodes.
	// These communities may split, merge and trade nodes.
	Start []uint32
	// KeepStart makes no search: the communities are the connected pieces of those of Start.
	KeepStart bool
	// MaxCommunitySize, if set, has each larger community split as a graph of its own, again and again until all fit.
	MaxCommunitySize int
	// Trials is how many searches to take the best of. 0 means 1, or 2 on a graph of under 2,000 edges.
	Trials int
	// Fast gives up a little quality for speed.
	Fast bool
	// TimeLimit, if set, has [Leiden] go on searching until so long after its start. The first search always finishes.
	TimeLimit time.Duration
	// SkipLevels saves the time that it takes to find the finer levels of the result. The partition is the same.
	SkipLevels bool
}

// Louvain maximises modularity or the constant Potts model by moving nodes between communities, contracting the
// communities and repeating (Blondel, Guillaume, Lambiotte and Lefebvre, 2008). It moves nodes again as it undoes each
// contraction, and every community that it returns is connected. The time is near linear in the number of edges.
//
// Weights count, and a loop adds twice its weight to its node's strength.
//
// In a graph from [graph.NewSigned], negative edges push nodes apart. Under modularity, a community may then be several
// pieces that no positive edge joins, where they gain by having no enemies among each other.
//
// The partition is the last of the result's levels. With MaxCommunitySize it is the first, and the later ones are the
// communities that it was split from. The details name the objective and its resolution, and give its value as
// "quality" unless that is plain modularity.
func Louvain(ctx context.Context, g *graph.Graph, o LouvainOptions) (Result, error) {
	return o.run(ctx, g, false)
}

func (o LouvainOptions) run(ctx context.Context, g *graph.Graph, leiden bool) (Result, error) {
	o.Objective = cmp.Or(o.Objective, Modularity)
	if o.Resolution == 0 {
		o.Resolution = cmp.Or(o.Objective.DefaultResolution(g), 1) // without edges, any gives the same
	}
	if err := o.check(g); err != nil {
		return Result{}, err
	}
	deadline := time.Now().Add(o.TimeLimit)
	levels, err := bestOfTrials(ctx, o.Common, cmp.Or(o.Trials, o.usualTrials(g)), 1,
		func(trial Common) ([]cluster.Partition, error) {
			settings := trial.engineSettings(leiden)
			settings.Fast = o.Fast
			settings.Start, settings.Levels = o.Start, !o.SkipLevels && o.MaxCommunitySize == 0
			return o.search(ctx, g, settings)
		},
		func(levels []cluster.Partition) float64 { return o.quality(g, levels[len(levels)-1]) })
	if err == nil && leiden && o.TimeLimit > 0 && !o.KeepStart {
		levels, err = o.improve(ctx, g, levels, deadline)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Partition: levels[len(levels)-1], Levels: levels}
	if o.MaxCommunitySize > 0 {
		splitter := sizelimit.Splitter{
			MaxSize: o.MaxCommunitySize, Resolution: o.Resolution, Potts: o.Objective == CPM,
			Leiden: leiden, Fast: o.Fast, Seed: o.Seed, Workers: o.workers(), Progress: o.report,
		}
		if result.Levels, err = splitter.Hierarchy(ctx, g, result.Partition); err != nil {
			return Result{}, err
		}
		result.Partition = result.Levels[0]
	}
	result.Details = map[string]any{"objective": string(o.Objective), "resolution": o.Resolution}
	if o.Objective != Modularity || o.Resolution != 1 {
		if quality := o.quality(g, result.Partition); !math.IsNaN(quality) {
			result.Details["quality"] = quality
		}
	}
	return result, nil
}

func (o LouvainOptions) search(ctx context.Context, g *graph.Graph, settings engine.Settings) ([]cluster.Partition, error) {
	if o.KeepStart && o.Start != nil {
		pieces, err := engine.Split(ctx, g, o.Start, settings.Workers)
		return []cluster.Partition{pieces}, err
	}
	if o.Objective == CPM {
		return engine.Potts(ctx, g, o.Resolution, settings)
	}
	return engine.Modularity(ctx, g, o.Resolution, settings)
}

// usualTrials is 2 on a tiny graph, where one bad merge shows in the score and a search takes under a millisecond.
func (o LouvainOptions) usualTrials(g *graph.Graph) int {
	const tinyArcs = 4000
	if len(g.Targets) < tinyArcs && !o.Fast {
		return 2
	}
	return 1
}

func (o LouvainOptions) check(g *graph.Graph) error {
	switch {
	case o.Objective != Modularity && o.Objective != CPM:
		return diag.BadOption("objective must be '%s' or '%s', not '%s'", Modularity, CPM, o.Objective)
	case !(o.Resolution > 0 && o.Resolution <= math.MaxFloat64):
		return diag.BadOption("resolution must be a finite number above 0, not %v", o.Resolution)
	case o.MaxCommunitySize < 0:
		return diag.BadOption("maxCommunitySize must be at least 1, not %d", o.MaxCommunitySize)
	case g.Negative != nil && (o.MaxCommunitySize > 0 || g.Directed()):
		return diag.BadOption("a signed graph can have neither directions nor a maxCommunitySize")
	}
	return checkStart(g, o.Start)
}

func (o LouvainOptions) quality(g *graph.Graph, p cluster.Partition) float64 {
	return o.Objective.Quality(g, p, o.Resolution, o.Concurrency)
}
