package blockmodel

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

const (
	// walksPerMove is the most walks that look for a node's new group.
	walksPerMove = 6
	// A second sweep follows one that saved sweepSaving nats an edge. More gain less than the same time spent on pieces.
	mostSweeps, sweepSaving = 2, 0.005
	// rounding is a saving too small to be believed.
	rounding = 1e-7
)

// moveNodes puts each node in the best of a few groups. It leaves no group empty.
func (s *search) moveNodes(st *state) error {
	var candidates []uint32
	for range mostSweeps {
		saved := 0.0
		for v := range uint32(st.level.n) {
			if err := s.poll(v); err != nil {
				return err
			}
			if st.groups[st.labels[v]].size == st.level.nodes[v].size {
				continue
			}
			if candidates = s.candidates(candidates, st, v); len(candidates) > 1 {
				saved += st.moveToBest(v, candidates[1:])
			}
		}
		if saved <= sweepSaving*s.edges {
			break
		}
	}
	return nil
}

// candidates lists v's own group, and then the others that walks from it meet.
func (s *search) candidates(room []uint32, st *state, v uint32) []uint32 {
	l, groups := st.level, room[:0]
	add := func(u uint32) {
		if r := st.labels[u]; !slices.Contains(groups, r) {
			groups = append(groups, r)
		}
	}
	add(v)
	for range min(walksPerMove, 1+len(l.arcs(v))) {
		u := s.step(l, v)
		add(u)
		add(s.step(l, u))
	}
	if len(groups) > 1 { // otherwise v is deep inside its group, and not worth pricing
		add(s.below(l.n))
	}
	return groups
}

// movePieces cuts the groups into nested pieces and moves those, the largest first and the nodes last. That mends
// what single nodes cannot, as each is held in place by the rest of its piece. It takes over f's labels.
func (s *search) movePieces(f fit) (fit, error) {
	const (
		piecesPerGroup = 3
		leastShrinking = 0.05 // of a level, for it to be worth making
		// A level is kept for moving if it is small, or keptShare of the last one kept, so that memory follows the graph's.
		smallLevel, keptShare = 1 << 18, 0.75
	)
	if f.groups.n == 1 {
		return f, nil
	}
	s.report("moving pieces")
	l, labels, target := s.base, f.labels, piecesPerGroup*f.groups.n
	var finer []*level
	var parents []cluster.Partition
	for l.n > target {
		offers, err := s.propose(l, labels)
		if err != nil {
			return fit{}, err
		}
		merges := offers.accept(l.n-target, 0, 0)
		if l.n-merges.Count() < shareOf(l.n, leastShrinking) {
			break
		}
		if last := len(finer) - 1; last < 0 || len(l.entries) <= max(shareOf(len(finer[last].entries), keptShare), smallLevel) {
			finer, parents = append(finer, l), append(parents, merges)
		} else {
			parents[last] = merges.Of(parents[last])
		}
		l, labels = l.contracted(merges), labels.Of(merges.FirstNodes())
	}
	st := newState(s.model, l, labels, f.groups)
	for i := len(finer) - 1; ; i-- {
		if err := s.moveNodes(st); err != nil {
			return fit{}, err
		}
		if i < 0 {
			return s.fitOf(st.labels), nil
		}
		st.level, st.labels = finer[i], st.labels.Of(parents[i])
	}
}
