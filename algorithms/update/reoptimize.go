package update

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/parallel"
)

const relabelPenalty = incremental.RelabelPenalty

// reoptimize clusters some communities again on the shared engine, once from where they are and once from scratch, and
// takes the best of the three answers after the penalty for relabelling.
func (u louvainUpdater) reoptimize(ctx context.Context, step *incremental.Step, communities []uint32) error {
	if len(communities) == 0 {
		return nil
	}
	p := step.Partition
	r, err := u.readRegion(ctx, step, communities)
	if err != nil {
		return err
	}
	best := []cluster.Partition{r.start}
	most := r.quality(r.start)
	for _, start := range []cluster.Partition{r.start, nil} {
		settings := searchSettings(u.Common, p, start)
		settings.Refine = u.leiden
		settings.Levels = true
		settings.Hostile = u.isHostile(p)
		levels, err := engine.Maximize(ctx, r.graph, r.out, r.in, r.penalty, settings)
		if err != nil {
			return err
		}
		found := levels[len(levels)-1]
		if p.NegativeTotals().Weight > 0 && r.joinsSupernodes(found) {
			continue
		}
		if worth := r.quality(found) - relabelPenalty*r.relabelled(found); worth > most || slices.Equal(found, best[len(best)-1]) {
			best = levels
			most = max(worth, most)
		}
	}
	r.apply(p, best[len(best)-1])
	if len(best) > 1 {
		var finer []uint32
		finerOf := incremental.FinerGroups(slices.Concat(r.members, r.supernodes), best[len(best)-1], best)
		for i, v := range r.members {
			finer = finerOf(finer[:0], i)
			p.SetPath(v, incremental.Path{Finer: finer})
		}
	}
	return nil
}

// searchSettings varies the seed with the partition, so that each search tries something new.
func searchSettings(c algorithms.Common, p *incremental.Partition, start cluster.Partition) engine.Settings {
	seed := c.Seed + math.Float64bits(p.Totals().Inner)
	return engine.Settings{Seed: seed, Workers: parallel.Workers(c.Concurrency), Start: start}
}
