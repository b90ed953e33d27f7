package algorithms

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// improve searches until the deadline for a better partition than the last of some levels, and cuts the others to nest
// in it. If it finds none it returns the same levels.
func (o LouvainOptions) improve(ctx context.Context, g *graph.Graph, levels []cluster.Partition, deadline time.Time) ([]cluster.Partition, error) {
	if g.N() == 0 || !time.Now().Before(deadline) {
		return levels, nil
	}
	top := len(levels) - 1
	settings := o.engineSettings(true)
	settings.Start, settings.Deadline = levels[top], deadline
	settings.Progress = func(runs int) { o.report("searching again", runs, 0) }
	found, err := o.search(ctx, g, settings)
	if err != nil || !(o.quality(g, found[0]) > o.quality(g, levels[top])) {
		return levels, err
	}
	nested := found
	for i := top - 1; i >= 0; i-- {
		// A piece is what is connected within one group of the old level and one of the level above.
		old, above := levels[i], nested[0]
		inside := g.Filtered(func(v, arc uint32) bool { return g.Weight(arc) > 0 && above[v] == above[g.Targets[arc]] })
		pieces, err := engine.Split(ctx, inside, old, o.workers())
		if err != nil {
			return nil, err
		}
		if pieces.Count() > above.Count() {
			nested = append([]cluster.Partition{pieces}, nested...)
		}
	}
	return nested, nil
}
