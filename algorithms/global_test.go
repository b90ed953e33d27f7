package algorithms_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// scored runs a method, and returns its result and the modularity.
func scored[O any](
	t *testing.T, method func(context.Context, *graph.Graph, O) (algorithms.Result, error), g *graph.Graph, o O,
) (algorithms.Result, float64) {
	t.Helper()
	result, err := method(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result, metric.Modularity(g, result.Partition, 1, 1)
}

// highestModularity tries every partition that extends the given labels.
func highestModularity(g *graph.Graph, labels cluster.Partition) float64 {
	if len(labels) == g.N() {
		return metric.Modularity(g, labels, 1, 1)
	}
	best := -1.0
	for c := range uint32(labels.Count() + 1) {
		best = max(best, highestModularity(g, append(labels, c)))
	}
	return best
}

func TestLeadingEigenvectorOnKarate(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Karate)
	for most, want := range map[int]string{0: "4 0.393409", 1: "1 0.000000", 2: "2 0.371466", 9: "4 0.393409"} {
		result, q := scored(t, algorithms.LeadingEigenvector, g, algorithms.LeadingEigenvectorOptions{Communities: most})
		if got := fmt.Sprintf("%d %.6f", result.Partition.Count(), q); got != want {
			t.Errorf("at most %d: got %s, want %s", most, got, want)
		}
	}
}

func TestRehomingStraysOnlyRaisesModularity(t *testing.T) {
	for seed := range uint64(20) {
		g := graphtest.Random(t, seed, 200, 300, seed%2 == 0)
		_, plain := scored(t, algorithms.LeadingEigenvector, g, algorithms.LeadingEigenvectorOptions{Communities: g.N()})
		result, q := scored(t, algorithms.LeadingEigenvector, g, algorithms.LeadingEigenvectorOptions{})
		if apart := metric.Disconnected(g, result.Partition); q < plain-1e-12 || apart > 0 {
			t.Errorf("seed %d: %v became %v, with %d disconnected", seed, plain, q, apart)
		}
	}
}

func TestLeadingEigenvectorOnRealGraphs(t *testing.T) {
	// The figures are igraph's, but for email-Enron, where it does not converge.
	for name, least := range map[string]float64{"football": 0.492605, "facebook_combined": 0.799133, "email-Enron": 0.45} {
		if _, q := scored(t, algorithms.LeadingEigenvector, graphtest.Shared(t, name), algorithms.LeadingEigenvectorOptions{}); q < least {
			t.Errorf("%s: got %v, want %v", name, q, least)
		}
	}
}

func TestSpectralFindsPlantedGroups(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 9, 80, 5, 1)
	if result, _ := scored(t, algorithms.Spectral, g, algorithms.SpectralOptions{Communities: 9}); !slices.Equal(result.Partition, truth) {
		t.Errorf("got %v", result.Partition)
	}
}

func TestSpectralCuts(t *testing.T) {
	for _, c := range []struct {
		graph string
		k     int
		want  string
		cut   float64
	}{
		{graphtest.Bridge, 2, "012|345", 2.0 / 7},
		{graphtest.Bridge + " 0-0 6", 3, "012|345|6", 1.0/9 + 1.0/7},
		{graphtest.Bridge, 6, "0|1|2|3|4|5", 6},
		{"0-1 2-3 3-4 5", 2, "015|234", 0},
		{graphtest.Karate, 2, "", 10.0 / 39},
	} {
		result, _ := scored(t, algorithms.Spectral, graphtest.Parse(t, c.graph), algorithms.SpectralOptions{Communities: c.k})
		got, cut := graphtest.Format(result.Partition.Cover()), result.Details["normalizedCut"].(float64)
		if c.want != "" && got != c.want || math.Abs(cut-c.cut) > 1e-12 {
			t.Errorf("%s: got %s with a cut of %v", c.graph, got, cut)
		}
	}
}

func TestSpectralReturnsTheCountAskedFor(t *testing.T) {
	var star, complete, ring string // their eigenvalues repeat
	for v := range 40 {
		star, ring = star+fmt.Sprintf(" 40-%d", v), ring+fmt.Sprintf(" %d-%d", v, (v+1)%40)
		for u := range v {
			complete += fmt.Sprintf(" %d-%d", u, v)
		}
	}
	for _, text := range []string{star, complete, ring, ring + " 0-20:1e12 41-42:1e-9"} {
		for _, k := range []int{1, 2, 3, 7, 15, 40} {
			result, _ := scored(t, algorithms.Spectral, graphtest.Parse(t, text), algorithms.SpectralOptions{Communities: k})
			if cut := result.Details["normalizedCut"].(float64); result.Partition.Count() != k || !(cut <= float64(k)) {
				t.Errorf("%.20s: got %d communities for %d, with a cut of %v", text, result.Partition.Count(), k, cut)
			}
		}
	}
}

