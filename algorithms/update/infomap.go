package update

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/flow"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Infomap returns the incremental form of two-level [algorithms.Infomap] on an undirected graph. It works at the same three
// scales as [Louvain]. It ignores Multilevel.
//
// A directed graph has no such form, since one edge changes the flow everywhere.
func Infomap(o algorithms.InfomapOptions) Updater {
	o.Multilevel = false
	return infomapUpdater{o}
}

type infomapUpdater struct{ algorithms.InfomapOptions }

func (u infomapUpdater) FullRun(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	return algorithms.Infomap(ctx, g, u.InfomapOptions)
}

func (u infomapUpdater) Update(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	if p.IsFormat1() {
		return incremental.ErrNeedsFullRun
	}
	if err := p.MoveNodes(ctx, func(visit *incremental.Visit) uint32 { return shortestMove(p, visit) }); err != nil {
		return err
	}
	if err := p.Reconnect(ctx, false); err != nil {
		return err
	}
	return u.reoptimize(ctx, step, dueForReoptimizing(p, true))
}

// moduleOf returns a community's flows, as shares of the total weight.
func moduleOf(p *incremental.Partition, community uint32) flow.Module {
	c := p.Community(community)
	unit := cmp.Or(p.Totals().Weight, 1)
	return flow.Module{Rate: flow.Rate(c.Out+c.In, c.Loops) / unit, Cut: (c.Out + c.In - 2*c.Inner) / unit}
}

// entryFlow returns the flow into all modules, in the same unit.
func entryFlow(p *incremental.Partition) float64 {
	t := p.Totals()
	return 2 * (t.Weight - t.Inner) / cmp.Or(t.Weight, 1)
}

// shortestMove returns the community in which a node makes the code shortest.
func shortestMove(p *incremental.Partition, v *incremental.Visit) uint32 {
	unit := cmp.Or(p.Totals().Weight, 1)
	node := flow.Module{Rate: flow.Rate(v.Out+v.In, v.Loop) / unit, Cut: (v.Out + v.In - 2*v.Loop) / unit}
	own := moduleOf(p, v.Community)
	isAlone := p.Community(v.Community).Size == 1
	mover := flow.NewMover(node, own, own.Cost(), v.WeightTo(v.Community)/unit, isAlone, entryFlow(p))
	length := func(m flow.Module, tie float64) float64 { return mover.Length(m, m.Cost(), m.With(node, tie)) }
	best, shortest := v.Community, mover.Stay-mover.Rounding-relabelPenalty*node.Rate
	if alone := length(flow.Module{}, 0); alone < shortest {
		best, shortest = incremental.None, alone
	}
	for _, tie := range v.Ties {
		if tie.Weight > 0 && tie.Community != v.Community {
			if l := length(moduleOf(p, tie.Community), tie.Weight/unit); l < shortest {
				best, shortest = tie.Community, l
			}
		}
	}
	return best
}

// reoptimize clusters some communities again, once from where they are and once from scratch, and takes the best of the
// three answers after the penalty for relabelling.
func (u infomapUpdater) reoptimize(ctx context.Context, step *incremental.Step, communities []uint32) error {
	if len(communities) == 0 {
		return nil
	}
	p := step.Partition
	r, err := newLouvainUpdater(algorithms.LouvainOptions{}, true).readRegion(ctx, step, communities)
	if err != nil {
		return err
	}
	network := &flow.Network{Graph: r.graph, Rate: alloc.Make[float64](len(r.start)), Leak: alloc.Make[float64](len(r.start)), Other: entryFlow(p)}
	unit := cmp.Or(p.Totals().Weight, 1)
	for v, member := range r.members {
		network.Rate[v] = flow.Rate(r.strengths[v], step.Graph.Link(member, member).Weight/unit)
	}
	for i, supernode := range r.supernodes {
		v, module := len(r.members)+i, moduleOf(p, supernode)
		network.Rate[v] = module.Rate
		network.Leak[v] = max(module.Cut-r.graph.Strength(uint32(v)), 0)
	}
	for _, community := range r.communities {
		network.Other -= moduleOf(p, community).Cut
	}
	network.Other = max(network.Other, 0)

	best := r.start
	shortest := network.Length(r.start)
	for _, start := range []cluster.Partition{r.start, nil} {
		found, err := engine.MapEquation(ctx, network, searchSettings(u.Common, p, start))
		if err != nil {
			return err
		}
		if length := network.Length(found) + relabelPenalty*r.relabelled(found); length < shortest {
			best, shortest = found, length
		}
	}
	r.apply(p, best)
	return nil
}
