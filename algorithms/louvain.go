package algorithms

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/diag"
)

// Objective is the score that [Louvain] and [Leiden] maximise. Below, m is the total weight and γ the resolution;
// community c has N_c nodes, the weight e_c inside it, and the sum of strengths K_c.
type Objective string

const (
	// Modularity is Σ_c [e_c/m − γ(K_c/2m)²], or Leicht and Newman's form on a directed graph.
	Modularity Objective = "modularity"
	// CPM is the constant Potts model, Σ_c [2e_c − γN_c²]/2m. It ignores direction and has no resolution limit.
	// Its resolution is the least weight per pair of nodes that makes a community, so it scales with the weights.
	CPM Objective = "cpm"
)

// DefaultResolution is 1 for modularity. For [CPM] it is the graph's density, 2m/N², so that a community is a group
// denser than the whole, at any scale of the weights. That leaves out loops, and the nodes that are linked to no other;
// it is 0 if no node remains.
func (o Objective) DefaultResolution(g *graph.Graph) float64 {
	if o != CPM {
		return 1
	}
	// Sums are taken in units, so that they cannot overflow.
	unit := (&graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: g.Weights}).Unit()
	var linked, total float64
	for v := range g.N() {
		strength := 0.0
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			strength += g.Weight(arc) / unit
		}
		if strength > 0 {
			linked++
			total += strength
		}
	}
	if linked == 0 {
		return 0
	}
	return max(total/(linked*linked)*unit, math.SmallestNonzeroFloat64)
}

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
	// MaxCommunitySize, if set, has each larger community split as a graph of its own, again and again until all fit.
	MaxCommunitySize int
	// Trials is how many searches to take the best of. 0 means 1, or 2 on a graph of under 2,000 edges.
	Trials int
	// SkipLevels saves the time that it takes to find the finer levels of the result. The partition is the same.
	SkipLevels bool
}

// Louvain maximises modularity or the constant Potts model by moving nodes between communities, contracting the
// communities and repeating (Blondel, Guillaume, Lambiotte and Lefebvre, 2008). It moves nodes again as it undoes each
// contraction, and every community that it returns is connected. The time is near linear in the number of edges.
//
// Weights count, and a loop adds twice its weight to its node's strength.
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
	search := engine.Modularity
	if o.Objective == CPM {
		search = engine.Potts
	}
	levels, err := bestOfTrials(ctx, o.Common, cmp.Or(o.Trials, usualTrials(g)), 1,
		func(trial Common) ([]cluster.Partition, error) {
			settings := trial.engineSettings(leiden)
			settings.Start, settings.Levels = o.Start, !o.SkipLevels && o.MaxCommunitySize == 0
			return search(ctx, g, o.Resolution, settings)
		},
		func(levels []cluster.Partition) float64 { return o.quality(g, levels[len(levels)-1]) })
	if err != nil {
		return Result{}, err
	}
	result := Result{Partition: levels[len(levels)-1], Levels: levels}
	if o.MaxCommunitySize > 0 {
		if result.Levels, err = o.limitSizes(ctx, g, result.Partition, leiden, o.divide); err != nil {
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

// usualTrials is 2 on a tiny graph, where one bad merge shows in the score and a search takes under a millisecond.
func usualTrials(g *graph.Graph) int {
	const tinyArcs = 4000
	if len(g.Targets) < tinyArcs {
		return 2
	}
	return 1
}

func (o LouvainOptions) check(g *graph.Graph) error {
	switch {
	case o.Objective != Modularity && o.Objective != CPM:
		return badOption("objective must be '%s' or '%s', not '%s'", Modularity, CPM, o.Objective)
	case !(o.Resolution > 0 && o.Resolution <= math.MaxFloat64):
		return badOption("resolution must be a finite number above 0, not %v", o.Resolution)
	case o.MaxCommunitySize < 0:
		return badOption("maxCommunitySize must be at least 1, not %d", o.MaxCommunitySize)
	}
	return checkStart(g, o.Start)
}

// quality returns the value of the objective, which is NaN when nothing weighs anything.
func (o LouvainOptions) quality(g *graph.Graph, p cluster.Partition) float64 {
	if o.Objective == Modularity {
		return metric.Modularity(g, p, o.Resolution, o.Concurrency)
	}
	sizes := make([]float64, p.Count())
	var pairs, strength float64
	for v, c := range p {
		pairs += 2*sizes[c] + 1 // (N+1)² − N²
		sizes[c]++
		strength += g.Strength(uint32(v))
	}
	return metric.Modularity(g, p, 0, o.Concurrency) - o.Resolution/strength*pairs
}

func (c Common) engineSettings(refine bool) engine.Settings {
	return engine.Settings{
		Seed:     c.Seed,
		Workers:  c.workers(),
		Refine:   refine,
		Progress: func(levels int) { c.report("moving nodes", levels, 0) },
	}
}

func checkStart(g *graph.Graph, start []uint32) error {
	if start != nil && len(start) != g.N() {
		return badOption("the start has %d labels, but there are %d nodes", len(start), g.N())
	}
	if v := slices.IndexFunc(start, func(label uint32) bool { return int(label) >= g.N() }); v >= 0 {
		return badOption("node %d starts in community %d, but labels must be below the number of nodes, %d", v, start[v], g.N())
	}
	return nil
}

func badOption(format string, args ...any) error {
	return diag.New(diag.Argument, "InvalidArgumentValue", format, args...)
}
