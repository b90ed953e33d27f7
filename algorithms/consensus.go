package algorithms

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultRuns is the default of [ConsensusOptions.Runs].
const DefaultRuns = 10

// ConsensusOptions are the options of [Consensus].
type ConsensusOptions struct {
	Common
	// Search is the method to run, which must return a partition; [Louvain] by default.
	Search func(context.Context, *graph.Graph, Common) (Result, error)
	// Runs is the number of seeds in each round.
	Runs int
}

// Consensus finds the partition that the runs of a randomised method agree on, after Lancichinetti and Fortunato
// (2012). Each round runs the method with several seeds and orders of the nodes, and then scales every edge's weight by
// the share of runs that kept its ends together. The rounds end when at most one edge in a hundred is still disputed,
// or after five.
//
// The result's scores give each node's stability: the mean, over the first round's runs, of the Jaccard similarity of
// its community there to its final one. The details give the "rounds", and the mean "stability".
func Consensus(ctx context.Context, g *graph.Graph, o ConsensusOptions) (Result, error) {
	const mostRounds, fewDisputed = 5, 0.01
	o.Runs = cmp.Or(o.Runs, DefaultRuns)
	if o.Runs < 0 {
		return Result{}, diag.BadOption("runs must be at least 1, not %d", o.Runs)
	}
	if need := 2 * int64(o.Runs) * (4*int64(g.N()) + 24); need > o.memory() {
		return Result{}, diag.BadOption("%d runs need %d MB, which is past the memory budget: ask for fewer", o.Runs, need>>20)
	}
	if o.Search == nil {
		o.Search = func(ctx context.Context, g *graph.Graph, c Common) (Result, error) {
			return Louvain(ctx, g, LouvainOptions{Common: c, SkipLevels: true})
		}
	}
	var first []cluster.Partition
	for round, agreed := 0, g; ; round++ {
		runs, err := o.round(ctx, agreed, round)
		if err != nil {
			return Result{}, err
		}
		if round == 0 {
			first = runs
		}
		var disputed float64
		agreed, disputed = weighByAgreement(g, runs)
		if disputed == 0 || round > 0 && disputed <= fewDisputed || round+1 == mostRounds {
			stability, mean := stabilities(runs[0], first)
			return Result{Partition: runs[0], Scores: stability, Details: map[string]any{"rounds": round + 1, "stability": mean}}, nil
		}
	}
}

func (o ConsensusOptions) round(ctx context.Context, g *graph.Graph, round int) ([]cluster.Partition, error) {
	runs := make([]cluster.Partition, o.Runs)
	order := cluster.Identity(g.N())
	for i := range runs {
		o.report("runs", round*o.Runs+i, (round+1)*o.Runs)
		// Methods settle ties by the nodes' order whatever the seed, which would pass for agreement.
		trial := o.trial(round*o.Runs + i)
		rand.New(rand.NewPCG(trial.Seed, 0)).Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		shuffled, labels := g.Renumbered(order)
		result, err := o.Search(ctx, shuffled, trial)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		for v, number := range labels {
			labels[v] = result.Partition[number]
		}
		runs[i] = cluster.Renumber(labels)
	}
	return runs, nil
}

// weighByAgreement scales each edge by the share of runs that keep it inside a community. It also returns the share of
// edges on which the runs differ.
func weighByAgreement(g *graph.Graph, runs []cluster.Partition) (agreed *graph.Graph, disputed float64) {
	votes := alloc.Make[float64](len(g.Targets))
	for _, p := range runs {
		for v, own := range p {
			for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
				if p[g.Targets[arc]] == own {
					votes[arc]++
				}
			}
		}
	}
	agreed = &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Loops: g.Loops, Weights: votes, Forward: alloc.Clone(g.Forward)}
	for arc, count := range votes {
		share := count / float64(len(runs))
		agreed.Weights[arc] = share * g.Weight(uint32(arc))
		if g.Directed() {
			agreed.Forward[arc] *= share
		}
		if share > 0 && share < 1 {
			disputed += 1 / float64(len(votes))
		}
	}
	return agreed, disputed
}

func stabilities(final cluster.Partition, runs []cluster.Partition) (stability []float64, mean float64) {
	stability, communities := alloc.Make[float64](len(final)), final.Cover()
	for _, p := range runs {
		sizes, shared := alloc.Make[int](p.Count()), alloc.Make[int](p.Count())
		for _, c := range p {
			sizes[c]++
		}
		for _, members := range communities {
			for _, v := range members {
				shared[p[v]]++
			}
			for _, v := range members {
				stability[v] += float64(shared[p[v]]) / float64(len(members)+sizes[p[v]]-shared[p[v]])
			}
			for _, v := range members {
				shared[p[v]] = 0
			}
		}
	}
	for v := range stability {
		stability[v] /= float64(len(runs))
		mean += stability[v]
	}
	return stability, mean / float64(len(final))
}
