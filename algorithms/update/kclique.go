package update

import (
	"cmp"
	"context"
	"errors"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/percolate"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

// KClique keeps the result of [algorithms.KClique] exact as the graph changes, so labels edited by hand do not last.
//
// It stores nothing but the communities. An inserted edge costs the cliques around it, plus the members of the
// smaller communities in a merge. A deleted one costs a search from both sides of the gap until they meet again or
// the smaller is exhausted. It asks for a full run once that would be cheaper.
func KClique(o algorithms.KCliqueOptions) Updater { return kcliqueUpdater{o} }

type kcliqueUpdater struct{ algorithms.KCliqueOptions }

func (o kcliqueUpdater) FullRun(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	return algorithms.KClique(ctx, g, o.KCliqueOptions)
}

func (o kcliqueUpdater) Update(ctx context.Context, step *incremental.Step) error {
	settings := percolate.Settings{
		K:       cmp.Or(o.K, algorithms.DefaultCliqueSize),
		Workers: parallel.Workers(o.Concurrency),
		Memory:  cmp.Or(max(o.Memory, 0), algorithms.DefaultMemory),
	}
	change := percolate.Change{
		Neighbors: func(v uint32) []uint32 { return o.heavyNeighbors(step.Graph, v) },
		Budget:    updateBudget(step.Graph),
	}
	counts := func(link incremental.Link) bool { return link.Present && link.Weight >= o.MinWeight }
	for _, e := range step.Edges {
		switch edge := (percolate.Edge{U: e.U, V: e.V}); {
		case e.U == e.V || counts(e.Before) == counts(e.After):
		case counts(e.After):
			change.Inserted = append(change.Inserted, edge)
		default:
			change.Deleted = append(change.Deleted, edge)
		}
	}
	err := percolate.Update(ctx, step.Cover, change, settings)
	if errors.Is(err, percolate.ErrTooWide) {
		return incremental.ErrNeedsFullRun
	}
	return err
}

func (o kcliqueUpdater) heavyNeighbors(g incremental.Graph, v uint32) (neighbors []uint32) {
	if !g.Has(v) {
		return nil
	}
	if o.MinWeight == 0 {
		return g.Neighbors(nil, v)
	}
	arcs, _ := g.Row(nil, v)
	for _, arc := range arcs {
		if arc.Weight >= o.MinWeight {
			neighbors = append(neighbors, arc.Target)
		}
	}
	return neighbors
}

// updateBudget is about as many arcs as an update can read in the time of a full run, storing included.
func updateBudget(g incremental.Graph) int { return 1<<20 + 32*int(g.Limit()) }
