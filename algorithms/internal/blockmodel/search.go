package blockmodel

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

const (
	// firstGroups times the root of the number of edges is more groups than a description can pay for.
	firstGroups = 1.5
	// A step merges at least leastShare of the groups, since the moves that follow win back more than the merges seem
	// to cost. It merges at most mostShare, so that moves can mend its mistakes.
	leastShare, mostShare = 0.1, 0.25
	// With fewNodes, the length often rises before it falls again, and merging on to the end costs little.
	fewNodes = 200
	// Pieces are moved up to mostCycles times, while that saves cycleSaving nats an edge.
	mostCycles, cycleSaving = 5, 0.01
)

type search struct {
	*model
	Settings
	ctx    context.Context
	base   *level
	limit  int // on the number of groups
	random rand.PCG
	steps  int
}

func newSearch(ctx context.Context, base *level, limit int, settings Settings) *search {
	return &search{model: newModel(base), Settings: settings, ctx: ctx, base: base, limit: limit, random: *rand.NewPCG(settings.Seed, 0)}
}

// fit is a partition of the graph's nodes.
type fit struct {
	labels cluster.Partition
	groups *level
	length float64
}

func (s *search) fitOf(labels cluster.Partition) fit {
	groups := s.base.contracted(labels)
	return fit{labels, groups, s.length(groups)}
}

// merged returns f with its groups put together as a partition of them says.
func (s *search) merged(f fit, merges cluster.Partition) fit {
	groups := f.groups.contracted(merges)
	return fit{merges.Of(f.labels), groups, s.length(groups)}
}

func (s *search) run() (cluster.Partition, error) {
	best, err := s.coarsen()
	if err != nil {
		return nil, err
	}
	if best, err = s.descend(best, leastShare); err != nil {
		return nil, err
	}
	for _, pattern := range s.patterns() {
		if best, err = s.trySplits(best, pattern); err != nil {
			return nil, err
		}
	}
	for range mostCycles {
		before := best.length
		if best, err = s.movePieces(best); err != nil {
			return nil, err
		}
		if before-best.length <= cycleSaving*s.edges {
			break
		}
	}
	best, err = s.descend(best, 0)
	return best.labels, err
}

// coarsen merges the nodes into few enough groups for a matrix of them.
func (s *search) coarsen() (fit, error) {
	const share = 0.4 // nearly all that one round of pairing can merge
	target := min(int(firstGroups*math.Sqrt(s.edges))+1, s.limit)
	l, labels := s.base, cluster.Partition(cluster.Identity(s.base.n))
	for l.n > target {
		s.report("merging nodes")
		offers, err := s.propose(l, nil)
		if err != nil {
			return fit{}, err
		}
		merges := offers.accept(min(shareOf(l.n, share), l.n-target), 0, 0)
		l, labels = l.contracted(merges), merges.Of(labels)
	}
	return fit{labels, l, s.length(l)}, nil
}

// descend moves nodes and merges groups by turns, for as long as that shortens the description. Each turn merges at
// least the forced share of the groups. It takes over f's labels.
func (s *search) descend(f fit, forced float64) (best fit, err error) {
	for best.length = math.Inf(1); ; {
		s.report("merging groups")
		if err := s.moveNodes(newState(s.model, s.base, f.labels, f.groups)); err != nil {
			return fit{}, err
		}
		if f = s.fitOf(f.labels); f.length < best.length {
			best = f
		} else if s.base.n > fewNodes {
			return best, nil
		}
		offers, err := s.propose(f.groups, nil)
		if err != nil {
			return fit{}, err
		}
		n := f.groups.n
		merges := offers.accept(shareOf(n, forced), shareOf(n, mostShare), s.priceOfGroup(n))
		if merges.Count() == n {
			return best, nil
		}
		f = s.merged(f, merges)
	}
}

func shareOf(n int, share float64) int { return int(math.Ceil(share * float64(n))) }

func (s *search) report(stage string) {
	s.steps++
	s.Progress(stage, s.steps)
}

// poll returns the context's error, looking only at some nodes.
func (s *search) poll(v uint32) error {
	if v%256 != 0 {
		return nil
	}
	return s.ctx.Err()
}

// below returns a random number below n.
func (s *search) below(n int) uint32 { return uint32(s.random.Uint64() >> 32 * uint64(n) >> 32) }

// step returns a random neighbour of v, the heavier of two, or any node if v has none. One step finds v's like in a
// community, and two steps find it in any kind of group.
func (s *search) step(l *level, v uint32) uint32 {
	arcs := l.arcs(v)
	if len(arcs) == 0 {
		return s.below(l.n)
	}
	bits, n := s.random.Uint64(), uint64(len(arcs))
	arc, other := arcs[bits>>32*n>>32], arcs[bits&math.MaxUint32*n>>32]
	column := arc.column
	if other.count > arc.count {
		column = other.column
	}
	return l.node(column)
}
