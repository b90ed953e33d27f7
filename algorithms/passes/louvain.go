package passes

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/incremental"
)

// labelBytes is the size of a node's entry in a partition.
const labelBytes = 4

// Louvain stands in for [algorithms.Louvain]. It makes up to two rounds of the search in round.go, and splits the
// communities into their connected pieces.
//
// Of the options it reads Common, Objective, Fast, SkipLevels, Trials, Start, KeepStart and Resolution, which must be set. Given a
// start, it searches from there and from scratch, since the first search can stay in a poor optimum.
func Louvain(o algorithms.LouvainOptions) Method { return multilevel(o, 2) }

// Leiden is [Louvain] with up to three rounds.
func Leiden(o algorithms.LouvainOptions) Method { return multilevel(o, 3) }

func multilevel(o algorithms.LouvainOptions, rounds int) Method {
	o.Objective = cmp.Or(o.Objective, algorithms.Modularity)
	return Method{InMemory: engineBytes, NodeBytes: louvainNodeBytes, Run: func(ctx context.Context, source Source, memory int64, previous cluster.Partition) (Result, error) {
		s := &search{reader: newReader(ctx, source, o.Common), options: o, rounds: rounds, memory: memory, random: rand.New(rand.NewPCG(o.Seed, 0))}
		if previous == nil {
			previous = o.Start
		}
		return s.run(previous)
	}}
}

// engineBytes estimates the engine's memory: its arrays for each node, and levels whose arcs have weights.
func engineBytes(nodes, graphBytes int64) int64 { return 80*nodes + 2*graphBytes }

// louvainNodeBytes counts a node's figures, those of the community that it starts as, and four labels.
func louvainNodeBytes(directed bool) int64 {
	if directed {
		return 48
	}
	return 32
}

// search is one run of [Louvain].
type search struct {
	*reader
	options algorithms.LouvainOptions
	memory  int64 // less what is kept from an earlier trial
	random  *rand.Rand
	rounds  int

	nodes          Figures
	total, penalty float64
	// unitPenalty is the penalty at which the whole graph, as one community, would gain nothing.
	unitPenalty float64
	arcs        int64
	hasZeros    bool // among the weights
}

// trial is what one search from start to end found.
type trial struct {
	Result
	groups
}

func (s *search) run(start cluster.Partition) (Result, error) {
	s.memory -= 2 * labelBytes * int64(len(start)) // the caller has its own copy
	if err := s.weigh(); err != nil {
		return Result{}, err
	}
	find := s.bestTrial
	if s.options.KeepStart && start != nil {
		find = s.connect
	}
	best, err := find(start)
	if err != nil {
		return Result{}, err
	}
	s.nodes = Figures{}
	s.release()
	result, o := best.Result, s.options
	result.Levels = best.levels(result.Partition)
	result.Details = map[string]any{"objective": string(o.Objective), "resolution": o.Resolution, "passes": s.passes}
	if s.total > 0 && (o.Objective != algorithms.Modularity || o.Resolution != 1) {
		result.Details["quality"] = s.quality(result.Sums)
	}
	return result, nil
}

// bestTrial searches from scratch, and from start if there is one.
func (s *search) bestTrial(start cluster.Partition) (trial, error) {
	trials := s.chooseEffort()
	best, err := s.try(nil)
	if err != nil {
		return trial{}, err
	}
	s.memory -= labelBytes * int64(len(best.Partition)+len(best.finest))
	for range trials - 1 {
		other, err := s.try(nil)
		if err != nil {
			return trial{}, err
		}
		if s.quality(other.Sums) > s.quality(best.Sums) {
			best = other
		}
	}
	if start != nil {
		warm, err := s.try(slices.Clone(start))
		if err != nil {
			return trial{}, err
		}
		gain := s.quality(best.Sums) - s.quality(warm.Sums)
		if !(gain > 0 && gain > incremental.RelabelPenalty*(relabelled(start, best.Partition)-relabelled(start, warm.Partition))) {
			best = warm
		}
	}
	return best, nil
}

