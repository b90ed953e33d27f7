package engine

import (
	"maps"
	"testing"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func TestContractAddsUpTheArcsBetweenParents(t *testing.T) {
	// A dense core that the sample misses, among many pairs: the first guess at the size is far too low.
	const n, core = 200_000, 720
	sampled := map[uint32]bool{}
	for i := range uint64(1024) {
		sampled[uint32(mix(i)%n)] = true
	}
	var edges []graph.Edge
	for v := range uint32(n) {
		edges = append(edges, graph.Edge{Source: v, Target: v ^ 1, Weight: 1})
		for u := uint32(0); v < core && u < v; u++ {
			if !sampled[u] && !sampled[v] {
				edges = append(edges, graph.Edge{Source: u, Target: v, Weight: float64(u % 3)})
			}
		}
	}
	g := graphtest.Build(t, n, edges, false)
	l := baseLevel(g, g.Weights)
	l.mass, l.parent = make([]float64, n), make([]uint32, n)
	for v := range l.parent {
		l.parent[v] = uint32(v / 2)
	}
	want := map[[2]uint32]float64{}
	for _, edge := range edges {
		if a, b := edge.Source/2, edge.Target/2; a != b && edge.Weight > 0 {
			want[[2]uint32{a, b}] += edge.Weight
			want[[2]uint32{b, a}] += edge.Weight
		}
	}
	if l.likelyCrossing() >= len(want) {
		t.Fatal("the guess is high enough, so this does not test a second attempt")
	}

	e := newEngine(t.Context(), l, Settings{Workers: 2})
	defer e.threads.Close()
	next, err := e.contract(l, n/2)
	if err != nil {
		t.Fatal(err)
	}
	got := map[[2]uint32]float64{}
	for a := range uint32(next.n()) {
		for i, b := range next.neighbors(a) {
			got[[2]uint32{a, b}] = next.arcWeights(a)[i]
		}
	}
	if next.arcs != len(want) || !maps.Equal(got, want) {
		t.Errorf("got %d arcs that are not the %d expected", next.arcs, len(want))
	}
}
