package algorithms_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/generate"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

func detected(t *testing.T, g *graph.Graph) algorithms.Result {
	t.Helper()
	result, err := algorithms.Detect(t.Context(), g, algorithms.Common{})
	if err != nil {
		t.Fatal(err)
	}
	if broken := metric.Disconnected(g, result.Partition); broken > 0 {
		t.Errorf("%d communities are not connected", broken)
	}
	return result
}

func amiWith(t *testing.T, p cluster.Partition, truth cluster.Cover) float64 {
	t.Helper()
	c, err := metric.Compare(t.Context(), p.Cover(), truth, len(p), 0)
	if err != nil {
		t.Fatal(err)
	}
	return c.AMI
}

func lfrOf(t *testing.T, nodes, smallest, largest int, mixing float64) (*graph.Graph, cluster.Cover) {
	t.Helper()
	p, err := generate.LFR(t.Context(), generate.LFROptions{
		Common: generate.Common{Seed: 5}, Nodes: nodes, AverageDegree: 20, MaxDegree: 50, DegreeExponent: 2, Mixing: mixing,
		Sizes: generate.Sizes{MinCommunity: smallest, MaxCommunity: largest, CommunityExponent: 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	g, err := p.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g, p.Truth
}

func reweighted(t *testing.T, g *graph.Graph, weight func(e graph.Edge) float64) *graph.Graph {
	t.Helper()
	edges := g.Pairs()
	for i, e := range edges {
		edges[i].Weight = weight(e)
	}
	return graphtest.Build(t, g.N(), edges, false)
}

func cliqueEdges(first, size uint32) (edges []graph.Edge) {
	for u := range size {
		for v := range u {
			edges = append(edges, graph.Edge{Source: first + u, Target: first + v, Weight: 1})
		}
	}
	return edges
}

func TestDetectFindsPlantedCommunitiesOfAnySizeDespiteNoisyWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, sizes := range [][2]int{{10, 50}, {20, 100}} {
		g, truth := lfrOf(t, 5000, sizes[0], sizes[1], 0.7)
		for _, g := range []*graph.Graph{g, reweighted(t, g, func(graph.Edge) float64 { return math.Exp(2 * random.NormFloat64()) })} {
			result := detected(t, g)
			if ami := amiWith(t, result.Partition, truth); ami < 0.98 || result.Details["verdict"] != "strong" || result.Notice != "" {
				t.Errorf("sizes %v: AMI %.3f, %v", sizes, ami, result.Details)
			}
			if mixing := result.Details["mixing"].(float64); math.Abs(mixing-0.7) > 0.02 || result.Details["weightEvidence"] != 0.0 {
				t.Errorf("sizes %v: %v", sizes, result.Details)
			}
		}
	}
}

func TestDetectReportsAResolutionAtWhichLeidenAgrees(t *testing.T) {
	g, truth := lfrOf(t, 5000, 10, 50, 0.4)
	resolution := detected(t, g).Details["resolution"].(float64)
	result, err := algorithms.Leiden(t.Context(), g, algorithms.LouvainOptions{Resolution: resolution})
	if err != nil || amiWith(t, result.Partition, truth) < 0.99 {
		t.Errorf("a resolution of %v gives %d communities, not %d: %v", resolution, result.Partition.Count(), len(truth), err)
	}
}

func TestDetectFindsEveryCliqueInARing(t *testing.T) {
	for _, cliques := range []uint32{10, 1000} {
		for _, size := range []uint32{3, 4, 5, 10} {
			var edges []graph.Edge
			for c := range cliques {
				edges = append(append(edges, cliqueEdges(c*size, size)...), graph.Edge{Source: c * size, Target: (c+1)%cliques*size + 1, Weight: 1})
			}
			for v, community := range detected(t, graphtest.Build(t, int(cliques*size), edges, false)).Partition {
				if community != uint32(v)/size {
					t.Fatalf("%d cliques of %d: node %d is in %d", cliques, size, v, community)
				}
			}
		}
	}
}

func TestDetectFindsCliquesThatAreHiddenInARandomGraph(t *testing.T) {
	const noise, cliques, size = 3000, 3, 8
	edges := graphtest.RandomEdges(1, noise, 8*noise, false)
	for c := range uint32(cliques) {
		edges = append(edges, cliqueEdges(noise+c*size, size)...)
	}
	for v := range uint32(cliques * size) {
		edges = append(edges, graph.Edge{Source: noise + v, Target: v, Weight: 1})
	}
	for v, community := range detected(t, graphtest.Build(t, noise+cliques*size, edges, false)).Partition {
		if want := uint32(max(v-noise+size, 0) / size); community != want {
			t.Fatalf("node %d is in %d, not %d", v, community, want)
		}
	}
}

// withHubs links each pair independently, with a chance that goes by two log-normal figures of its nodes.
func withHubs(t *testing.T, random *rand.Rand, n int, density float64) *graph.Graph {
	activity := make([]float64, n)
	for v := range activity {
		activity[v] = math.Exp(random.NormFloat64())
	}
	return graphtest.Where(t, n, func(u, v uint32) bool { return random.ExpFloat64() < density*activity[u]*activity[v] })
}

func TestDetectFindsNothingInRandomGraphsAndTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	tree := make([]graph.Edge, 2000)
	for v := range uint32(len(tree)) {
		tree[v] = graph.Edge{Source: v + 1, Target: random.Uint32N(v + 1), Weight: 1}
	}
	var small []graph.Edge
	for v := range uint32(2 * 6000) {
		small = append(small, graph.Edge{Source: v / 2, Target: v/24*12 + random.Uint32N(12), Weight: 1})
	}
	for name, g := range map[string]*graph.Graph{
		"many small components": graphtest.Build(t, 6000, small, false),

		"empty": graphtest.Parse(t, ""), "no edges": graphtest.Parse(t, "0-0 9"), "forest": graphtest.Random(t, 1, 2000, 800, false),
		"tree": graphtest.Build(t, 2001, tree, false), "nearly a tree": graphtest.Build(t, 2001, append(graphtest.RandomEdges(1, 2000, 9, false), tree...), false),
		"sparse": graphtest.Random(t, 2, 3000, 2500, false), "random": graphtest.Random(t, 3, 2000, 10000, false),
		"parallel edges": graphtest.Random(t, 4, 100, 10000, false), "complete": graphtest.Build(t, 40, cliqueEdges(0, 40), false),
		"hubs": withHubs(t, random, 1000, 0.003), "dense with hubs": withHubs(t, random, 300, 0.2), "nearly complete": withHubs(t, random, 200, 3),
	} {
		components, err := algorithms.Components(t.Context(), g, algorithms.Common{})
		if err != nil {
			t.Fatal(err)
		}
		for weights, weight := range map[string]func(graph.Edge) float64{
			"own":          func(e graph.Edge) float64 { return e.Weight },
			"heavy-tailed": func(graph.Edge) float64 { return 1e6 * math.Exp(3*random.NormFloat64()) },
			"by node":      func(e graph.Edge) float64 { return float64((1 + e.Source%10) * (1 + e.Target%10)) },
			"by degree":    func(e graph.Edge) float64 { return float64(g.Degree(e.Source) * g.Degree(e.Target)) },
		} {
			result := detected(t, reweighted(t, g, weight))
			if !slices.Equal(result.Partition, components.Partition) || result.Details["verdict"] != "none" || result.Notice == "" {
				t.Errorf("%s, %s weights: %d communities, %v", name, weights, result.Partition.Count(), result.Details)
			}
		}
	}
}

func TestDetectReadsCommunitiesFromWeightsAloneInAnyUnit(t *testing.T) {
	const n, size = 120, 15
	random := rand.New(rand.NewPCG(3, 3))
	for name, weight := range map[string]func(inside float64) float64{
		"faint":  func(inside float64) float64 { return 100 + inside + random.Float64() },
		"counts": func(inside float64) float64 { return 1 + math.Floor(random.ExpFloat64()*(1+20*inside)) },
	} {
		g := reweighted(t, graphtest.Build(t, n, cliqueEdges(0, n), false), func(e graph.Edge) float64 {
			if e.Source/size == e.Target/size {
				return weight(1)
			}
			return weight(0)
		})
		result := detected(t, g)
		for v, community := range result.Partition {
			if community != uint32(v/size) {
				t.Fatalf("%s: node %d is in %d", name, v, community)
			}
		}
		for _, unit := range []float64{1e-200, 0.1, 7, 1e200} {
			if other := detected(t, reweighted(t, g, func(e graph.Edge) float64 { return e.Weight * unit })); !reflect.DeepEqual(other, result) {
				t.Errorf("%s times %v gives %v, not %v", name, unit, other.Details, result.Details)
			}
		}
	}
}

func TestDetectJudgesEachComponentByItself(t *testing.T) {
	const copies, size = 50, 34
	karate := graphtest.Parse(t, graphtest.Karate)
	alone := detected(t, karate)
	if alone.Partition.Count() != 2 || alone.Partition[0] == alone.Partition[33] || alone.Details["verdict"] != "weak" || alone.Notice == "" {
		t.Fatalf("karate gives %v, %v", alone.Partition, alone.Details)
	}
	// Among the copies are isolated nodes, loops and edges that weigh nothing.
	var edges []graph.Edge
	for c := range uint32(copies) {
		first := c * (size + 1)
		for _, e := range karate.Pairs() {
			edges = append(edges, graph.Edge{Source: first + e.Source, Target: first + e.Target, Weight: 1})
		}
		edges = append(edges, graph.Edge{Source: first + c%size, Target: first + c%size, Weight: 99}, graph.Edge{Source: first, Target: 5})
	}
	result := detected(t, graphtest.Build(t, copies*(size+1), edges, true))
	for c := range copies {
		if own := result.Partition.Among(cluster.Identity(copies * (size + 1))[c*(size+1):][:size]); !slices.Equal(own, alone.Partition) {
			t.Errorf("copy %d gives %v", c, own)
		}
	}
	if result.Partition.Count() != 3*copies || result.Details["components"] != 2*copies || result.Details["dividedComponents"] != copies {
		t.Errorf("%d communities, %v", result.Partition.Count(), result.Details)
	}
}

func TestDetectGivesOneAnswerOnAnyThreads(t *testing.T) {
	g, _ := lfrOf(t, 8000, 10, 200, 0.6)
	edges := g.Pairs()
	for i, e := range graphtest.RandomEdges(1, 4000, 8000, true) {
		edges = append(edges, graph.Edge{Source: 8000 + e.Source, Target: 8000 + e.Source/20*20 + e.Target%20, Weight: e.Weight})
		edges[i].Weight = e.Weight
	}
	g = graphtest.Build(t, 12000, edges, false)
	want := detected(t, g)
	for _, threads := range []int{1, 9} {
		if got, err := algorithms.Detect(t.Context(), g, algorithms.Common{Concurrency: threads}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d threads give %v, not %v: %v", threads, got.Details, want.Details, err)
		}
	}
}

func TestDetectOnRealGraphs(t *testing.T) {
	for name, least := range map[string]float64{"dolphins": 0.8, "football": 0.88, "polbooks": 0.5, "polblogs": 0.65, "email-Eu-core": 0.6} {
		if ami := amiWith(t, detected(t, graphtest.Shared(t, name)).Partition, graphtest.SharedTruth(t, name)); ami < least {
			t.Errorf("%s: AMI %.3f", name, ami)
		}
	}
}
