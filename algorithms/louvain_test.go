package algorithms_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/internal/diag"
)

type louvainFunc func(*graph.Graph, algorithms.LouvainOptions) algorithms.Result

// louvainAndLeiden runs a test on both methods, and checks the levels of every result.
func louvainAndLeiden(t *testing.T, test func(*testing.T, louvainFunc)) {
	t.Helper()
	for name, method := range map[string]func(context.Context, *graph.Graph, algorithms.LouvainOptions) (algorithms.Result, error){
		"louvain": algorithms.Louvain, "leiden": algorithms.Leiden,
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(g *graph.Graph, o algorithms.LouvainOptions) algorithms.Result {
				t.Helper()
				result, err := method(t.Context(), g, o)
				if err != nil {
					t.Fatal(err)
				}
				checkNestedAndConnected(t, g, result.Levels)
				return result
			})
		})
	}
}

func checkNestedAndConnected(t *testing.T, g *graph.Graph, levels []cluster.Partition) {
	t.Helper()
	for i, level := range levels {
		if len(level) != g.N() || !slices.Equal(level, cluster.Renumber(slices.Clone(level))) {
			t.Fatalf("level %d is not numbered in order", i)
		}
		if count := metric.Disconnected(g, level); count > 0 {
			t.Fatalf("level %d has %d disconnected communities", i, count)
		}
		if i == 0 {
			continue
		}
		for _, members := range levels[i-1].Cover() {
			if slices.ContainsFunc(members, func(v uint32) bool { return level[v] != level[members[0]] }) {
				t.Fatalf("level %d cuts a community of the level below", i)
			}
		}
	}
}

func TestLouvainSmallCases(t *testing.T) {
	const b, triangles = graphtest.Bridge, "0-1 1-2 0-2 3-4 4-5 3-5"
	cases := []struct {
		text, want string // any partition will do if want is "?"
		q          float64
	}{
		{b, "012|345", 5.0 / 14},
		{"0-1 1-2 2-3 3-4 4-0", "?", 2.0 / 25},
		{graphtest.Weighted("0-1 1-2 2-3 3-4 4-5 5-0", 0.1), "?", 1.0 / 6},
		{"0>1 1>2 2>0 3>4 4>5 5>3 2>3", "012|345", 18.0 / 49},
		{"0 1 2", "0|1|2", math.NaN()},
		{"", "", math.NaN()},
		{graphtest.Weighted(b, 0), "0|1|2|3|4|5", math.NaN()},
		{b + " 5-6:0", "012|345|6", 5.0 / 14},
		{graphtest.Weighted(b, 5e-324), "012|345", 5.0 / 14},
		{graphtest.Weighted(b, 1e-200), "012|345", 5.0 / 14},
		{graphtest.Weighted(b, 1e-9), "012|345", 5.0 / 14},
		{graphtest.Weighted(b, 1e200), "012|345", 5.0 / 14},
		{graphtest.Weighted(b, 1e308), "012|345", 5.0 / 14},
		{b + " 0-0", "012|345", 47.0 / 128},
		{b + strings.Repeat(" 2-3", 9), "01|23|45", 5.0 / 32},
		{triangles + " 2-3:4 3-2:1", "01|23|45", 20.0 / 121},
		{b + " 6 7", "012|345|6|7", 5.0 / 14},
		{"0-1 0-2 0-3 1-2 1-3 2-3", "0123", 0},
	}
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		for _, c := range cases {
			g := graphtest.Parse(t, c.text)
			for seed := range uint64(20) {
				p := run(g, algorithms.LouvainOptions{Common: algorithms.Common{Seed: seed}}).Partition
				got, q := graphtest.Format(p.Cover()), metric.Modularity(g, p, 1, 0)
				if (got != c.want && c.want != "?") || math.Abs(q-c.q) > 1e-12 || math.IsNaN(q) != math.IsNaN(c.q) {
					t.Fatalf("%s, seed %d: got %s with Q = %v, want %s with %v", c.text, seed, got, q, c.want, c.q)
				}
			}
		}
	})
}

func TestLouvainOnManyNodesWithFewEdges(t *testing.T) {
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		for text, want := range map[string]int{"69999": 70000, "0-69999": 69999} {
			if got := run(graphtest.Parse(t, text), algorithms.LouvainOptions{}).Partition.Count(); got != want {
				t.Errorf("%s: got %d communities", text, got)
			}
		}
	})
}

