package quadratic_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
)

func TestPredictedGainsEqualRecomputedOnes(t *testing.T) {
	const n, communities, resolution = 12, 3, 0.7
	for seed := range uint64(50) {
		edges, random := graphtest.RandomEdges(seed, n, 40, true), rand.New(rand.NewPCG(seed, 0))
		var label [n]int
		var out, in [n]float64
		total := 0.0
		for _, e := range edges {
			out[e.Source] += e.Weight
			in[e.Target] += e.Weight
			total += e.Weight
		}
		for v := range label {
			label[v] = random.IntN(communities)
		}
		for _, objective := range []struct {
			name       string
			penalty    float64
			mass, skew func(v int) float64
			expected   func(u, v int) float64 // the weight from u to v by chance, as the papers have it
		}{
			{
				"modularity", quadratic.ModularityPenalty(resolution, total),
				func(v int) float64 { return out[v] + in[v] }, func(int) float64 { return 0 },
				func(u, v int) float64 { return resolution * (out[u] + in[u]) * (out[v] + in[v]) / (4 * total) },
			},
			{
				"directed modularity", quadratic.ModularityPenalty(resolution, total),
				func(v int) float64 { return out[v] + in[v] }, func(v int) float64 { return out[v] - in[v] },
				func(u, v int) float64 { return resolution * out[u] * in[v] / total },
			},
			{
				"Potts", quadratic.PottsPenalty(resolution),
				func(int) float64 { return 1 }, func(int) float64 { return 0 },
				func(int, int) float64 { return resolution / 2 },
			},
		} {
			scoreWithFirstIn := func(community int) (score float64) {
				label[0] = community
				for _, e := range edges {
					if label[e.Source] == label[e.Target] {
						score += e.Weight
					}
				}
				for pair := range n * n {
					if u, v := pair/n, pair%n; label[u] == label[v] {
						score -= objective.expected(u, v)
					}
				}
				return score
			}
			for c := range communities {
				want := scoreWithFirstIn(c) - scoreWithFirstIn(communities)
				var tie, mass, skew float64
				for _, e := range edges {
					if min(e.Source, e.Target) == 0 && label[max(e.Source, e.Target)] == c {
						tie += e.Weight
					}
				}
				for v := range n {
					if label[v] == c {
						mass, skew = mass+objective.mass(v), skew+objective.skew(v)
					}
				}
				node := quadratic.NewMover(objective.penalty, objective.mass(0), objective.skew(0))
				if got := node.DirectedGain(tie, mass, skew); math.Abs(got-want) > 1e-9 {
					t.Errorf("%s, seed %d: predicted %v, and gained %v", objective.name, seed, got, want)
				}
			}
		}
	}
}

func TestPredictedSignedGainsEqualRecomputedOnes(t *testing.T) {
	const n, communities, resolution = 12, 3, 0.7
	for seed := range uint64(50) {
		edges, random := graphtest.RandomEdges(seed, n, 40, true), rand.New(rand.NewPCG(seed, 0))
		var label [n]int
		var strengths [2][n]float64 // positive, then negative
		var totals [2]float64
		for i, e := range edges {
			layer := 0
			if random.Float64() < float64(seed%5)/4 { // from none to all
				layer, edges[i].Weight = 1, -e.Weight
			}
			strengths[layer][e.Source] += e.Weight
			strengths[layer][e.Target] += e.Weight
			totals[layer] += e.Weight
		}
		for v := range label {
			label[v] = random.IntN(communities)
		}
		scoreWithFirstIn := func(community int) (score float64) {
			label[0] = community
			for _, e := range edges {
				if label[e.Source] == label[e.Target] {
					score += e.Weight
				}
			}
			for layer, sign := range []float64{1, -1} {
				for pair := range n * n {
					if u, v := pair/n, pair%n; label[u] == label[v] && totals[layer] > 0 {
						score -= sign * resolution * strengths[layer][u] * strengths[layer][v] / (4 * totals[layer])
					}
				}
			}
			return score
		}
		signs := quadratic.NewSigns(totals[0], totals[1])
		mass, skew := signs.Figures(strengths[0][0], strengths[1][0])
		node := quadratic.NewMover(quadratic.ModularityPenalty(resolution, totals[0]+totals[1]), mass, skew)
		for c := range communities {
			want := scoreWithFirstIn(c) - scoreWithFirstIn(communities)
			var tie, positive, negative float64
			for _, e := range edges {
				if min(e.Source, e.Target) == 0 && label[max(e.Source, e.Target)] == c {
					tie += e.Weight
				}
			}
			for v := range n {
				if label[v] == c {
					positive, negative = positive+strengths[0][v], negative+strengths[1][v]
				}
			}
			mass, skew := signs.Figures(positive, negative)
			if got := node.DirectedGain(tie, mass, skew); math.Abs(got-want) > 1e-9 {
				t.Errorf("seed %d: predicted %v, and gained %v", seed, got, want)
			}
		}
	}
}
