package update

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// WarmStart runs from the present labels and from scratch, and takes the better after the penalty for relabelling.
// The first alone could stay in a poor optimum for good, and the second moves labels for nothing.
func (u louvainUpdater) WarmStart(ctx context.Context, g *graph.Graph, previous Previous) (algorithms.Result, error) {
	brief := u // since the other search mends what this one leaves
	brief.Start, brief.Fast = previous.Labels, true
	warm, err := brief.run(ctx, g)
	if err != nil {
		return algorithms.Result{}, err
	}
	u.Start = nil
	cold, err := u.run(ctx, g)
	if err != nil {
		return algorithms.Result{}, err
	}
	gain := u.quality(g, cold.Partition) - u.quality(g, warm.Partition)
	if !(gain > 0) {
		return warm, nil
	}
	whole := wholeRegion(g, previous.Labels)
	if gain > relabelPenalty*(whole.relabelled(cold.Partition)-whole.relabelled(warm.Partition)) {
		return cold, nil
	}
	return warm, nil
}