func TestLouvainLeavesNoCrumbs(t *testing.T) {
	g := graphtest.Shared(t, "com-dblp") // connected, so a lone node always gains by joining a neighbour
	result, err := algorithms.Louvain(t.Context(), g, algorithms.LouvainOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(result.Partition.Cover(), func(members []uint32) bool { return len(members) == 1 }) {
		t.Error("a node is alone")
	}
}

func TestLouvainSplitsAWarmStart(t *testing.T) {
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		for _, text := range []string{graphtest.Bridge, "0-1 1-2 0-2 3-4 4-5 3-5"} {
			p := run(graphtest.Parse(t, text), algorithms.LouvainOptions{Start: make([]uint32, 6)}).Partition
			if got := graphtest.Format(p.Cover()); got != "012|345" {
				t.Errorf("%s: got %s", text, got)
			}
		}
		g, truth := graphtest.Planted(t, 1, 20, 200, 8, 2)
		pairs := slices.Clone(truth)
		for v := range pairs {
			pairs[v] /= 2
		}
		for name, start := range map[string][]uint32{"nothing": nil, "one": make([]uint32, g.N()), "pairs": pairs, "the truth": truth} {
			if p := run(g, algorithms.LouvainOptions{Start: start}).Partition; !slices.Equal(p, truth) {
				t.Errorf("from %s: %d communities that are not the planted ones", name, p.Count())
			}
		}
	})
}

// everyPartition calls visit with each partition of n nodes.
func everyPartition(p cluster.Partition, n int, visit func(cluster.Partition)) {
	if len(p) == n {
		visit(p)
		return
	}
	for c := range uint32(p.Count() + 1) {
		everyPartition(append(p, c), n, visit)
	}
}

func TestLouvainTrialsReachTheBruteForceOptimum(t *testing.T) {
	const n = 7
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		misses := 0
		for seed := range uint64(48) {
			edges, directed := graphtest.RandomEdges(seed, n, 12, seed&1 != 0), seed&2 != 0
			o := algorithms.LouvainOptions{Resolution: 0.4 + 0.3*float64(seed/8), Trials: 20}
			if seed&4 != 0 {
				o.Objective = algorithms.CPM
			}
			score := func(p cluster.Partition) float64 { // straight from the edge list
				var out, in, size [n]float64
				var total, sum float64
				for _, e := range edges {
					total, out[p[e.Source]], in[p[e.Target]] = total+e.Weight, out[p[e.Source]]+e.Weight, in[p[e.Target]]+e.Weight
					if p[e.Source] == p[e.Target] {
						sum += e.Weight
					}
				}
				for _, c := range p {
					size[c]++
				}
				for c := range n {
					switch {
					case o.Objective == algorithms.CPM:
						sum -= o.Resolution * size[c] * size[c] / 2
					case directed:
						sum -= o.Resolution * out[c] * in[c] / total
					default:
						sum -= o.Resolution * (out[c] + in[c]) * (out[c] + in[c]) / (4 * total)
					}
				}
				return sum / total
			}
			best := math.Inf(-1)
			everyPartition(nil, n, func(p cluster.Partition) { best = max(best, score(p)) })
			result := run(graphtest.Build(t, n, edges, directed), o)
			got := score(result.Partition)
			if got < best-1e-9 {
				misses++
			}
			if quality, ok := result.Details["quality"].(float64); ok && math.Abs(quality-got) > 1e-9 {
				t.Errorf("seed %d: reported %v, want %v", seed, quality, got)
			}
		}
		if misses > 2 { // it is a heuristic
			t.Errorf("missed the optimum on %d graphs", misses)
		}
	})
}

func TestLouvainIgnoresTheThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	planted, _ := graphtest.Planted(t, 1, 400, 100, 5, 2) // large enough for the short cuts
	directed := graphtest.Build(t, 8000, graphtest.RandomEdges(2, 8000, 35000, true), true)
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		for _, g := range []*graph.Graph{planted, directed} {
			want := run(g, algorithms.LouvainOptions{Common: algorithms.Common{Concurrency: 1}})
			if len(want.Levels) < 2 {
				t.Errorf("got only %d levels", len(want.Levels))
			}
			if got := run(g, algorithms.LouvainOptions{Common: algorithms.Common{Concurrency: 5}}); !reflect.DeepEqual(got, want) {
				t.Error("five threads give another result than one")
			}
			got := run(g, algorithms.LouvainOptions{Common: algorithms.Common{Concurrency: 2}, SkipLevels: true})
			if !slices.Equal(got.Partition, want.Partition) {
				t.Error("two threads and no levels give another partition")
			}
		}
	})
}

