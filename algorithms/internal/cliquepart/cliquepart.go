// Package cliquepart solves clique partitioning: given a gain for each pair of items, group the items so that the pairs
// within groups gain the most.
//
// It is branch and cut. A variable for each pair says whether it is together. The linear program starts with no rows and
// takes on the violated ones among Grötschel and Wakabayashi's Σ_{t∈T} x_st − Σ_{t<u∈T} x_tu ≤ 1, which for two items
// in T say that being together is transitive. When the bound stalls, the search joins or parts one pair.
package cliquepart

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/packing"
	"github.com/cgdb/cgdb/internal/alloc"
)

// BytesPerPair is roughly the least memory that a search needs. Half of it is for rows, which take bytesPerRow each.
const BytesPerPair, bytesPerRow = 160, 256

// MaxItems keeps the indexes of pairs within 32 bits.
const MaxItems = 1 << 16

const (
	// A round takes some steps of the linear program and then renews its rows.
	stepsPerRound = 5
	// The bound has stalled when a spell of rounds closes less than leastProgress of the gap that is left.
	roundsPerSpell, leastProgress = 10, 0.1
)

// Pair returns the index of the pair of two different items.
func Pair(a, b int) uint32 {
	a, b = max(a, b), min(a, b)
	return uint32(a*(a-1)/2 + b)
}

// Problem is what to solve.
type Problem struct {
	// Gains is indexed by [Pair].
	Gains []float64
	// Labels holds the best grouping known, as numbers below its length. Solve improves it in place.
	Labels []uint32
	// Tolerance is a gain too small to look for. It must be well above the rounding in a sum of the gains.
	Tolerance float64
	// Memory bounds the bytes to use.
	Memory int64
	// Progress is called now and then.
	Progress func()
}

type search struct {
	Problem
	*packing.Program
	n     int
	best  float64 // the gain of Labels
	least float64 // by which a bound must exceed best to leave room for a better grouping
}

// Solve searches until the labels are proved best or ctx is done. It returns how much more another grouping might gain,
// which is 0 only with a proof.
func Solve(ctx context.Context, p Problem) (gap float64) {
	s := &search{Problem: p, n: len(p.Labels), least: p.Tolerance}
	if !slices.ContainsFunc(p.Gains, func(gain float64) bool { return gain != math.Round(gain) }) {
		s.least = max(p.Tolerance, 1-p.Tolerance)
	}
	x := alloc.Make[float64](len(p.Gains))
	bound := 0.0
	s.best = s.gain(p.Labels)
	for a := range s.n {
		for b := range a {
			if p.Labels[a] == p.Labels[b] {
				x[Pair(a, b)] = 1
			}
			bound += max(p.Gains[Pair(a, b)], 0)
		}
	}
	s.Program = packing.New(p.Gains, x)
	bound = s.explore(ctx, bound)
	if s.closes(bound) {
		return 0
	}
	return bound - s.best
}

func (s *search) closes(bound float64) bool { return bound < s.best+s.least }

func (s *search) gain(labels []uint32) (gain float64) {
	for a := range s.n {
		for b := range a {
			if labels[a] == labels[b] {
				gain += s.Gains[Pair(a, b)]
			}
		}
	}
	return gain
}

// explore searches the groupings that agree with the fixed pairs, given a bound on them, and returns a tighter one.
func (s *search) explore(ctx context.Context, bound float64) float64 {
	bound = s.tighten(ctx, bound)
	if s.closes(bound) || ctx.Err() != nil {
		return bound
	}
	a, b, found := s.doubtfulPair()
	if !found { // one grouping is left, and tighten has tried it
		return s.best
	}
	before := slices.Clone(s.States)
	highest := math.Inf(-1)
	for _, fix := range []func(a, b int){s.join, s.part} {
		fix(a, b)
		highest = max(highest, s.explore(ctx, bound))
		copy(s.States, before)
	}
	return highest
}

// tighten lowers a bound until it closes or stalls.
func (s *search) tighten(ctx context.Context, bound float64) float64 {
	for earlier, own := math.Inf(1), math.Inf(1); ; earlier = own {
		for range roundsPerSpell {
			s.Progress()
			for range stepsPerRound {
				if s.closes(bound) || ctx.Err() != nil {
					return bound
				}
				own = min(own, s.Step(ctx))
				bound = min(bound, own)
			}
			s.round()
			s.Prune()
			s.separate(ctx)
		}
		if earlier-own < leastProgress*(own-s.best) {
			return bound
		}
	}
}

// round turns the current point into a grouping, and keeps it if it is the best yet.
func (s *search) round() {
	labels := alloc.Make[uint32](s.n)
	for a := range s.n {
		labels[a] = uint32(a)
		for b := range a {
			if labels[b] == uint32(b) && s.X[Pair(a, b)] > 0.5 {
				labels[a] = uint32(b)
				break
			}
		}
	}
	if gain := s.gain(labels); gain > s.best {
		s.best = gain
		copy(s.Labels, labels)
	}
}
