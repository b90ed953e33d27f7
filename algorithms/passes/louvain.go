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
	"github.com/cgdb/cgdb/internal/incremental"
)

const (
	// mostSweeps ends the moving at a level where it goes on gaining a little.
	mostSweeps = 8
	// leastGain is the share of the total weight that a sweep must gain for another to follow, while groups form, and
	// leastLastGain is the same for the last moves.
	leastGain, leastLastGain = 0.02, 0.001
	// misleadingGain is what the last moves must gain to show that the groups held many nodes that belong apart.
	misleadingGain = 0.005
	// leastGroups caps a group at one part in so many of the whole. Larger ones hold nodes that belong apart, and no later
	// move of one node gets those out.
	leastGroups = 256
)

// Louvain stands in for [algorithms.Louvain]. Nodes move into groups, and groups into larger
// ones, until the graph between them fits in memory. Leiden clusters that, the source's nodes move again, and the
// communities are split into their connected pieces.
//
// Of the options it reads Common, Objective, Fast, SkipLevels, Start and Resolution, which must be set. Given a start, it
// searches from there and from scratch, since the first search cannot split a community.
func Louvain(o algorithms.LouvainOptions) Method { return multilevel(o, 1) }

// Leiden is [Louvain] with a second round, if many nodes left their groups in the last moves: the groups are cut where the
// communities part, and merged afresh.
func Leiden(o algorithms.LouvainOptions) Method {
	if o.Fast {
		return Louvain(o)
	}
	return multilevel(o, 2)
}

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
	memory  int64 // less what is kept from an earlier search
	random  *rand.Rand
	rounds  int

	nodes                    Figures
	total, penalty, mostMass float64
	hasZeros                 bool // among the weights
	// finest holds the first groups of the nodes. Each of merges is a partition of the groups before it into the next.
	finest cluster.Partition
	merges []cluster.Partition
}

func (s *search) run(start cluster.Partition) (Result, error) {
	const labelBytes = 4
	s.memory -= 2 * labelBytes * int64(len(start)) // the caller has its own copy
	if err := s.weigh(); err != nil {
		return Result{}, err
	}
	result, err := s.find(cluster.Identity(s.N()), true)
	if err != nil {
		return Result{}, err
	}
	if start != nil {
		again := *s // the levels stay those of the search from scratch
		again.memory -= 2 * labelBytes * int64(s.N())
		again.merges, again.mostMass = nil, 0
		warm, err := again.find(slices.Clone(start), false)
		if err != nil {
			return Result{}, err
		}
		gain := s.quality(result.Sums) - s.quality(warm.Sums)
		if !(gain > 0 && gain > incremental.RelabelPenalty*(relabelled(start, result.Partition)-relabelled(start, warm.Partition))) {
			result = warm
		}
	}
	s.nodes = Figures{}
	result.Levels = s.levels(result.Partition)
	o := s.options
	result.Details = map[string]any{"objective": string(o.Objective), "resolution": o.Resolution, "passes": s.passes}
	if s.total > 0 && (o.Objective != algorithms.Modularity || o.Resolution != 1) {
		result.Details["quality"] = s.quality(result.Sums)
	}
	s.finest, s.merges = nil, nil
	s.release()
	return result, nil
}

// find makes one search from some labels, which it takes over. Alone says that each node is in a community of its own.
func (s *search) find(labels cluster.Partition, alone bool) (result Result, err error) {
	if s.finest, _, err = s.moveNodes(labels, alone); err != nil {
		return Result{}, err
	}
	for mostMass, round := s.mostMass, 1; ; round++ {
		if labels, err = s.mergeGroups(); err != nil {
			return Result{}, err
		}
		s.release()
		var gain float64
		if labels, gain, err = s.moveNodes(labels, false); err != nil {
			return Result{}, err
		}
		if round == s.rounds || gain <= misleadingGain*s.total {
			break
		}
		s.finest, s.merges, s.mostMass = within(s.finest, s.finest.Count(), labels), nil, mostMass
	}
	if labels, err = s.pieces(labels, s.hasZeros); err != nil {
		return Result{}, err
	}
	return s.result(labels)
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
	s.nodes.Mass = make([]float64, s.N())
	potts := s.options.Objective == algorithms.CPM
	if s.Directed() && !potts {
		s.nodes.Skew = make([]float64, s.N())
	}
	err := s.pass("weighing", Request{}, func(b Block) error {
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
	s.penalty, s.mostMass = quadratic.ModularityPenalty(s.options.Resolution, s.total), 2*s.total/leastGroups
	if potts {
		s.penalty, s.mostMass = quadratic.PottsPenalty(s.options.Resolution), float64(s.N())/leastGroups
		for v := range s.nodes.Mass {
			s.nodes.Mass[v] = 1
		}
	}
	return err
}

// moveNodes moves the source's nodes, a pass for each sweep, and returns the gain. Alone is as for find.
func (s *search) moveNodes(labels cluster.Partition, alone bool) (p cluster.Partition, total float64, err error) {
	m, least := newMover(s.reader, s.random, s.nodes, labels), leastLastGain
	m.Penalty = s.penalty
	if alone {
		m.MostMass, least = s.mostMass, leastGain
	}
	for sweep := range mostSweeps {
		m.wakes = !alone || sweep > 0 // the first sweep would wake nearly all
		gain := 0.0
		err := s.pass("moving nodes", Request{Wanted: m.isActive}, func(b Block) error {
			gained, err := m.sweep(b)
			gain += gained
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		total += gain
		if gain <= least*s.total {
			break
		}
	}
	return m.partition(), total, nil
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