func TestLouvainLimitsCommunitySizes(t *testing.T) {
	var clique, star strings.Builder
	for v := range 12 {
		fmt.Fprintf(&star, "%d-12 ", v)
		for u := range v {
			fmt.Fprintf(&clique, "%d-%d ", u, v)
		}
	}
	planted, _ := graphtest.Planted(t, 1, 8, 100, 4, 1)
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		for _, g := range []*graph.Graph{planted, graphtest.Parse(t, clique.String()), graphtest.Parse(t, star.String())} {
			whole := run(g, algorithms.LouvainOptions{}).Partition
			for _, limit := range []int{1, 5, 1000} {
				result := run(g, algorithms.LouvainOptions{MaxCommunitySize: limit})
				if !slices.Equal(result.Partition, result.Levels[0]) || !slices.Equal(whole, result.Levels[len(result.Levels)-1]) {
					t.Errorf("limit %d: the levels do not run from the partition to the unlimited one", limit)
				}
				if slices.ContainsFunc(result.Partition.Cover(), func(members []uint32) bool { return len(members) > limit }) {
					t.Errorf("a community has more than %d nodes", limit)
				}
				if limit == 5 && result.Partition.Count() > 3*g.N()/4 {
					t.Errorf("%d nodes fell apart into %d communities", g.N(), result.Partition.Count())
				}
			}
		}
	})
}

// The figures are the better mean of igraph's and NetworKit's, for Louvain and for Leiden.
func TestLouvainKeepsUpWithPeers(t *testing.T) {
	for name, peers := range map[string]map[string]float64{
		"email-Enron": {"louvain": 0.6111, "leiden": 0.6254},
		"wiki-Vote":   {"louvain": 0.4257, "leiden": 0.4249},
		"pgp":         {"louvain": 0.8823, "leiden": 0.8860},
	} {
		g := graphtest.Shared(t, name)
		louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
			const seeds = 5
			mean := 0.0
			for seed := range uint64(seeds) {
				mean += metric.Modularity(g, run(g, algorithms.LouvainOptions{Common: algorithms.Common{Seed: seed}}).Partition, 1, 0) / seeds
			}
			method, _, _ := strings.Cut(strings.Split(t.Name(), "/")[1], "#")
			if mean < peers[method]-0.003 {
				t.Errorf("%s: mean modularity %v, against the peers' %v", name, mean, peers[method])
			}
		})
	}
}

func TestLouvainStopsWhenCancelled(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 100, 100, 5, 2)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	o := algorithms.LouvainOptions{Common: algorithms.Common{Progress: func(string, int64, int64) { reports++; cancel() }}}
	if _, err := algorithms.Leiden(ctx, g, o); !errors.Is(err, context.Canceled) || reports != 1 {
		t.Errorf("got %v after %d reports", err, reports)
	}
}

func TestLouvainRefusesBadOptions(t *testing.T) {
	g := graphtest.Parse(t, "0-1")
	for _, o := range []algorithms.LouvainOptions{
		{Resolution: -1}, {Resolution: math.NaN()}, {Resolution: math.Inf(1)}, {Objective: "surprise"},
		{Trials: -1}, {MaxCommunitySize: -1}, {Start: []uint32{0}}, {Start: []uint32{0, 2}},
	} {
		if _, err := algorithms.Louvain(t.Context(), g, o); !errors.Is(err, diag.Argument) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

func TestCPMFindsKaratesGroupsWithoutAResolution(t *testing.T) {
	g, o := graphtest.Shared(t, "karate"), algorithms.LouvainOptions{Objective: algorithms.CPM}
	result, err := algorithms.Leiden(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	if q := metric.Modularity(g, result.Partition, 1, 1); q < 0.35 || result.Details["resolution"] != 2*78.0/(34*34) {
		t.Errorf("got %d communities of modularity %v, and %v", result.Partition.Count(), q, result.Details)
	}
	if _, err := update.Leiden(o).FullRun(t.Context(), g, nil, nil); err == nil {
		t.Error("an updater started without a resolution for its updates")
	}
}

func TestTrialsFindTheHalvesOfAPath(t *testing.T) {
	louvainAndLeiden(t, func(t *testing.T, run louvainFunc) {
		found := run(graphtest.Parse(t, "0-1 1-2 2-3 3-4 4-5"), algorithms.LouvainOptions{Trials: 50}).Partition
		if got := graphtest.Format(found.Cover()); got != "012|345" {
			t.Errorf("got %s", got)
		}
	})
}
