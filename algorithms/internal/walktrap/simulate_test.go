package walktrap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Small graphs have only dense tables, so this takes the sparse ones through every kind of product and sum.
func TestTablesGiveTheDistancesOfPlainVectors(t *testing.T) {
	const n, communities = 2000, 60
	random := rand.New(rand.NewPCG(1, 0))
	s := &simulatedSpace{sums: make([]table, n), sizes: slices.Repeat([]float64{1}, n), copy: table{dense: make([]float32, n)}}
	means := make([][]float64, communities)
	for c := range means {
		means[c] = make([]float64, n)
		entries := 1 << random.IntN(9)
		s.sums[c].reserve(entries, n)
		for range entries {
			node, value := random.Uint32N(n/4), 1+random.IntN(9)
			s.sums[c].add(node, float32(value))
			means[c][node] += float64(value)
		}
	}
	for last := uint32(communities - 1); last > 0; last-- {
		for range 40 {
			a, b := random.Uint32N(last), last-random.Uint32N(2)
			got, _ := s.distance(t.Context(), a, b, nil)
			if want := math.Pow(floats.Distance(means[a], means[b], 2), 2); math.Abs(got-want) > 1e-6 {
				t.Fatalf("%d and %d are %v apart, want %v", a, b, got, want)
			}
		}
		into := random.Uint32N(last)
		share := s.sizes[last] / (s.sizes[into] + s.sizes[last])
		floats.Scale(1-share, means[into])
		floats.AddScaled(means[into], share, means[last])
		s.merge(into, last, 0)
	}
}