// chooseEffort sets the rounds and returns the trials. On a small graph chance counts for more, and passes cost little.
func (s *search) chooseEffort() (trials int) {
	const (
		smallArcs, smallRounds = 1 << 17, 5
		tinyArcs, tinyTrials   = 1 << 13, 8
	)
	trials = 1
	switch {
	case s.options.Fast:
		s.rounds = 1
	case s.arcs < tinyArcs:
		s.rounds, trials = smallRounds, tinyTrials
	case s.arcs < smallArcs:
		s.rounds = smallRounds
	}
	return cmp.Or(s.options.Trials, trials)
}

// try searches from some labels, which it takes over, or from scratch.
func (s *search) try(labels cluster.Partition) (t trial, err error) {
	for round, again := 1, true; again; round++ {
		t.groups = groups{} // so that the round has their room
		if labels, t.groups, again, err = s.round(labels, round == s.rounds); err != nil {
			return trial{}, err
		}
	}
	s.release()
	connected, err := s.connect(labels)
	return trial{connected.Result, t.groups}, err
}

// connect takes the connected pieces of some labels as the communities.
func (s *search) connect(labels cluster.Partition) (t trial, err error) {
	if labels, err = s.pieces(labels, s.hasZeros); err != nil {
		return trial{}, err
	}
	t.Result, err = s.result(labels)
	return t, err
}

// relabelled returns the strength that p takes out of the communities of start, as a share of the total weight and as if
// all nodes were alike.
func relabelled(start, p cluster.Partition) float64 {
	overlaps := p.Cover().Overlaps(start.Count(), func(v uint32) ([]uint32, int) { return start[v : v+1], 1 })
	heirs, moved := cluster.Match(overlaps), len(p)
	for _, overlap := range overlaps {
		if old, inherited := heirs[overlap.New]; inherited && old == overlap.Old {
			moved -= overlap.Shared
		}
	}
	return 2 * float64(moved) / float64(len(p))
}

// weigh finds the nodes' figures and the penalty.
func (s *search) weigh() error {
	const hugeTotal = 1e250 // sums from here on come too near to overflow
	s.nodes.Mass = hugepage.Make[float64](s.N())
	potts := s.options.Objective == algorithms.CPM
	if s.Directed() && !potts {
		s.nodes.Skew = hugepage.Make[float64](s.N())
	}
	err := s.pass("weighing", Request{}, func(b Block) error {
		s.arcs += int64(len(b.Rows.Targets))
		s.hasZeros = s.hasZeros || slices.Contains(b.Rows.Weights, 0)
		return s.eachRow(b, func(row, v uint32) {
			s.nodes.Mass[v] = b.Rows.Strength(row)
			if s.nodes.Skew != nil {
				s.nodes.Skew[v] = 2*b.Rows.OutStrength(row) - s.nodes.Mass[v]
			}
		})
	})
	for _, strength := range s.nodes.Mass {
		s.total += strength / 2
	}
	if err == nil && s.total != 0 && (s.total > hugeTotal || s.total < 1/hugeTotal) {
		return diag.New(diag.Limit, "", "the weights add up to %g, which is too extreme for a graph that does not fit the memory budget", s.total).
			WithHint("rescale the weights, or raise the budget")
	}
	s.penalty, s.unitPenalty = quadratic.ModularityPenalty(s.options.Resolution, s.total), quadratic.ModularityPenalty(1, s.total)
	if potts {
		s.penalty, s.unitPenalty = quadratic.PottsPenalty(s.options.Resolution), s.total/float64(s.N())/float64(s.N())
		for v := range s.nodes.Mass {
			s.nodes.Mass[v] = 1
		}
	}
	return err
}

// quality returns the objective's value for some communities.
func (s *search) quality(sums []incremental.Community) float64 {
	if s.options.Objective != algorithms.CPM {
		return incremental.Modularity(sums, s.options.Resolution)
	}
	pairs := 0.0
	for _, community := range sums {
		pairs += float64(float64(community.Size) * float64(community.Size))
	}
	return incremental.Modularity(sums, 0) - float64(s.options.Resolution/(2*s.total)*pairs)
}

// release hands back the arrays of the stage that has ended. Left to itself, the collector would let the next stage's
// double the heap first.
func (s *search) release() {
	const worthwhile = 16 << 20
	if s.memory >= worthwhile {
		debug.FreeOSMemory()
	}
}
