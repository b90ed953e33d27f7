package algorithms_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func TestPartitionKeepsItsLimitsOnAnyThreadCount(t *testing.T) {
	for seed := range 40 {
		n := 5 + seed*seed*3
		g, weights, total := graphtest.Random(t, uint64(seed), n, n*(seed%4)*2, seed%3 == 0), make([]float64, n), 0.0
		for v := range weights {
			weights[v] = float64(1 + seed%2*(v%3))
			total += weights[v]
		}
		o := algorithms.PartitionOptions{Communities: 1 + seed*7%min(n/2, 50), Imbalance: []float64{0.03, 1e-9, 2}[seed%3], NodeWeights: weights}
		got, err := algorithms.Partition(t.Context(), g, o)
		if err != nil {
			t.Fatal(seed, err)
		}
		mean := total / float64(o.Communities)
		if loads := got.Partition.Sums(weights); len(loads) != o.Communities || slices.Max(loads) > max(mean*(1+o.Imbalance), math.Ceil(mean)) {
			t.Errorf("%d: %d parts weigh %v", seed, o.Communities, loads)
		}
		o.Concurrency = 1
		if alone, _ := algorithms.Partition(t.Context(), g, o); !slices.Equal(alone.Partition, got.Partition) {
			t.Errorf("%d: the thread count matters", seed)
		}
	}
}

func TestPartitionFindsPlantedPartsAndRefusesTheImpossible(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 5, 400, 8, 1)
	if got, err := algorithms.Partition(t.Context(), g, algorithms.PartitionOptions{Communities: 5}); err != nil || !slices.Equal(got.Partition, truth) {
		t.Errorf("got %v, %v", got.Details, err)
	}
	o := algorithms.PartitionOptions{Communities: 2, NodeWeights: []float64{15, 1, 1, 1, 1, 1}}
	if _, err := algorithms.Partition(t.Context(), graphtest.Parse(t, graphtest.Bridge), o); err == nil || !strings.Contains(err.Error(), "0.500") {
		t.Errorf("got %v", err)
	}
}

// With dense communities of unequal sizes, a good bisection is a choice of whole communities, which brute force can make.
func TestPartitionPacksWholeCommunities(t *testing.T) {
	const communities, graphs = 12, 10
	ratio := 0.0
	for seed := range uint64(graphs) {
		random := rand.New(rand.NewPCG(seed, 0))
		var home []int
		var edges, between []graph.Edge
		for c := range communities {
			home = append(home, slices.Repeat([]int{c}, 30+random.IntN(200))...)
		}
		for v := range home {
			for u := range v {
				e := graph.Edge{Source: uint32(u), Target: uint32(v), Weight: 1}
				if home[u] == home[v] && random.IntN(4) == 0 {
					edges = append(edges, e)
				} else if home[u] != home[v] && random.IntN(4000) == 0 {
					between = append(between, e)
				}
			}
		}
		least := math.Inf(1)
		for chosen := range 1 << (communities - 1) {
			size, cut := 0, 0
			for _, c := range home {
				size += chosen >> c & 1
			}
			for _, e := range between {
				cut += (chosen>>home[e.Source] ^ chosen>>home[e.Target]) & 1
			}
			if float64(max(size, len(home)-size)) <= 1.03*float64(len(home))/2 {
				least = min(least, float64(cut))
			}
		}
		g, err := graph.New(len(home), append(edges, between...))
		if err != nil {
			t.Fatal(err)
		}
		got, err := algorithms.Partition(t.Context(), g, algorithms.PartitionOptions{Communities: 2})
		if err != nil {
			t.Fatal(err)
		}
		ratio += got.Details["cut"].(float64) / least / graphs
	}
	t.Log(ratio)
	if ratio > 1.15 {
		t.Errorf("the cuts average %.2f times the least between whole communities", ratio)
	}
}
