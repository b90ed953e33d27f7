package algorithms_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

func walktrapOf(t *testing.T, g *graph.Graph, o algorithms.WalktrapOptions) algorithms.Result {
	t.Helper()
	result, err := algorithms.Walktrap(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// plainWalks returns each node's vector, from a power of the dense transition matrix.
func plainWalks(g *graph.Graph, steps int) [][]float64 {
	n := g.N()
	step, strengths := mat.NewDense(n, n, nil), make([]float64, n)
	for v := range uint32(n) {
		row, ends, added := step.RawRowView(int(v)), g.Degree(v), 1.0
		for i, u := range g.Neighbors(v) {
			row[u] = g.Weight(g.Offsets[v] + uint32(i))
		}
		if g.Loop(v) > 0 {
			ends += 2
		}
		if ends > 0 {
			added = g.Strength(v) / float64(ends)
		}
		row[v] = 2*g.Loop(v) + added
		strengths[v] = floats.Sum(row)
		floats.Scale(1/strengths[v], row)
	}
	var walk mat.Dense
	walk.Pow(step, steps)
	vectors := make([][]float64, n)
	for v := range vectors {
		vectors[v] = walk.RawRowView(v)
		for j, strength := range strengths {
			vectors[v][j] /= math.Sqrt(strength)
		}
	}
	return vectors
}

// plainWalktrap follows the rules with dense vectors, and searches all pairs for the cheapest.
func plainWalktrap(g *graph.Graph, steps int) (merges []cluster.Merge) {
	type cost struct {
		value float64
		exact bool
	}
	vectors, sizes, costs := plainWalks(g, steps), slices.Repeat([]float64{1}, g.N()), map[cluster.Merge]cost{}
	measure := func(p cluster.Merge) {
		costs[p] = cost{math.Pow(floats.Distance(vectors[p.A], vectors[p.B], 2), 2) / (1/sizes[p.A] + 1/sizes[p.B]), true}
	}
	take := func(x, y uint32, otherwise float64) (cost, bool) {
		pair := cluster.Merge{A: min(x, y), B: max(x, y)}
		defer delete(costs, pair)
		if found, ok := costs[pair]; ok {
			return found, true
		}
		return cost{value: otherwise}, false
	}
	for v := range uint32(g.N()) {
		for _, u := range g.Neighbors(v) {
			measure(cluster.Merge{A: min(u, v), B: max(u, v)})
		}
	}
	for len(costs) > 0 {
		best, least := cluster.Merge{}, cost{value: math.Inf(1)}
		for pair, c := range costs {
			if c.value < least.value {
				best, least = pair, c
			}
		}
		if !least.exact {
			measure(best)
			continue
		}
		delete(costs, best)
		a, b, made := sizes[best.A], sizes[best.B], uint32(len(sizes))
		for other, c := range sizes {
			ac, touchesA := take(best.A, uint32(other), least.value)
			bc, touchesB := take(best.B, uint32(other), least.value)
			if touchesA || touchesB {
				costs[cluster.Merge{A: uint32(other), B: made}] = cost{((a+c)*ac.value + (b+c)*bc.value - c*least.value) / (a + b + c), ac.exact && bc.exact}
			}
		}
		floats.Scale(a/(a+b), vectors[best.A])
		floats.AddScaled(vectors[best.A], b/(a+b), vectors[best.B])
		vectors, sizes, merges = append(vectors, vectors[best.A]), append(sizes, a+b), append(merges, best)
	}
	return merges
}

func TestWalktrapMakesThePlainMergesInAnyMemory(t *testing.T) {
	for seed := range uint64(24) {
		n, steps := 20+8*int(seed), 1+int(seed%5)
		edges := graphtest.RandomEdges(seed, n, n*int(1+seed%4)/2, true)
		for v, e := range graphtest.RandomEdges(seed+100, n, n, true) { // no two nodes are alike, so nothing ties
			edges = append(edges, graph.Edge{Source: uint32(v), Target: uint32(v), Weight: e.Weight})
		}
		g := graphtest.Build(t, n, edges, false)
		want := plainWalktrap(g, steps)
		for _, memory := range []int64{0, 1, 150 << 10, 250 << 10} {
			o := algorithms.WalktrapOptions{Steps: steps}
			o.Memory = memory
			if got := walktrapOf(t, g, o).Dendrogram.Merges; !sameMerges(got, want) {
				t.Errorf("seed %d in %d bytes: got %v, want %v", seed, memory, got, want)
			}
		}
	}
}

func TestManySimulatedWalksMakeThePlainMerges(t *testing.T) {
	const graphs = 12
	same := 0
	for seed := range uint64(graphs) {
		steps := 1 + int(seed%3)
		g := graphtest.Random(t, seed, 10, 24, true)
		got := walktrapOf(t, g, algorithms.WalktrapOptions{Steps: steps, Simulated: true, Walks: 50_000}).Dendrogram.Merges
		if sameMerges(got, plainWalktrap(g, steps)) {
			same++
		}
	}
	if same < graphs*3/4 { // noise may swap two merges that nearly tie
		t.Errorf("only %d of %d dendrograms are the same", same, graphs)
	}
}

func TestSimulatedWalksAreFewerOrRefusedInLittleMemory(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 10, 50, 4, 1)
	o := algorithms.WalktrapOptions{Simulated: true}
	o.Memory = 2 << 20
	if walks := walktrapOf(t, g, o).Details["walks"].(int); walks > 150 {
		t.Errorf("took %d walks", walks)
	}
	o.Walks = 1000
	if _, err := algorithms.Walktrap(t.Context(), g, o); !strings.Contains(fmt.Sprint(err), "memory budget") {
		t.Errorf("got %v", err)
	}
}

func TestWalktrapInterleavesTheMergesOfComponents(t *testing.T) {
	var edges []graph.Edge
	n := uint32(0)
	for seed, size := range append(slices.Repeat([]int{1, 7, 30}, 9), 260) {
		for v, e := range graphtest.RandomEdges(uint64(seed), size+1, 3*size, true) {
			edges = append(edges, graph.Edge{Source: n + e.Source, Target: n + e.Target, Weight: e.Weight})
			if v <= size {
				edges = append(edges, graph.Edge{Source: n + uint32(v), Target: n + uint32(v), Weight: e.Weight / float64(v+2)})
			}
		}
		n += uint32(size) + 1
	}
	g := graphtest.Build(t, int(n), edges, false)
	if got, want := walktrapOf(t, g, algorithms.WalktrapOptions{}).Dendrogram.Merges, plainWalktrap(g, 4); !sameMerges(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWalktrapTellsApartWalksThatHaveAlmostMixed(t *testing.T) {
	g := graphtest.Random(t, 1, 30, 2000, true)
	const steps = 10
	if got, want := walktrapOf(t, g, algorithms.WalktrapOptions{Steps: steps}).Dendrogram.Merges, plainWalktrap(g, steps); !sameMerges(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWalktrapOnKarate(t *testing.T) { hierarchicalMethods["walktrap"].checkKarate(t, 5, 0.353222) }

func TestWalktrapGivesIgraphsModularity(t *testing.T) {
	for name, want := range map[string]float64{
		"dolphins": 0.488845, "lesmis": 0.540240, "football": 0.602914, "jazz": 0.438421, "netscience": 0.939529,
		"polblogs": 0.425406, "email-Eu-core": 0.346645, "power": 0.830962, "ca-GrQc": 0.782364,
	} {
		g := graphtest.Shared(t, name)
		if got := metric.Modularity(g, walktrapOf(t, g, algorithms.WalktrapOptions{}).Partition, 1, 0); math.Abs(got-want) > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestWalktrapOnCyclesAndHeavyBridges(t *testing.T) {
	for text, want := range map[string]float64{
		"0-1 1-2 2-3 3-4 4-0":                              2.0 / 25,
		graphtest.Bridge + " 2-3:9":                        5.0 / 32,
		graphtest.Bridge + " 2-3:3 3-2:1":                  20.0 / 121,
		graphtest.Weighted("0-1 1-2 2-3 3-4 4-5 5-0", 0.1): 1.0 / 6,
	} {
		g := graphtest.Parse(t, text)
		p := walktrapOf(t, g, algorithms.WalktrapOptions{}).Partition
		if got := metric.Modularity(g, p, 1, 0); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: got %v of modularity %v, want %v", text, p, got, want)
		}
	}
}

func TestWalktrapFindsPlantedGroupsOnAnyThreadCount(t *testing.T) {
	g, truth := graphtest.Planted(t, 3, 30, 70, 6, 1) // enough nodes for a dot product to be shared
	for _, o := range []algorithms.WalktrapOptions{
		{},
		{Approximate: true, Trials: 3},
		{Simulated: true, Walks: 500},
		{HierarchyOptions: algorithms.HierarchyOptions{Common: algorithms.Common{Memory: 32 << 20}}},
	} {
		all := walktrapOf(t, g, o)
		o.Concurrency = 1
		if !slices.Equal(all.Partition, truth) || !reflect.DeepEqual(all, walktrapOf(t, g, o)) {
			t.Errorf("%+v: missed the planted groups, or differs on one thread", o)
		}
	}
}

func TestWalktrapRefusesAHopelessGraph(t *testing.T) {
	_, err := algorithms.Walktrap(t.Context(), graphtest.Random(t, 1, 50_000, 100_000, false), algorithms.WalktrapOptions{Steps: 50})
	if _, refused := errors.AsType[*algorithms.TooLargeError](err); !refused || !strings.Contains(err.Error(), "'approximate'") {
		t.Errorf("got %v", err)
	}
}

func TestWalktrapRefusesBadOptions(t *testing.T) {
	for _, bad := range []struct {
		algorithms.WalktrapOptions
		name string
	}{
		{algorithms.WalktrapOptions{Steps: -1}, "steps"},
		{algorithms.WalktrapOptions{Steps: 1 << 30}, "steps"},
		{algorithms.WalktrapOptions{Approximate: true, Dimensions: -8}, "dimensions"},
		{algorithms.WalktrapOptions{Approximate: true, Trials: -1}, "trials"},
		{algorithms.WalktrapOptions{Simulated: true, Walks: -1}, "walks"},
		{algorithms.WalktrapOptions{Simulated: true, Approximate: true}, "not both"},
	} {
		_, err := algorithms.Walktrap(t.Context(), graphtest.Parse(t, graphtest.Bridge), bad.WalktrapOptions)
		if !strings.Contains(fmt.Sprint(err), bad.name) {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
}
