package algorithms_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

type hierarchical func(context.Context, *graph.Graph, algorithms.HierarchyOptions) (algorithms.Result, error)

var hierarchicalMethods = map[string]hierarchical{
	"walktrap": func(ctx context.Context, g *graph.Graph, o algorithms.HierarchyOptions) (algorithms.Result, error) {
		return algorithms.Walktrap(ctx, g, algorithms.WalktrapOptions{HierarchyOptions: o})
	},
	"approximate walktrap": func(ctx context.Context, g *graph.Graph, o algorithms.HierarchyOptions) (algorithms.Result, error) {
		return algorithms.Walktrap(ctx, g, algorithms.WalktrapOptions{HierarchyOptions: o, Approximate: true})
	},
	"simulated walktrap": func(ctx context.Context, g *graph.Graph, o algorithms.HierarchyOptions) (algorithms.Result, error) {
		return algorithms.Walktrap(ctx, g, algorithms.WalktrapOptions{HierarchyOptions: o, Simulated: true})
	},
	"girvanNewman": func(ctx context.Context, g *graph.Graph, o algorithms.HierarchyOptions) (algorithms.Result, error) {
		return algorithms.GirvanNewman(ctx, g, algorithms.GirvanNewmanOptions{HierarchyOptions: o})
	},
	"fastGreedy": algorithms.FastGreedy,
	"ravasz":     algorithms.Ravasz,
}

func eachHierarchical(t *testing.T, test func(*testing.T, hierarchical)) {
	t.Helper()
	for name, method := range hierarchicalMethods {
		t.Run(name, func(t *testing.T) { test(t, method) })
	}
}

func (method hierarchical) on(t *testing.T, g *graph.Graph, o algorithms.HierarchyOptions) algorithms.Result {
	t.Helper()
	result, err := method(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// sameMerges reports whether two lists join the same clusters in the same order.
func sameMerges(a, b []cluster.Merge) bool {
	return slices.EqualFunc(a, b, func(x, y cluster.Merge) bool { return x == y || x == cluster.Merge{A: y.B, B: y.A} })
}

func adjacencyOf(g *graph.Graph) [][]float64 {
	rows := make([][]float64, g.N())
	for v := range rows {
		rows[v] = make([]float64, g.N())
	}
	for _, e := range g.Pairs() {
		rows[e.Source][e.Target], rows[e.Target][e.Source] = e.Weight, e.Weight
	}
	return rows
}

// checkBestFirst replays merges on a dense matrix, adding up the rows and the masses of merged clusters. Each merge
// must have the best score of all the pairs with a positive entry, whichever way ties go, and no such pair may be left.
func checkBestFirst(t *testing.T, matrix [][]float64, masses []float64, merges []cluster.Merge, score func(entry, a, b float64) float64) {
	t.Helper()
	best := func() float64 {
		best := math.Inf(-1)
		for i, row := range matrix {
			for j, entry := range row[:i] {
				if entry > 0 {
					best = max(best, score(entry, masses[i], masses[j]))
				}
			}
		}
		return best
	}
	rowOf := cluster.Identity(len(matrix))
	for i, merge := range merges {
		a, b := rowOf[merge.A], rowOf[merge.B]
		if got, want := score(matrix[a][b], masses[a], masses[b]), best(); matrix[a][b] == 0 || got < want-1e-9 {
			t.Fatalf("of %d nodes, merge %d scores %v, but the best scores %v", len(matrix), i, got, want)
		}
		for j := range matrix {
			matrix[a][j] += matrix[b][j]
			matrix[j][a], matrix[b][j], matrix[j][b] = matrix[a][j], 0, 0
		}
		masses[a], matrix[a][b], matrix[b][a], rowOf = masses[a]+masses[b], 0, 0, append(rowOf, a)
	}
	if !math.IsInf(best(), -1) {
		t.Fatalf("of %d nodes, %d merges leave a pair", len(matrix), len(merges))
	}
}

// checkKarate holds a method to the cut of the karate club that igraph gives.
func (method hierarchical) checkKarate(t *testing.T, communities int, modularity float64) {
	t.Helper()
	g := graphtest.Parse(t, graphtest.Karate)
	p := method.on(t, g, algorithms.HierarchyOptions{}).Partition
	if got := metric.Modularity(g, p, 1, 0); p.Count() != communities || math.Abs(got-modularity) > 1e-6 {
		t.Errorf("got %d communities of modularity %v, want %d of %v", p.Count(), got, communities, modularity)
	}
}

func TestHierarchiesOfKnownCases(t *testing.T) {
	const triangles = "0-1 1-2 0-2 3-4 4-5 3-5"
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		for text, want := range map[string]string{
			"":                            "",
			"2":                           "0|1|2",
			"0-0":                         "0",
			graphtest.Bridge:              "012|345",
			graphtest.Bridge + " 0-0":     "012|345",
			graphtest.Bridge + " 7":       "012|345|6|7",
			graphtest.Bridge + " 5-6:0":   "012|345|6",
			triangles + " 6-7":            "012|345|67",
			"0>1 1>2 2>0 3>4 4>5 5>3 2>3": "012|345",
			"0-1 0-2 0-3 1-2 1-3 2-3":     "0123",

			graphtest.Weighted(graphtest.Bridge, 0):      "0|1|2|3|4|5",
			graphtest.Weighted(graphtest.Bridge, 1e-200): "012|345",
			graphtest.Weighted(graphtest.Bridge, 1e-9):   "012|345",
			graphtest.Weighted(graphtest.Bridge, 1e200):  "012|345",
		} {
			result := method.on(t, graphtest.Parse(t, text), algorithms.HierarchyOptions{})
			if got := graphtest.Format(result.Partition.Cover()); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	})
}

func TestHierarchiesOfExtremeWeights(t *testing.T) {
	g := graphtest.Parse(t, "0-1:1e300 1-2:1e300 0-2:1e300 2-3:1e-300 3-4:1e-10 4-5:1 5-6:1e300 6-7:1e300 5-7:1e300")
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		p := method.on(t, g, algorithms.HierarchyOptions{}).Partition
		if got := metric.Modularity(g, p, 1, 0); !(math.Abs(got-0.5) < 1e-9) {
			t.Errorf("got %v, of modularity %v", p, got)
		}
	})
}

