package algorithms

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/flow"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// InfomapOptions are the options of [Infomap].
type InfomapOptions struct {
	Common
	// Multilevel lets modules nest to any depth that shortens the code.
	Multilevel bool
	// Trials is how many searches to take the best of; 1 by default.
	Trials int
}

// Infomap finds the modules that give the shortest description of a random walk: it minimises the map equation
// (Rosvall and Bergstrom, 2008; the multilevel form, 2011). Every module is connected. The time is near linear in the
// number of edges.
//
// Weights count, and a loop adds its weight to its node once. On a directed graph the walk follows the directions, and
// at each step teleports with chance 0.15.
//
// The partition is the top modules, and the last of the levels. The details give "codelength", and "oneLevelCodelength"
// for the code without modules, both in bits a step.
func Infomap(ctx context.Context, g *graph.Graph, o InfomapOptions) (Result, error) {
	network, err := flow.Of(ctx, g, o.workers())
	if err != nil {
		return Result{}, err
	}
	best, err := bestOfTrials(ctx, o.Common, o.Trials, 1,
		func(trial Common) (code, error) {
			return shortestCode(ctx, network, trial.engineSettings(true), o.Multilevel)
		},
		func(c code) float64 { return -c.length })
	if err != nil {
		return Result{}, err
	}
	// No series of gains need lead to the code without modules, so it is tried apart, one component at a time.
	components, err := Components(ctx, g.Positive(), o.Common)
	if err != nil {
		return Result{}, err
	}
	if whole := (code{[]cluster.Partition{components.Partition}, network.Length(components.Partition)}); best.levels == nil || !best.shorter(whole) {
		best = whole
	}
	result := Result{Partition: best.levels[0], Levels: best.levels}
	slices.Reverse(result.Levels)
	result.Details = map[string]any{"codelength": 0.0, "oneLevelCodelength": 0.0}
	if total := network.Total(); total > 0 {
		result.Details["codelength"], result.Details["oneLevelCodelength"] = max(best.length/total, 0), max(network.FlatLength()/total, 0)
	}
	return result, nil
}

// code is a way to describe a walk on a network.
type code struct {
	levels []cluster.Partition // coarsest first; nil for a single code book
	length float64
}

// shorter leaves room for rounding, so that a level is added only if it helps.
func (c code) shorter(than code) bool { return c.length < than.length*(1-1e-9) }

// shortestCode searches for a code with two levels or, if multilevel, with any number.
func shortestCode(ctx context.Context, network *flow.Network, settings engine.Settings, multilevel bool) (code, error) {
	modules, err := engine.MapEquation(ctx, network, settings)
	if err != nil {
		return code{}, err
	}
	flat, best := code{length: network.FlatLength()}, code{[]cluster.Partition{modules}, network.Length(modules)}
	if flat.shorter(best) || network.Leak != nil && !best.shorter(flat) {
		return flat, nil
	}
	if !multilevel {
		return best, nil
	}
	// Group the modules for as long as that shortens the index. Then search each top module anew, as what is best
	// inside it depends on its being there.
	settings.Progress = nil
	top, err := groupModules(ctx, network, modules, settings)
	if err != nil {
		return code{}, err
	}
	nested, err := codeWithin(ctx, network, top, settings)
	if nested.shorter(best) {
		best = nested
	}
	return best, err
}

// groupModules returns the coarsest partition that adding levels above the modules leads to.
func groupModules(ctx context.Context, network *flow.Network, modules cluster.Partition, settings engine.Settings) (cluster.Partition, error) {
	top := slices.Clone(modules)
	for {
		index, err := network.Index(modules)
		if err != nil {
			return nil, err
		}
		groups, err := engine.MapEquation(ctx, index, settings)
		if err != nil {
			return nil, err
		}
		if groups.Count() == len(groups) || !(code{length: index.Length(groups)}).shorter(code{length: index.FlatLength()}) {
			return top, nil
		}
		for v, module := range top {
			top[v] = groups[module]
		}
		network, modules = index, groups
	}
}

// codeWithin returns the code that has the given top modules, and the shortest code found inside each.
func codeWithin(ctx context.Context, network *flow.Network, top cluster.Partition, settings engine.Settings) (code, error) {
	cover, place := top.Cover(), alloc.Make[uint32](len(top))
	inner, saved := alloc.Make[code](len(cover)), alloc.Make[float64](len(cover))
	workers := settings.Workers
	settings.Workers = 1
	err := parallel.For(ctx, workers, len(cover), func(_, c int) (err error) {
		members := cover[c]
		if len(members) <= 2 || len(cover) == 1 {
			return nil
		}
		inside := network.Inside(members, subnetwork.MemberIndex(top, members, place))
		inner[c], err = shortestCode(ctx, inside, settings, true)
		saved[c] = inside.FlatLength() - inner[c].length
		return err
	})
	result := code{[]cluster.Partition{top}, network.Length(top)}
	for _, saving := range saved {
		result.length -= saving
	}
	// A module with no more levels stays as it is in the finer ones.
	for depth := 0; slices.ContainsFunc(inner, func(c code) bool { return depth < len(c.levels) }); depth++ {
		level := alloc.Make[uint32](len(top))
		for c, members := range cover {
			levels := inner[c].levels
			for i, v := range members {
				level[v] = members[0]
				if levels != nil {
					level[v] = members[levels[min(depth, len(levels)-1)][i]]
				}
			}
		}
		result.levels = append(result.levels, cluster.Renumber(level))
	}
	return result, err
}
