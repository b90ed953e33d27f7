package algorithms_test

import (
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/greedy"
)

func TestFastGreedyOnKarate(t *testing.T) {
	hierarchical(algorithms.FastGreedy).checkKarate(t, 3, 0.380671)
}

func TestFastGreedyAlwaysTakesTheBestGain(t *testing.T) {
	for seed := range uint64(30) {
		n := 10 + 4*int(seed)
		edges := graphtest.RandomEdges(seed, n, n*int(1+seed%5), seed%2 == 0)
		for v := 1; seed%3 == 0 && v < n; v++ { // a hub, to fill one kinetic heap
			edges = append(edges, graph.Edge{Target: uint32(v), Weight: 1})
		}
		g := graphtest.Build(t, n, edges, false)
		for _, scans := range []int{0, 1, 1000} { // one search, both, and the other
			merges, err := greedy.Merges(t.Context(), g, scans, func(int) {})
			if err != nil {
				t.Fatal(err)
			}
			strengths, total := make([]float64, n), 0.0
			for v := range strengths {
				strengths[v] = g.Strength(uint32(v))
				total += strengths[v]
			}
			checkBestFirst(t, adjacencyOf(g), strengths, merges, func(weight, a, b float64) float64 { return weight - a*b/total })
		}
	}
}
