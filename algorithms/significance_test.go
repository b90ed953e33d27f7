package algorithms_test

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/generate"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

var calibrate = flag.Bool("calibrate", false, "test significance on 100 larger random graphs of each kind")

// dice makes the edges of random graphs.
type dice struct{ *rand.Rand }

func link(u, v int) graph.Edge { return graph.Edge{Source: uint32(u), Target: uint32(v), Weight: 1} }

// pairs links each pair of nodes with its own chance.
func (d dice) pairs(n int, chance func(u, v int) float64) (edges []graph.Edge) {
	for u := range n {
		for v := range u {
			if d.Float64() < chance(u, v) {
				edges = append(edges, link(u, v))
			}
		}
	}
	return edges
}

func (d dice) uniform(n int, degree float64) []graph.Edge {
	return d.pairs(n, func(_, _ int) float64 { return degree / float64(n-1) })
}

// tree is uniform among all trees: the first visits of a random walk (Aldous and Broder).
func (d dice) tree(n int) (edges []graph.Edge) {
	seen, at := map[int]bool{0: true}, 0
	for len(seen) < n {
		next := d.IntN(n)
		if !seen[next] {
			edges = append(edges, link(at, next))
		}
		seen[next], at = true, next
	}
	return edges
}

// grown links each new node to some earlier ones, which are drawn by degree if preferential.
func (d dice) grown(n, links int, preferential bool) (edges []graph.Edge) {
	drawn := []int{0}
	for v := 1; v < n; v++ {
		var targets []int
		for len(targets) < min(links, v) {
			if u := drawn[d.IntN(len(drawn))]; !slices.Contains(targets, u) {
				targets = append(targets, u)
			}
		}
		drawn = append(drawn, v)
		for _, u := range targets {
			edges = append(edges, link(v, u))
			if preferential {
				drawn = append(drawn, u)
			}
		}
	}
	return edges
}

func (d dice) weigh(edges []graph.Edge, weight func(graph.Edge) float64) []graph.Edge {
	for i, e := range edges {
		edges[i].Weight = weight(e)
	}
	return edges
}

func (d dice) turn(edges []graph.Edge) []graph.Edge {
	for i, e := range edges {
		if d.IntN(2) == 0 {
			edges[i].Source, edges[i].Target = e.Target, e.Source
		}
	}
	return edges
}

// activity falls off with a node's number, as a power law.
func activity(v int) float64 { return math.Pow(float64(v+1), -0.7) }

func sideBySide(count, size int, part func() []graph.Edge) (edges []graph.Edge) {
	for i := range count {
		for _, e := range part() {
			edges = append(edges, link(int(e.Source)+i*size, int(e.Target)+i*size))
		}
	}
	return edges
}

func giant(n int, edges []graph.Edge) []graph.Edge {
	sets := cluster.NewUnionFind(n)
	for _, e := range edges {
		sets.Union(e.Source, e.Target)
	}
	largest := slices.MaxFunc(sets.Partition().Cover(), func(a, b []uint32) int { return len(a) - len(b) })
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return sets.Find(e.Source) != sets.Find(largest[0]) })
}

var randomKinds = []struct {
	name     string
	directed bool
	edges    func(d dice, n int) []graph.Edge
}{
	{"tree", false, dice.tree},
	{"grown tree", false, func(d dice, n int) []graph.Edge { return d.grown(n, 1, false) }},
	{"preferential tree", false, func(d dice, n int) []graph.Edge { return d.grown(n, 1, true) }},
	{"forest", false, func(d dice, n int) []graph.Edge {
		return sideBySide(4, n/4, func() []graph.Edge { return d.tree(n / 4) })
	}},
	{"giant of degree 1.5", false, func(d dice, n int) []graph.Edge { return giant(n, d.uniform(n, 1.5)) }},
	{"degree 1", false, func(d dice, n int) []graph.Edge { return d.uniform(n, 1) }},
	{"degree 3", false, func(d dice, n int) []graph.Edge { return d.uniform(n, 3) }},
	{"many components", false, func(d dice, n int) []graph.Edge {
		return sideBySide(4, n/4, func() []graph.Edge { return d.uniform(n/4, 4) })
	}},
	{"dense", false, func(d dice, n int) []graph.Edge { return d.uniform(n/5, 0.5*float64(n/5)) }},
	{"nearly complete", false, func(d dice, n int) []graph.Edge { return d.uniform(n/5, 0.9*float64(n/5)) }},
	{"heavy tail", false, func(d dice, n int) []graph.Edge {
		return d.pairs(n, func(u, v int) float64 { return 15 * activity(u) * activity(v) })
	}},
	{"preferential", false, func(d dice, n int) []graph.Edge { return d.grown(n, 3, true) }},
	{"random weights", false, func(d dice, n int) []graph.Edge {
		return d.weigh(d.uniform(n, 5), func(graph.Edge) float64 { return math.Exp(2 * d.NormFloat64()) })
	}},
	{"weighted tree", false, func(d dice, n int) []graph.Edge {
		return d.weigh(d.tree(n), func(graph.Edge) float64 { return d.ExpFloat64() })
	}},
	{"weighted and complete", false, func(d dice, n int) []graph.Edge {
		return d.weigh(d.uniform(n/5, float64(n)), func(graph.Edge) float64 { return d.Float64() })
	}},
	{"repeats and loops", false, func(d dice, n int) (edges []graph.Edge) {
		node := func() int { return int(float64(n) * math.Pow(d.Float64(), 4)) }
		for range 10 * n {
			edges = append(edges, link(node(), node()))
		}
		return edges
	}},
	{"bipartite", false, func(d dice, n int) []graph.Edge {
		return d.pairs(n, func(u, v int) float64 {
			if u >= n/10 && v < n/10 {
				return 30 / float64(n)
			}
			return 0
		})
	}},
	{"directed", true, func(d dice, n int) []graph.Edge { return d.turn(append(d.uniform(n, 2), d.uniform(n, 2)...)) }},
	{"directed tree", true, func(d dice, n int) []graph.Edge { return d.turn(d.tree(n)) }},
	{"mutual", true, func(d dice, n int) []graph.Edge {
		edges := d.uniform(n, 4)
		for _, e := range edges {
			edges = append(edges, link(int(e.Target), int(e.Source)))
		}
		return edges
	}},
}

