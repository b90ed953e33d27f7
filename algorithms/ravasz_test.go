package algorithms_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func plainOverlaps(g *graph.Graph) [][]float64 {
	weights, overlaps := adjacencyOf(g), adjacencyOf(g)
	strength := func(v int, oneMore bool) float64 {
		if degree := float64(g.Degree(uint32(v))); oneMore {
			return floats.Sum(weights[v]) * (degree + 1) / degree
		}
		return floats.Sum(weights[v])
	}
	for i, a := range weights {
		for j, b := range weights {
			for k := range weights {
				overlaps[i][j] += min(a[k], b[k])
			}
			if overlaps[i][j] > 0 {
				overlaps[i][j] /= min(strength(i, a[j] == 0), strength(j, a[j] == 0))
			}
		}
	}
	return overlaps
}

func TestRavaszIsDenseAverageLinkageInAnyMemory(t *testing.T) {
	graphs := []*graph.Graph{graphtest.Parse(t, graphtest.Karate)}
	for seed := range uint64(30) {
		n := 10 + 3*int(seed)
		graphs = append(graphs, graphtest.Random(t, seed, n, n*int(1+seed%5)/2, seed%2 == 0))
	}
	for _, g := range graphs {
		for _, memory := range []int64{0, 1, 8 << 10} {
			result := hierarchical(algorithms.Ravasz).on(t, g, algorithms.HierarchyOptions{Common: algorithms.Common{Memory: memory}})
			checkBestFirst(t, plainOverlaps(g), slices.Repeat([]float64{1}, g.N()), result.Dendrogram.Merges,
				func(sum, a, b float64) float64 { return sum / (a * b) })
		}
	}
}
