package algorithms

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/cliquepart"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultTimeLimit is how long [Optimal] searches unless told otherwise.
const DefaultTimeLimit = time.Minute

// optimalTolerance is the difference in modularity that a proof does not resolve.
const optimalTolerance = 1e-11

// OptimalOptions are the options of [Optimal].
type OptimalOptions struct {
	Common
	// TimeLimit ends the search for a proof; [DefaultTimeLimit] by default. With one given, no graph is refused as too slow.
	TimeLimit time.Duration
	// Force runs the method even where it would return a [TooLargeError]. A connected part whose proof does not fit in
	// Memory then keeps the communities that [Leiden] found, and leaves a wide gap.
	Force bool
}

// Optimal finds a partition of the highest modularity and proves it so, by branch and cut from the best of several
// [Leiden] runs. The problem is NP-hard: a proof is quick for connected parts of a hundred or two nodes with clear
// communities, and may be out of reach for fifty nodes without. The proof runs on one thread.
//
// Weights, loops and directions are as for [Louvain].
//
// In the details, "optimal" is true only with a proof that no partition is better by 10⁻¹¹ or more. Otherwise time ran
// out, and the result, which then depends on the machine's speed, is the best found. No partition's modularity is above
// "bound", and "gap" is that less the result's.
func Optimal(ctx context.Context, g *graph.Graph, o OptimalOptions) (Result, error) {
	if o.TimeLimit < 0 {
		return Result{}, diag.BadOption("timeLimit must be above 0, not %v", o.TimeLimit)
	}
	limited, stop := context.WithTimeout(ctx, cmp.Or(o.TimeLimit, DefaultTimeLimit))
	defer stop()
	g = g.Rescaled()
	parts, volume, err := subnetwork.ConnectedParts(ctx, g.Positive(), o.workers())
	if err != nil {
		return Result{}, err
	}
	// Small parts go first, so that a hard one cannot take their time.
	slices.SortStableFunc(parts, func(a, b subnetwork.Part) int { return a.N() - b.N() })
	if err := o.refuseIfTooLarge(parts); err != nil {
		return Result{}, err
	}
	trials := min(1+g.N()/8, 20, 1+(1<<20)/(1+len(g.Targets))) // a good start shortens the proof
	start, err := Leiden(ctx, g, LouvainOptions{Common: o.Common, Trials: trials, SkipLevels: true})
	if err != nil {
		return Result{}, err
	}
	labels := alloc.Make[uint32](g.N())
	unit := volume * volume / 2
	gap := 0.0
	rounds := 0
	last := alloc.Make[uint32](g.N())
	for _, part := range parts {
		own := alloc.Make[uint32](part.N()) // each node's label is the last node of its community
		for i, v := range part.Nodes {
			last[start.Partition[v]] = uint32(i)
		}
		for i, v := range part.Nodes {
			own[i] = last[start.Partition[v]]
		}
		if proofBytes(part) > float64(o.memory()) || part.N() > cliquepart.MaxItems {
			gap += widestGap(part, own, volume)
		} else {
			gap += cliquepart.Solve(limited, cliquepart.Problem{
				Gains: pairGains(g, part, volume), Labels: own, Memory: o.memory(),
				Tolerance: optimalTolerance * part.Volume * volume / 2, // the part's share
				Progress:  func() { rounds++; o.report("proving", rounds, 0) },
			})
		}
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		part.Label(labels, own)
	}
	result := Result{Partition: cluster.Renumber(labels), Details: map[string]any{"optimal": gap == 0}}
	if volume > 0 {
		result.Details["gap"] = gap / unit
		result.Details["bound"] = metric.Modularity(g, result.Partition, 1, o.Concurrency) + gap/unit
	}
	return result, nil
}

// refuseIfTooLarge refuses parts that are too large to prove, or to hold a variable for each pair of their nodes.
func (o OptimalOptions) refuseIfTooLarge(parts []subnetwork.Part) error {
	var steps, bytes float64
	for _, part := range parts {
		n := float64(part.N())
		steps, bytes = steps+10*n*n*n*n, max(bytes, proofBytes(part)) // for a part with clear communities
	}
	return cmp.Or(
		refuseIfTooSlow(o.Force || o.TimeLimit > 0, steps, "optimal", "leiden"),
		o.refuseIfOverBudget(o.Force, bytes, "optimal", "leiden"))
}

func proofBytes(part subnetwork.Part) float64 {
	return cliquepart.BytesPerPair * float64(part.N()) * float64(part.N()) / 2
}

// widestGap bounds what another grouping of a part could gain, in the unit of [pairGains]: the edges that are cut now,
// and all that is paid for chance.
func widestGap(part subnetwork.Part, labels []uint32, volume float64) (gap float64) {
	masses := alloc.Make[float64](part.N())
	for v, c := range labels {
		masses[c] += part.Strengths[v]
		for arc := part.Offsets[v]; arc < part.Offsets[v+1]; arc++ {
			if labels[part.Targets[arc]] != c {
				gap += volume * part.Weight(arc) / 2
			}
		}
	}
	return gap + floats.Dot(masses, masses)/2
}

// pairGains returns what each pair of a part of g adds to modularity by being together, times 2m² = volume²/2,
// which makes the gains whole numbers if the weights are.
func pairGains(g *graph.Graph, part subnetwork.Part, volume float64) []float64 {
	gains := alloc.Make[float64](part.N() * (part.N() - 1) / 2)
	out := alloc.Make[float64](part.N())
	in := alloc.Make[float64](part.N())
	for a, v := range part.Nodes {
		out[a] = part.Strengths[a] / 2
		if g.Directed() {
			out[a] = g.Loop(v)
			for _, weight := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
				out[a] += weight
			}
		}
		in[a] = part.Strengths[a] - out[a]
		for b := range a {
			gains[cliquepart.Pair(a, b)] = -2 * (out[a]*in[b] + in[a]*out[b])
		}
		for arc := part.Offsets[a]; arc < part.Offsets[a+1] && int(part.Targets[arc]) < a; arc++ {
			gains[cliquepart.Pair(a, int(part.Targets[arc]))] += volume * part.Weight(arc)
		}
	}
	return gains
}
