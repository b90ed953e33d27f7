package algorithms

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/walktrap"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/diag"
)

// The defaults and limits of [WalktrapOptions].
const (
	DefaultWalktrapSteps      = 4
	MaxWalktrapSteps          = 1000
	DefaultWalktrapDimensions = 128
	MaxWalktrapDimensions     = 4096
	DefaultWalktrapWalks      = 1000
)

// WalktrapOptions holds the options of [Walktrap].
type WalktrapOptions struct {
	HierarchyOptions
	// Steps is the length of the walks; 0 means [DefaultWalktrapSteps].
	Steps int
	// Approximate compares random projections of the walks, in time and memory close to linear in the graph.
	Approximate bool
	// Dimensions is the length of the projections, rounded up to a multiple of 8; 0 means
	// [DefaultWalktrapDimensions]. Fewer are used if Memory cannot hold them.
	Dimensions int
	// Trials is how many projections to try, keeping the result of highest modularity. 0 means from twelve on a small
	// graph, whose last few merges sway the result, down to one from 750,000 nodes and edges up.
	Trials int
	// Simulated estimates each node's walk from where some random walks end. It excludes Approximate.
	Simulated bool
	// Walks is how many of those start at each node; 0 means [DefaultWalktrapWalks], or fewer if Memory cannot hold them.
	Walks int
}

// Walktrap merges adjacent communities whose short random walks end in the most similar places (Pons and Latapy,
// "Computing communities in large networks using random walks", 2005).
//
// The exact method makes igraph's merges, but for ties. It takes O(mn) time and keeps up to 8n² bytes of walks; what
// does not fit in Memory is walked again when needed. Where that is hopeless it returns a [TooLargeError].
//
// Weights set the walk's odds, and an edge of weight 0 counts as absent. A loop counts twice. Directions are ignored.
func Walktrap(ctx context.Context, g *graph.Graph, o WalktrapOptions) (Result, error) {
	g, err := o.prepare(ctx, g)
	if err := cmp.Or(o.check(), err); err != nil {
		return Result{}, err
	}
	walks, err := walktrap.New(ctx, g, cmp.Or(o.Steps, DefaultWalktrapSteps), o.workers())
	if err != nil {
		return Result{}, err
	}
	run := walktrap.Options{Workers: o.workers(), Memory: o.memory(), Report: o.report}
	if o.Approximate {
		return o.approximate(ctx, g, walks, run)
	}
	if o.Simulated {
		return o.simulated(ctx, g, walks, run)
	}
	const limit = 4 * time.Minute // less than for other methods, as nearly the same answer can be had in seconds
	work, err := walks.ExactWork(ctx, run.Memory, limit.Seconds()*stepsPerSecond)
	if err := cmp.Or(err, refuseIfSlowerThan(limit, o.Force, work, "exact walktrap", "method: 'approximate'")); err != nil {
		return Result{}, err
	}
	merges, err := walks.Exact(ctx, run)
	if err != nil {
		return Result{}, err
	}
	return o.cut(g, merges, map[string]any{"method": "exact"})
}

func (o WalktrapOptions) check() error {
	switch {
	case o.Steps < 0 || o.Steps > MaxWalktrapSteps:
		return diag.BadOption("steps must be from 1 to %d, not %d", MaxWalktrapSteps, o.Steps)
	case o.Dimensions < 0 || o.Dimensions > MaxWalktrapDimensions:
		return diag.BadOption("dimensions must be from 1 to %d, not %d", MaxWalktrapDimensions, o.Dimensions)
	case o.Walks < 0 || o.Walks > math.MaxInt32:
		return diag.BadOption("walks must be from 1 to 2^31 - 1, not %d", o.Walks)
	case o.Approximate && o.Simulated:
		return diag.BadOption("walktrap can be approximate or simulated, not both")
	}
	return nil
}

// mergingPerWedge is the work of merging: as a hub takes in its neighbours, each merge goes over all the others.
const mergingPerWedge = 30

func (o WalktrapOptions) simulated(ctx context.Context, g *graph.Graph, walks *walktrap.Graph, run walktrap.Options) (Result, error) {
	const fewest = 50 // below which noise drowns the distances
	count := cmp.Or(o.Walks, DefaultWalktrapWalks)
	work, bytes := walks.SimulatedCost(count)
	for o.Walks == 0 && bytes > float64(run.Memory) && count > fewest {
		count = max(count*3/4, fewest)
		work, bytes = walks.SimulatedCost(count)
	}
	const method, instead = "simulated walktrap", "fewer walks, method: 'approximate' or leiden"
	work += mergingPerWedge * adjacency.Wedges(g)
	if err := cmp.Or(o.refuseIfOverBudget(o.Force, bytes, method, instead), refuseIfTooSlow(o.Force, work, method, instead)); err != nil {
		return Result{}, err
	}
	merges, err := walks.Simulated(ctx, count, o.Seed, run)
	if err != nil {
		return Result{}, err
	}
	return o.cut(g, merges, map[string]any{"method": "simulated", "walks": count})
}

func (o WalktrapOptions) approximate(ctx context.Context, g *graph.Graph, walks *walktrap.Graph, run walktrap.Options) (Result, error) {
	if err := refuseIfTooSlow(o.Force, mergingPerWedge*adjacency.Wedges(g), "approximate walktrap", "fastGreedy or leiden"); err != nil {
		return Result{}, err
	}
	const mostTrials, sizeForAllTrials = 12, 1_500_000
	trials := cmp.Or(o.Trials, min(max(sizeForAllTrials/(g.N()+len(g.Targets)/2+1), 1), mostTrials))
	dimensions := min((cmp.Or(o.Dimensions, DefaultWalktrapDimensions)+7)/8*8, walks.AffordableDimensions(run.Memory))

	// Merging takes one core, so trials run side by side where each has the memory for it.
	atOnce := max(min(run.Workers, trials), 1)
	for atOnce > 1 && walks.AffordableDimensions(run.Memory/int64(atOnce)) <= dimensions {
		atOnce--
	}
	workers, memory := run.Workers/atOnce, run.Memory/int64(atOnce)
	details := map[string]any{"method": "approximate", "dimensions": dimensions, "trials": trials}
	return bestOfTrials(ctx, o.Common, trials, atOnce,
		func(trial Common) (Result, error) {
			merges, err := walks.Approximate(ctx, dimensions, trial.Seed, walktrap.Options{Workers: workers, Memory: memory, Report: trial.report})
			if err != nil {
				return Result{}, err
			}
			return o.cut(g, merges, details)
		},
		func(r Result) float64 { return metric.Modularity(g, r.Partition, 1, workers) })
}
