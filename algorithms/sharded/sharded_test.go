package sharded

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/internal/varint"
)

func requireConnected(t *testing.T, g *graph.Graph, p cluster.Partition) {
	t.Helper()
	pieces, err := engine.Split(t.Context(), g.Positive(), p, 1)
	if err != nil || pieces.Count() != p.Count() {
		t.Fatalf("%d communities are in %d pieces: %v", p.Count(), pieces.Count(), err)
	}
}

// shareOfOneMachine divides the quality of a partition by that of the same method in memory.
func shareOfOneMachine(t *testing.T, g *graph.Graph, p cluster.Partition, o Options) float64 {
	t.Helper()
	method := algorithms.Louvain
	if o.Leiden {
		method = algorithms.Leiden
	}
	want, err := method(t.Context(), g, algorithms.LouvainOptions{Objective: o.Objective, Resolution: o.Resolution})
	if err != nil {
		t.Fatal(err)
	}
	resolution := want.Details["resolution"].(float64)
	return o.Objective.Quality(g, p, resolution, 1) / o.Objective.Quality(g, want.Partition, resolution, 1)
}

func TestAnswerIgnoresShardsAndOrder(t *testing.T) {
	const n = 300
	for seed := range uint64(8) {
		edges := graphtest.RandomEdges(seed, n, 300+100*int(seed), seed%2 == 0)
		for i := range edges {
			switch i % 10 {
			case 0:
				edges[i].Source = uint32(i % 3) // hubs, linked to each other too
			case 1:
				edges[i].Weight = 0
			}
		}
		o := Options{Leiden: seed%4 != 0, Seed: seed, FinishEdges: []int64{0, 60, 5000}[seed%3], HubDegree: 8, Shards: 1}
		if seed >= 5 {
			o.Objective = algorithms.CPM
		}
		want := clusterEdges(t, n, edges, o)
		requireConnected(t, graphtest.Build(t, n, edges, false), want.partition)
		random := rand.New(rand.NewPCG(seed, 0))
		for _, o.Shards = range []int{2, 7} {
			random.Shuffle(len(edges), func(i, j int) {
				edges[i], edges[j] = edges[j], graph.Edge{Source: edges[i].Target, Target: edges[i].Source, Weight: edges[i].Weight}
			})
			if got := clusterEdges(t, n, edges, o); !maps.Equal(got.labels, want.labels) {
				t.Errorf("seed %d: %d shards give other labels than one", seed, o.Shards)
			}
		}
	}
}

func TestSmallGraphs(t *testing.T) {
	const triangles = "0-1 1-2 2-0 3-4 4-5 5-3 2-3"
	for _, c := range []struct {
		edges, want string
		options     Options
	}{
		{triangles, "012|345", Options{}},
		{graphtest.Weighted(triangles, 1e300), "012|345", Options{}},
		{graphtest.Weighted(triangles, 5e-324), "012|345", Options{}},
		{triangles, "012345", Options{Resolution: 0.01}},
		{triangles, "012345", Options{Resolution: 1e-300}},
		{triangles, "0|1|2|3|4|5", Options{Resolution: math.MaxFloat64}},
		{triangles, "012|345", Options{Objective: algorithms.CPM}},
		{triangles, "012|345", Options{Objective: algorithms.CPM, Resolution: 0.4}},
		{graphtest.Weighted(triangles, 64), "012|345", Options{Objective: algorithms.CPM, Resolution: 25}},
		{"0-1 1-2 2-0", "012", Options{Objective: algorithms.CPM, Resolution: 0.9}},
		{"0-1 1-0 0-1 1-2 2-3 3-2 2-3 3-0", "01|23", Options{}},
		{"0-1:0.1 1-2:0.7 2-3:0.1 3-0:0.7", "03|12", Options{}},
		{"0-1:1e200 2-3:1e-200", "01|23", Options{}},
		{"0-1 0-0:10 1-1:10", "0|1", Options{}},
		{"0-0 1-1", "0|1", Options{}},
		{"0-1:0 1-2:0", "0|1|2", Options{}},
		{"0-1:0 1-2", "0|12", Options{Objective: algorithms.CPM}},
	} {
		g := graphtest.Parse(t, c.edges)
		edges := g.Pairs()
		for v, weight := range g.Loops {
			edges = append(edges, graph.Edge{Source: uint32(v), Target: uint32(v), Weight: weight})
		}
		for _, finishEdges := range []int64{0, 100} {
			o := c.options
			o.Leiden, o.Shards, o.FinishEdges = true, 3, finishEdges
			a := clusterEdges(t, g.N(), edges, o)
			if got := graphtest.Format(a.partition.Cover()); got != c.want || len(a.labels) != g.N() {
				t.Errorf("%s with %+v: got %s for %d nodes, want %s", c.edges, o, got, len(a.labels), c.want)
			}
		}
	}
	if a := clusterEdges(t, 0, nil, Options{}); len(a.labels) != 0 {
		t.Errorf("no edges gave the labels %v", a.labels)
	}
}