func TestSpinglassComesNearTheOptimumOfKarate(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Karate)
	for seed := range uint64(5) {
		if _, q := scored(t, algorithms.Spinglass, g, algorithms.SpinglassOptions{Common: algorithms.Common{Seed: seed}}); q < 0.4188 {
			t.Errorf("seed %d: got %v", seed, q)
		}
	}
}

func TestSpinglassMergesTheDomainsOfASparseGraph(t *testing.T) {
	var ring string // the best is 16 arcs of 16 nodes, at 0.875
	for v := range 256 {
		ring += fmt.Sprintf(" %d-%d", v, (v+1)%256)
	}
	if _, q := scored(t, algorithms.Spinglass, graphtest.Parse(t, ring), algorithms.SpinglassOptions{Sweeps: 1}); q < 0.85 {
		t.Errorf("got %v", q)
	}
}

func TestEachConnectedPartHasItsOwnSpins(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Bridge+" 6-7:2 7-8:0.1 8-9:2")
	for o, want := range map[[2]int]string{{2, 1}: "012|345|67|89", {1, 1}: "012345|6789", {9, 100}: "0|1|2|3|4|5|6|7|8|9"} {
		result, _ := scored(t, algorithms.Spinglass, g, algorithms.SpinglassOptions{Spins: o[0], Resolution: float64(o[1])})
		if got := graphtest.Format(result.Partition.Cover()); got != want {
			t.Errorf("%v: got %s, want %s", o, got, want)
		}
	}
}

func TestOptimalAgreesWithExhaustiveSearch(t *testing.T) {
	for seed := range uint64(60) {
		g := graphtest.Build(t, 8, graphtest.RandomEdges(seed, 8, 4+int(seed%17), seed%2 == 0), seed%3 == 0)
		result, q := scored(t, algorithms.Optimal, g, algorithms.OptimalOptions{})
		if want := highestModularity(g, nil); math.Abs(q-want) > 1e-11 || result.Details["optimal"] != true {
			t.Errorf("seed %d: got %v and %v, want %v", seed, q, result.Details, want)
		}
	}
}

func TestOptimalProvesTheKnownOptima(t *testing.T) {
	prove := func(g *graph.Graph, want float64) {
		t.Helper()
		if result, q := scored(t, algorithms.Optimal, g, algorithms.OptimalOptions{}); math.Abs(q-want) > 5e-7 || result.Details["optimal"] != true {
			t.Errorf("got %v and %v, want %v", q, result.Details, want)
		}
	}
	prove(graphtest.Parse(t, graphtest.Karate), 0.419790)
	for name, want := range map[string]float64{"dolphins": 0.528519, "lesmis": 0.566688, "polbooks": 0.527237, "football": 0.604570} {
		prove(graphtest.Shared(t, name), want)
	}
	unweighted := graphtest.Shared(t, "lesmis")
	unweighted.Weights = nil
	prove(unweighted, 0.560008)
}

func TestOptimalGivesTheGapWhenTimeRunsOut(t *testing.T) {
	g := graphtest.Random(t, 1, 600, 2400, false)
	result, q := scored(t, algorithms.Optimal, g, algorithms.OptimalOptions{TimeLimit: 50 * time.Millisecond})
	gap, bound := result.Details["gap"].(float64), result.Details["bound"].(float64)
	if result.Details["optimal"] != false || q < 0.3 || gap <= 0 || bound > 1 || math.Abs(q+gap-bound) > 1e-12 {
		t.Errorf("got %v and %v", q, result.Details)
	}
}

func TestOptimalWithoutRoomForAProofRunsOnlyIfForced(t *testing.T) {
	g, o := graphtest.Parse(t, graphtest.Karate), algorithms.OptimalOptions{Common: algorithms.Common{Memory: 1000}}
	if _, err := algorithms.Optimal(t.Context(), g, o); !errors.As(err, new(*algorithms.TooLargeError)) {
		t.Errorf("got %v", err)
	}
	o.Force = true
	result, q := scored(t, algorithms.Optimal, g, o)
	if result.Details["optimal"] != false || q < 0.4 || math.Abs(result.Details["bound"].(float64)-1) > 1e-12 {
		t.Errorf("got %v and %v", q, result.Details)
	}
}

func TestGlobalMethodsRefuseHopelessRuns(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 3, 1000, 3, 1)
	_, optimal := algorithms.Optimal(t.Context(), g, algorithms.OptimalOptions{})
	_, spinglass := algorithms.Spinglass(t.Context(), g, algorithms.SpinglassOptions{Sweeps: 1e5})
	_, spectral := algorithms.Spectral(t.Context(), g, algorithms.SpectralOptions{Communities: 2000})
	for _, err := range []error{optimal, spinglass, spectral} {
		if _, refused := errors.AsType[*algorithms.TooLargeError](err); !refused {
			t.Errorf("got %v", err)
		}
	}
}