func plainLouvain(ctx context.Context, g *graph.Graph, c algorithms.Common) (algorithms.Result, error) {
	return algorithms.Louvain(ctx, g, algorithms.LouvainOptions{Common: c, Trials: 1, SkipLevels: true})
}

// verdictOn judges what Leiden finds against Louvain, so the real graph has had the better search.
func verdictOn(t *testing.T, g *graph.Graph) algorithms.Verdict {
	t.Helper()
	common := algorithms.Common{Concurrency: 1}
	found, err := algorithms.Leiden(t.Context(), g, algorithms.LouvainOptions{Common: common, Trials: 2})
	if err != nil {
		t.Fatal(err)
	}
	v, err := algorithms.Significance(t.Context(), g, found.Partition.Cover(), algorithms.SignificanceOptions{Common: common, Search: plainLouvain})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRandomGraphsAreNotSignificant(t *testing.T) {
	graphs, n, most := 10, 160, 3 // a fair test gives more than 3 of 10 once in a thousand times
	if *calibrate {
		graphs, n, most = 100, 500, 10
	}
	for k, kind := range randomKinds {
		t.Run(kind.name, func(t *testing.T) {
			significant, meanZ := 0, 0.0
			for seed := range graphs {
				edges := kind.edges(dice{rand.New(rand.NewPCG(uint64(seed), uint64(k)))}, n)
				v := verdictOn(t, graphtest.Build(t, n, edges, kind.directed))
				if v.P <= 0.05 {
					significant++
				}
				if !math.IsNaN(v.Z) && !math.IsInf(v.Z, 0) {
					meanZ += v.Z / float64(graphs)
				}
			}
			t.Logf("%d of %d are significant, and the mean z is %.2f", significant, graphs, meanZ)
			if significant > most || math.Abs(meanZ) > 1.5 {
				t.Fail()
			}
		})
	}
}

func expectSignificant(t *testing.T, name string, g *graph.Graph) {
	t.Helper()
	v := verdictOn(t, g)
	t.Logf("%s: %+v", name, v)
	if v.P > 0.05 || !(v.Z > 3) {
		t.Errorf("%s is not significant", name)
	}
}

func TestPlantedStructureIsSignificant(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 0))}
	blocks := func(inside, outside float64) func(u, v int) float64 {
		return func(u, v int) float64 {
			if u%2 == v%2 {
				return inside
			}
			return outside
		}
	}
	for name, edges := range map[string][]graph.Edge{
		"two cliques and a bridge": append(d.pairs(12, blocks(1, 0)), link(0, 1)),
		"dense blocks":             d.pairs(100, blocks(1, 0.7)),
		"weights alone": d.weigh(d.uniform(60, 60), func(e graph.Edge) float64 {
			return d.Float64() + blocks(0.3, 0)(int(e.Source), int(e.Target))
		}),
	} {
		expectSignificant(t, name, graphtest.Build(t, 100, edges, false))
	}
	expectSignificant(t, "directed", graphtest.Build(t, 100, d.turn(d.pairs(100, blocks(0.2, 0.03))), true))
	lfr, err := generate.LFR(t.Context(), generate.LFROptions{
		Nodes: 500, AverageDegree: 15, MaxDegree: 40, DegreeExponent: 2, Mixing: 0.5,
		Sizes: generate.Sizes{MinCommunity: 20, MaxCommunity: 60, CommunityExponent: 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	g, err := lfr.Graph()
	if err != nil {
		t.Fatal(err)
	}
	expectSignificant(t, "LFR", g)
}

func TestRealStructureIsSignificant(t *testing.T) {
	for _, name := range []string{"karate", "football", "dolphins", "lesmis", "netscience", "power"} {
		expectSignificant(t, name, graphtest.Shared(t, name))
	}
}

func TestRepeatedMessagesAreSignificantWithAndWithoutTheRepeats(t *testing.T) {
	messages := graphtest.SharedRows(t, "CollegeMsg.stream")
	expectSignificant(t, "with repeats", messages)
	expectSignificant(t, "without", messages.Filtered(func(_, _ uint32) bool { return true }))
}

// Scattering the heavy pairs of hubs would raise the random scores, and so hide real structure.
func TestHubsWithManyRepeatsScoreLikeTheirRewirings(t *testing.T) {
	const n = 1500
	d := dice{rand.New(rand.NewPCG(1, 0))}
	node := func() int { return int(math.Pow(1+d.Float64()*(math.Pow(n, 0.2)-1), 5)) - 1 } // by the power -0.8
	edges := make([]graph.Edge, 15*n)
	for i := range edges {
		edges[i] = link(node(), node())
	}
	if v := verdictOn(t, graphtest.Build(t, n, edges, false)); math.Abs(v.Z) > 3.5 {
		t.Errorf("got %+v", v)
	}
}