func TestHierarchiesCutAtTheBestModularityOrACount(t *testing.T) {
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		for seed := range uint64(10) {
			g := graphtest.Random(t, seed, 40, 30+10*int(seed), seed%2 == 0)
			result := method.on(t, g, algorithms.HierarchyOptions{})
			best, fewest := metric.Modularity(g, result.Partition, 1, 0), g.N()-len(result.Dendrogram.Merges)
			for count := fewest; count <= g.N(); count++ {
				p, err := result.Dendrogram.Cut(count)
				if err != nil || p.Count() != count || metric.Modularity(g, p, 1, 0) > best+1e-9 {
					t.Fatalf("seed %d: the cut into %d is %v (%v), against a best of %v", seed, count, p, err, best)
				}
			}
			if p := method.on(t, g, algorithms.HierarchyOptions{Communities: fewest}).Partition; p.Count() != fewest || metric.Disconnected(g, p) != 0 {
				t.Errorf("seed %d: %v is not the %d components", seed, p, fewest)
			}
		}
	})
}

func TestHierarchiesRefuseImpossibleCounts(t *testing.T) {
	g := graphtest.Parse(t, "0-1 1-2 0-2 3-4 4-5 3-5 6-7 5-6:0")
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		for count, want := range map[int]string{2: "3 unconnected parts", 9: "only 8 nodes", -1: "-1 communities"} {
			if _, err := method(t.Context(), g, algorithms.HierarchyOptions{Communities: count}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%d communities: got %v, want %q", count, err, want)
			}
		}
	})
}

func TestHierarchiesIgnoreTheThreadCount(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 6, 30, 2, 1)
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		one := method.on(t, g, algorithms.HierarchyOptions{Common: algorithms.Common{Concurrency: 1}})
		if all := method.on(t, g, algorithms.HierarchyOptions{}); !reflect.DeepEqual(one, all) {
			t.Error("the results differ")
		}
	})
}

func TestHierarchiesReportProgressAndStop(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 20, 500, 4, 1)
	eachHierarchical(t, func(t *testing.T, method hierarchical) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		o := algorithms.HierarchyOptions{Force: true}
		o.Progress = func(string, int64, int64) { cancel() }
		if _, err := method(ctx, g, o); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestSlowMethodsRefuseAHopelessGraphAndNameAnother(t *testing.T) {
	const n = 400_000
	spokes := make([]graph.Edge, n)
	for v := range spokes {
		spokes[v] = graph.Edge{Target: uint32(v), Weight: 1 + float64(v)/n}
	}
	star, ctx := graphtest.Build(t, n, spokes, false), t.Context()
	refusal := func(_ any, err error) error { return err }
	for method, err := range map[string]error{
		"girvanNewman":       refusal(algorithms.GirvanNewman(ctx, star, algorithms.GirvanNewmanOptions{})),
		"ravasz":             refusal(algorithms.Ravasz(ctx, star, algorithms.HierarchyOptions{})),
		"simulated walktrap": refusal(algorithms.Walktrap(ctx, star, algorithms.WalktrapOptions{Simulated: true})),
		"linkClustering":     refusal(algorithms.LinkClustering(ctx, star, algorithms.LinkClusteringOptions{})),
		"edgeBetweenness":    refusal(algorithms.EdgeBetweenness(ctx, graphtest.Random(t, 1, n, n, false), algorithms.BetweennessOptions{})),
	} {
		if refused, ok := errors.AsType[*algorithms.TooLargeError](err); !ok || refused.Method != method || refused.Instead == "" {
			t.Errorf("%s: got %v", method, err)
		}
	}
}
