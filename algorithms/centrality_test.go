package algorithms_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// weightMatrix adds up the edges within communities, both ways unless they are directed.
func weightMatrix(n int, edges []graph.Edge, directed bool, within cluster.Partition) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for _, e := range edges {
		if u, v := int(e.Source), int(e.Target); within == nil || within[u] == within[v] {
			a.Set(u, v, a.At(u, v)+e.Weight)
			if !directed {
				a.Set(v, u, a.At(v, u)+e.Weight)
			}
		}
	}
	return a
}

// simulatedRank repeats the step of the walk until nothing could change any more.
func simulatedRank(a *mat.Dense, restart []float64, damping float64) []float64 {
	rank := slices.Clone(restart)
	for range 400 {
		next := make([]float64, len(rank))
		for u := range rank {
			if out := floats.Sum(a.RawRowView(u)); out > 0 {
				floats.AddScaled(next, damping*rank[u]/out, a.RawRowView(u))
			}
		}
		floats.AddScaled(next, (1-floats.Sum(next))/floats.Sum(restart), restart)
		rank = next
	}
	return rank
}

func scoresOf[O any](t *testing.T, method func(context.Context, *graph.Graph, O) (algorithms.Result, error), g *graph.Graph, o O) []float64 {
	t.Helper()
	result, err := method(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Scores
}

func TestPageRankMatchesASimulatedWalk(t *testing.T) {
	for seed := range uint64(48) {
		n, directed := 3+int(seed), seed%2 == 0
		edges := graphtest.RandomEdges(seed, n, n*int(1+seed%5)/2, seed%3 == 0)
		o := algorithms.PageRankOptions{Damping: []float64{0.85, 0.3, 0.92}[seed/2%3]}
		communities := make(cluster.Partition, n)
		if seed%8 >= 4 {
			for v := range communities {
				communities[v] = uint32(v % 2)
			}
			o.Within = communities
		}
		if seed%16 >= 8 {
			o.Sources = []uint32{0, 2}
		}
		want := make([]float64, n)
		for _, members := range communities.Cover() {
			restart := make([]float64, n)
			for _, v := range members {
				if o.Sources == nil || slices.Contains(o.Sources, v) {
					restart[v] = 1
				}
			}
			if floats.Sum(restart) > 0 {
				floats.Scale(1/floats.Sum(restart), restart)
				floats.Add(want, simulatedRank(weightMatrix(n, edges, directed, o.Within), restart, o.Damping))
			}
		}
		if got := scoresOf(t, algorithms.PageRank, graphtest.Build(t, n, edges, directed), o); !floats.EqualApprox(got, want, 1e-8) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestPageRankOfExtremeWeights(t *testing.T) {
	for text, want := range map[string][]float64{
		"0>1:1e-20 1>0:1":               {0.5, 0.5},
		"0-1:1e-300 2-3:1e300":          {0.25 * 0.15 / 0.575, 0.25 * 0.15 / 0.575, 0.25 / 0.575, 0.25 / 0.575}, // too light to count
		"0-1:1e-30 2-3:1e30":            {0.25, 0.25, 0.25, 0.25},
		"0-1:1e308 1-2:1e308 0-2:1e308": {1.0 / 3, 1.0 / 3, 1.0 / 3},
		"0-1:0 2":                       {1.0 / 3, 1.0 / 3, 1.0 / 3},
	} {
		floats.Scale(1/floats.Sum(want), want)
		if got := scoresOf(t, algorithms.PageRank, graphtest.Parse(t, text), algorithms.PageRankOptions{}); !floats.EqualApprox(got, want, 1e-8) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestScoresDoNotDependOnThreadsAndStopWhenCancelled(t *testing.T) {
	const n = 20_000
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, directed := range []bool{false, true} {
		g := graphtest.Build(t, n, graphtest.RandomEdges(1, n, 3*n, true), directed)
		for name, score := range map[string]func(context.Context, algorithms.Common) (algorithms.Result, error){
			"pagerank": func(ctx context.Context, c algorithms.Common) (algorithms.Result, error) {
				return algorithms.PageRank(ctx, g, algorithms.PageRankOptions{Common: c})
			},
			"betweenness": func(ctx context.Context, c algorithms.Common) (algorithms.Result, error) {
				o := algorithms.BetweennessOptions{Common: c, Samples: 4}
				return algorithms.Betweenness(ctx, g, algorithms.NodeBetweennessOptions{BetweennessOptions: o, Distance: algorithms.WeightAsIs})
			},
		} {
			one, err := score(t.Context(), algorithms.Common{Concurrency: 1})
			if many, _ := score(t.Context(), algorithms.Common{Concurrency: 3}); err != nil || !slices.Equal(one.Scores, many.Scores) {
				t.Errorf("%s differs by threads, or failed with %v", name, err)
			}
			if _, err := score(cancelled, algorithms.Common{}); !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled, returned %v", name, err)
			}
		}
	}
}

// plainNodeBetweenness finds all distances by Floyd and Warshall's method, and then counts the paths between every pair.
func plainNodeBetweenness(a *mat.Dense, length func(weight float64) float64) []float64 {
	n, _ := a.Dims()
	same := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	far, paths := make([][]float64, n), make([][]float64, n)
	for u := range n {
		far[u], paths[u] = slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n)
		for v, weight := range a.RawRowView(u) {
			if weight > 0 {
				far[u][v] = length(weight)
			}
		}
		far[u][u] = 0
	}
	for via := range n {
		for pair := range n * n {
			far[pair/n][pair%n] = min(far[pair/n][pair%n], far[pair/n][via]+far[via][pair%n])
		}
	}
	for s := range n {
		order := make([]int, n)
		floats.Argsort(slices.Clone(far[s]), order)
		paths[s][s] = 1
		for _, v := range order {
			for u := range n {
				if u != v && a.At(u, v) > 0 && same(far[s][u]+length(a.At(u, v)), far[s][v]) {
					paths[s][v] += paths[s][u]
				}
			}
		}
	}
	scores := make([]float64, n)
	for v := range n {
		for pair := range n * n {
			if s, t := pair/n, pair%n; s != v && t != v && same(far[s][v]+far[v][t], far[s][t]) {
				scores[v] += paths[s][v] * paths[v][t] / paths[s][t]
			}
		}
	}
	return scores
}

func TestBetweennessMatchesItsDefinition(t *testing.T) {
	for distance, length := range map[algorithms.Distance]func(float64) float64{
		algorithms.Hops:          func(float64) float64 { return 1 },
		algorithms.WeightAsIs:    func(weight float64) float64 { return weight },
		algorithms.InverseWeight: func(weight float64) float64 { return 1 / weight },
	} {
		for seed := range uint64(30) {
			n, directed, random := 3+int(seed), seed%2 == 0, rand.New(rand.NewPCG(seed, 1))
			edges := graphtest.RandomEdges(seed, n, n*int(2+seed%5)/2, false)
			for i := range edges {
				edges[i].Weight = float64(random.IntN(5)) / 10 // so that paths tie, but for rounding
			}
			o := algorithms.NodeBetweennessOptions{Distance: distance}
			for v := 0; seed%3 == 0 && v < n; v++ {
				o.Within = append(o.Within, uint32(v%2))
			}
			want := plainNodeBetweenness(weightMatrix(n, edges, directed, o.Within), length)
			if !directed {
				floats.Scale(0.5, want)
			}
			if got := scoresOf(t, algorithms.Betweenness, graphtest.Build(t, n, edges, directed), o); !floats.EqualApprox(got, want, 1e-9) {
				t.Errorf("%s, seed %d: got %v, want %v", distance, seed, got, want)
			}
		}
	}
}

func TestBetweennessOfMorePathsThanAFloatHolds(t *testing.T) {
	const diamonds = 1100 // in a row, so that 2^1100 paths join its ends
	var edges []graph.Edge
	for v := uint32(0); v < 3*diamonds; v += 3 {
		for _, side := range []uint32{v + 1, v + 2} {
			edges = append(edges, graph.Edge{Source: v, Target: side, Weight: 1}, graph.Edge{Source: side, Target: v + 3, Weight: 1})
		}
	}
	scores := scoresOf(t, algorithms.Betweenness, graphtest.Build(t, 3*diamonds+1, edges, true), algorithms.NodeBetweennessOptions{})
	for v := 0; v < len(scores); v += 3 { // every path from before a joint to after it passes through
		if want := float64(v * (3*diamonds - v)); math.Abs(scores[v]-want) > 1e-6*want {
			t.Fatalf("node %d scores %v, not %v", v, scores[v], want)
		}
	}
}

func TestSampledBetweennessIsUnbiased(t *testing.T) {
	const n, runs = 40, 1500
	for _, directed := range []bool{false, true} {
		g := graphtest.Build(t, n, graphtest.RandomEdges(3, n, 70, false), directed)
		var o algorithms.NodeBetweennessOptions
		exact, mean := scoresOf(t, algorithms.Betweenness, g, o), make([]float64, n)
		for o.Samples = 8; o.Seed < runs; o.Seed++ {
			floats.AddScaled(mean, 1.0/runs, scoresOf(t, algorithms.Betweenness, g, o))
		}
		if off := floats.Distance(mean, exact, 1) / floats.Sum(exact); off > 0.03 || off == 0 {
			t.Errorf("directed %v: the mean estimate is off by the share %v", directed, off)
		}
	}
}
