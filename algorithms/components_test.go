package algorithms_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/update"
)

// floodFill finds the components by depth-first search.
func floodFill(g *graph.Graph) cluster.Partition {
	p, seen := make(cluster.Partition, g.N()), make([]bool, g.N())
	var count uint32
	var fill func(v uint32)
	fill = func(v uint32) {
		p[v], seen[v] = count, true
		for _, u := range g.Neighbors(v) {
			if !seen[u] {
				fill(u)
			}
		}
	}
	for v := range uint32(g.N()) {
		if !seen[v] {
			fill(v)
			count++
		}
	}
	return p
}

func TestComponentsMatchAFloodFill(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for seed := range uint64(12) {
		n := []int{1, 10, 1000, 70000}[seed%4]
		g := graphtest.Random(t, seed, n, n*int(1+seed/4)*2/5, false)
		result, err := algorithms.Components(t.Context(), g, algorithms.Common{})
		if err != nil || !slices.Equal(result.Partition, floodFill(g)) {
			t.Errorf("seed %d: wrong components; error %v", seed, err)
		}
	}
}

func TestComponentsUpdateExactly(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := updatetest.New(t, graphtest.Random(t, seed, 60, 35, false), update.Components(algorithms.Common{}))
		for round := range 40 {
			f.Shake(random, 70, 1+round%8)
			f.AddEdge(random.Uint32N(70), random.Uint32N(70), 0)
			f.Update()
			if g, p := f.Partition(); !slices.Equal(p, floodFill(g)) {
				t.Fatalf("seed %d, round %d: wrong components", seed, round)
			}
		}
	}
}