func TestFindsPlantedGroups(t *testing.T) {
	g, groups := graphtest.Planted(t, 1, 20, 100, 6, 2)
	a := clusterEdges(t, g.N(), g.Pairs(), Options{Leiden: true, Shards: 3, FinishEdges: 200})
	if got, want := algorithms.Modularity.Quality(g, a.partition, 1, 1), algorithms.Modularity.Quality(g, groups, 1, 1); got < want-1e-9 {
		t.Errorf("modularity is %v, and that of the planted groups is %v", got, want)
	}
}

// With no machine to finish, the last levels have a few heavy nodes, whose moves can undo each other.
func TestHeavyNodesSettle(t *testing.T) {
	for seed := range uint64(4) {
		g, groups := graphtest.Planted(t, seed, 40, 40, 8, 4)
		a := clusterEdges(t, g.N(), g.Pairs(), Options{Seed: seed, Shards: 2})
		if got, want := algorithms.Modularity.Quality(g, a.partition, 1, 1), algorithms.Modularity.Quality(g, groups, 1, 1); got < 0.995*want {
			t.Errorf("seed %d: modularity is %v, and that of the planted groups is %v", seed, got, want)
		}
	}
}

// A star, a pair that is repeated and many small components could each end up on one shard.
func TestNoShardGetsMuchMoreThanItsShare(t *testing.T) {
	const count, shards = 40_000, 16
	for name, c := range map[string]struct {
		edge        func(i uint32) (u, v uint32)
		communities int
	}{
		"star":     {func(i uint32) (u, v uint32) { return 0, i + 1 }, 1},
		"repeated": {func(uint32) (u, v uint32) { return 0, 1 }, 1},
		"pairs":    {func(i uint32) (u, v uint32) { return 2 * i, 2*i + 1 }, count},
	} {
		edges := make([]graph.Edge, count)
		for i := range edges {
			edges[i].Source, edges[i].Target = c.edge(uint32(i))
			edges[i].Weight = 1
		}
		a := clusterEdges(t, int(edges[count-1].Target)+1, edges, Options{Shards: shards, FinishEdges: 100, HubDegree: 1000})
		if a.partition.Count() != c.communities {
			t.Errorf("%s: %d communities, want %d", name, a.partition.Count(), c.communities)
		}
		if a.worstExcess > count/10 {
			t.Errorf("%s: a shard read %d bytes more than twice the mean", name, a.worstExcess)
		}
	}
}

func TestRealGraphs(t *testing.T) {
	for _, name := range []string{"ca-GrQc", "email-Eu-core", "polblogs", "pgp", "facebook_combined", "wiki-Vote", "email-Enron", "com-amazon-sub", "Cornell5"} {
		t.Run(name, func(t *testing.T) {
			g := graphtest.Shared(t, name)
			for _, leiden := range []bool{false, true} {
				o := Options{Leiden: leiden, Shards: 2, FinishEdges: int64(len(g.Pairs()) / 200)}
				a := clusterEdges(t, g.N(), g.Pairs(), o)
				requireConnected(t, g, a.partition)
				if share := shareOfOneMachine(t, g, a.partition, o); share < 0.99 || a.deepest < 2 {
					t.Errorf("%+v: %.2f%% of one machine's modularity, after %d contractions", o, 100*share, a.deepest)
				}
			}
		})
	}
}

func TestColumnsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for width := range 65 {
		values := make([]uint64, random.IntN(3*runLength))
		for i := range values {
			values[i] = 7 + random.Uint64()>>(64-width)
		}
		r := varint.NewReader(appendColumn(nil, values))
		if got := readColumn[uint64](r); !slices.Equal(got, values) || r.Err() != nil {
			t.Fatalf("width %d: got %v and %v, want %v", width, got, r.Err(), values)
		}
	}
}

// After a loss, Spark runs some tasks again, on rows that may come in another order. Their messages then meet those of
// the first time, so they must be the same to the byte.
func TestTasksRepeatThemselvesWhateverTheOrderOfTheRows(t *testing.T) {
	const n = 600
	random := rand.New(rand.NewPCG(1, 1))
	edges := make([]graph.Edge, 6000)
	for i := range edges {
		source := random.Uint32N(n)
		edges[i] = graph.Edge{Source: source, Target: (source + random.Uint32N(30)) % n, Weight: float64(1 + random.IntN(3))}
	}
	o := Options{Leiden: true, Resolution: 1, Shards: 3, FinishEdges: 100}
	first := clusterEdges(t, n, edges, o)
	random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	if again := clusterEdges(t, n, edges, o); first.deepest == 0 || !slices.Equal(first.sent, again.sent) {
		t.Errorf("the messages differ, or none of %d contractions was made", first.deepest)
	}
}
