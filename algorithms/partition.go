package algorithms

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/balance"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultImbalance is how far a part may exceed the mean unless told otherwise.
const DefaultImbalance = 0.03

// PartitionOptions are the options of [Partition].
type PartitionOptions struct {
	Common
	// Communities is the number of parts, which must be given.
	Communities int
	// Imbalance is the share by which a part may exceed the mean; 0 means [DefaultImbalance].
	Imbalance float64
	// NodeWeights, if set, are balanced in place of the numbers of nodes.
	NodeWeights []float64
}

// Partition splits a graph into parts of balanced weight with a small cut, by multilevel refinement, in near-linear time.
// No part is empty, and a part need not be connected. Directions and loops do not count. Details has "cut" and "imbalance".
func Partition(ctx context.Context, g *graph.Graph, o PartitionOptions) (Result, error) {
	n := g.N()
	k := o.Communities
	mass := o.NodeWeights
	if n == 0 {
		return Result{Partition: cluster.Partition{}}, ctx.Err()
	}
	if mass == nil {
		mass = alloc.Filled[float64](n, 1)
	}
	total, whole := 0.0, true
	for _, m := range mass {
		total, whole = total+m, whole && m == math.Floor(m)
	}
	switch {
	case k < 1 || k > n:
		return Result{}, diag.BadOption("communities must be from 1 to the number of nodes (%d), not %d", n, k)
	case !(o.Imbalance >= 0):
		return Result{}, diag.BadOption("imbalance must be at least 0, not %v", o.Imbalance)
	case len(mass) != n || slices.Min(mass) < 0 || !(total > 0 && total < math.MaxFloat64):
		return Result{}, diag.BadOption("each node needs a weight that is not negative, and their sum must be finite and above 0")
	case o.Imbalance == 0:
		o.Imbalance = DefaultImbalance
	}
	const rounding = 1 + 1e-12
	mean := total / float64(k)
	limit := min((1+o.Imbalance)*mean, total) * rounding
	if whole {
		limit = max(math.Floor(limit), math.Ceil(mean))
	}
	o.report("partitioning", 0, 0)
	parts, heaviest := balance.Solver{Ctx: ctx, Workers: o.workers(), Seed: o.Seed}.Split(g.Positive(), mass, k, limit)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if heaviest > limit*rounding {
		return Result{}, diag.BadOption("these node weights were not packed into %d parts that evenly: raise imbalance to %.3f",
			k, math.Ceil(1000*(heaviest/mean-1))/1000)
	}
	cut := 0.0
	for v := range uint32(n) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; u < v && parts[u] != parts[v] {
				cut += g.Weight(arc)
			}
		}
	}
	return Result{Partition: cluster.Renumber(parts), Details: map[string]any{"cut": cut, "imbalance": max(heaviest-mean, 0) / mean}}, nil
}
