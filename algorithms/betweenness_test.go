package algorithms_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// plainBetweenness adds up, for every edge and every pair of nodes, the share of their shortest paths that use it.
func plainBetweenness(n int, edges []graph.Edge) []float64 {
	hops, paths := make([][]int, n), make([][]float64, n)
	for s := range n {
		hops[s], paths[s] = slices.Repeat([]int{3 * n}, n), make([]float64, n)
		hops[s][s], paths[s][s] = 0, 1
		for level := range n {
			for _, e := range edges {
				for _, ends := range [][2]uint32{{e.Source, e.Target}, {e.Target, e.Source}} {
					if u, v := ends[0], ends[1]; hops[s][u] == level && hops[s][v] > level {
						hops[s][v], paths[s][v] = level+1, paths[s][v]+paths[s][u]
					}
				}
			}
		}
	}
	scores := make([]float64, len(edges))
	for i, e := range edges {
		for s := range n {
			for t := range n {
				if hops[s][e.Source]+1+hops[e.Target][t] == hops[s][t] {
					scores[i] += paths[s][e.Source] * paths[e.Target][t] / paths[s][t]
				}
			}
		}
	}
	return scores
}

func betweennessOf(t *testing.T, g *graph.Graph, o algorithms.BetweennessOptions) (scores []float64, total float64) {
	t.Helper()
	edges, err := algorithms.EdgeBetweenness(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range edges {
		scores, total = append(scores, e.Weight), total+e.Weight
	}
	return scores, total
}

func TestEdgeBetweennessMatchesItsDefinition(t *testing.T) {
	for seed := range uint64(20) {
		n := 5 + 4*int(seed)
		g := graphtest.Random(t, seed, n, n*int(1+seed%5)/2, seed%2 == 0)
		got, _ := betweennessOf(t, g, algorithms.BetweennessOptions{})
		if want := plainBetweenness(n, g.Pairs()); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestEdgeBetweennessOfMorePathsThanAFloatHolds(t *testing.T) {
	const diamonds = 1100 // in a row, so that 2^1100 paths join its ends
	var edges []graph.Edge
	for v := uint32(0); v < 3*diamonds; v += 3 {
		for _, side := range []uint32{v + 1, v + 2} {
			edges = append(edges, graph.Edge{Source: v, Target: side, Weight: 1}, graph.Edge{Source: side, Target: v + 3, Weight: 1})
		}
	}
	const n = 3*diamonds + 1
	scores, _ := betweennessOf(t, graphtest.Build(t, n, edges, false), algorithms.BetweennessOptions{})
	// Edge 0-1 carries 0-1 itself, half of 1-2, and half of the paths from 0 to node 3 and beyond.
	if want := 1 + 0.5 + float64(n-3)/2; !(math.Abs(scores[0]-want) < 1e-6) {
		t.Errorf("got %v, want %v", scores[0], want)
	}
}

func TestSampledBetweennessIsCloseAndRepeatable(t *testing.T) {
	g := graphtest.Random(t, 1, 600, 1000, false)
	_, want := betweennessOf(t, g, algorithms.BetweennessOptions{})
	all, got := betweennessOf(t, g, algorithms.BetweennessOptions{Samples: 200})
	one, _ := betweennessOf(t, g, algorithms.BetweennessOptions{Samples: 200, Common: algorithms.Common{Concurrency: 1}})
	if got == want || math.Abs(got/want-1) > 0.1 || !slices.Equal(one, all) {
		t.Errorf("got a total of %v for %v, or other scores on one thread", got, want)
	}
}

func TestGirvanNewmanOnKarate(t *testing.T) {
	hierarchicalMethods["girvanNewman"].checkKarate(t, 5, 0.401298)
}

func TestGirvanNewmanMakesThePlainSplits(t *testing.T) {
	for seed := range uint64(12) {
		n := 8 + int(seed)
		g := graphtest.Random(t, seed, n, n*int(2+seed%4)/2, true)
		dendrogram := hierarchicalMethods["girvanNewman"].on(t, g, algorithms.HierarchyOptions{}).Dendrogram
		for edges := g.Pairs(); len(edges) > 0; {
			scores, parts := plainBetweenness(n, edges), cluster.NewUnionFind(n)
			for i, e := range edges {
				scores[i] /= e.Weight
				parts.Union(e.Source, e.Target)
			}
			want := parts.Partition()
			if got, err := dendrogram.Cut(want.Count()); !slices.Equal(got, want) {
				t.Fatalf("seed %d: got %v (%v), want %v", seed, got, err, want)
			}
			top := slices.Index(scores, slices.Max(scores))
			edges = slices.Delete(edges, top, top+1)
		}
	}
}
