package rewire

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func sample(t *testing.T, g *graph.Graph, seed uint64) *graph.Graph {
	t.Helper()
	sampler, err := New(t.Context(), g, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		t.Fatal(err)
	}
	rewired, err := sampler.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return rewired
}

// kept is what rewiring must not change.
type kept struct {
	degrees    [][2]int // out and in
	weights    []float64
	loops      []float64
	components cluster.Partition
}

func measure(g *graph.Graph) kept {
	k, pieces := kept{degrees: make([][2]int, g.N()), loops: g.Loops}, cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if g.Weight(arc) > 0 && (!g.Directed() || g.Forward[arc] > 0) {
				k.degrees[v][0]++
				k.degrees[g.Targets[arc]][1]++
				k.weights = append(k.weights, float64(float32(g.Weight(arc))))
				pieces.Union(v, g.Targets[arc])
			}
		}
	}
	slices.Sort(k.weights)
	k.components = pieces.Partition()
	return k
}

func TestDegreesWeightsAndComponentsAreKept(t *testing.T) {
	for seed := range uint64(200) {
		size := [][2]int{{100, 45}, {100, 80}, {12, 14}, {100, 400}, {20, 600}}[seed%5]
		edges := graphtest.RandomEdges(seed, size[0], size[1], seed%3 == 0)
		if seed%7 == 0 && edges[0].Source != edges[0].Target {
			edges[0].Weight = 0
		}
		g := graphtest.Build(t, size[0], edges, seed%2 == 0)
		if got, want := measure(sample(t, g, seed)), measure(g); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestSidesAndMultiplicitiesStayWithTheirNodes(t *testing.T) {
	edges := graphtest.RandomEdges(1, 100, 600, false)
	for i, e := range edges {
		edges[i] = graph.Edge{Source: e.Source, Target: 100 + e.Target, Weight: 1}
	}
	edges = graphtest.Build(t, 200, edges, false).Pairs()
	for i := range edges {
		edges[i].Weight = float64(1 + i%3)
	}
	g := graphtest.Build(t, 200, edges, false)
	rewired, stayed := sample(t, g, 1), 0
	for v := range uint32(g.N()) {
		if rewired.Strength(v) != g.Strength(v) {
			t.Errorf("the strength of %d went from %v to %v", v, g.Strength(v), rewired.Strength(v))
		}
	}
	for _, e := range rewired.Pairs() {
		if e.Source >= 100 || e.Target < 100 {
			t.Errorf("%v is within a side", e)
		}
		if slices.Contains(g.Neighbors(e.Source), e.Target) {
			stayed++
		}
	}
	if stayed > len(edges)/6 {
		t.Errorf("%d of %d edges stayed", stayed, len(edges))
	}
}

// There are 70 graphs on six nodes of three neighbours each: 60 prisms, and 10 that are bipartite.
func TestAllGraphsAreEquallyLikely(t *testing.T) {
	g, counts := graphtest.Parse(t, "0-1 1-2 2-0 3-4 4-5 5-3 0-3 1-4 2-5"), map[string]int{}
	for seed := range uint64(70 * 15) {
		counts[fmt.Sprint(sample(t, g, seed).Targets)]++
	}
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += float64((count-15)*(count-15)) / 15
	}
	if len(counts) != 70 || chiSquared > 111 { // passed by chance once in a thousand times
		t.Errorf("%d graphs, with a chi-squared of %.0f", len(counts), chiSquared)
	}
}
