package algorithms_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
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
