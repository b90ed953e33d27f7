package cliquepart

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/algorithms/internal/packing"
)

// exhaustive returns the highest gain, by dynamic programming over the subsets of the items.
func exhaustive(n int, gains []float64) float64 {
	inside, best := make([]float64, 1<<n), make([]float64, 1<<n)
	for a := range n {
		for rest := range 1 << a {
			set := rest | 1<<a
			inside[set], best[set] = inside[rest], best[rest]
			for b := range a {
				inside[set] += float64(rest>>b&1) * gains[Pair(a, b)]
			}
			for with := rest; with > 0; with = (with - 1) & rest {
				best[set] = max(best[set], inside[with|1<<a]+best[rest&^with])
			}
		}
	}
	return best[1<<n-1]
}

func randomProblem(seed uint64, n int) Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := Problem{Gains: make([]float64, n*(n-1)/2), Labels: make([]uint32, n), Tolerance: 1e-9, Memory: 1 << 30, Progress: func() {}}
	for j := range p.Gains {
		p.Gains[j] = 2 * random.NormFloat64()
		if seed%2 == 0 {
			p.Gains[j] = math.Round(p.Gains[j])
		}
	}
	return p
}

func TestAProofAgreesWithExhaustiveSearch(t *testing.T) {
	for seed := range uint64(150) {
		p := randomProblem(seed, 1+int(seed%13))
		if len(p.Labels) <= 7 && seed%3 == 0 {
			p.Memory = 0 // with no rows, branching alone must do it
		}
		gap := Solve(t.Context(), p)
		got := (&search{Problem: p, n: len(p.Labels)}).gain(p.Labels)
		if want := exhaustive(len(p.Labels), p.Gains); gap != 0 || math.Abs(got-want) > 1e-9 {
			t.Errorf("seed %d: got %v with a gap of %v, want %v", seed, got, gap, want)
		}
	}
}

func TestTheGapHoldsWheneverTheSearchStops(t *testing.T) {
	for rounds := range 60 {
		ctx, stop := context.WithCancel(t.Context())
		p, left := randomProblem(uint64(rounds), 11), rounds
		p.Memory = int64(rounds%2) << 30
		p.Progress = func() {
			left--
			if left < 0 {
				stop()
			}
		}
		gap := Solve(ctx, p)
		stop()
		if got, want := (&search{Problem: p, n: 11}).gain(p.Labels), exhaustive(11, p.Gains); got+gap < want-1e-9 {
			t.Errorf("after %d rounds: %v and a gap of %v fall short of %v", rounds, got, gap, want)
		}
	}
}

func TestJoiningPassesOnWhatIsParted(t *testing.T) {
	p := randomProblem(0, 4)
	s := &search{Problem: p, n: 4, Program: packing.New(p.Gains, make([]float64, 6))}
	s.join(0, 1)
	s.part(2, 3)
	s.join(1, 2)
	if _, _, free := s.doubtfulPair(); free || s.States[Pair(0, 2)] != packing.One || s.States[Pair(0, 3)] != packing.Zero {
		t.Errorf("got %v", s.States)
	}
}
