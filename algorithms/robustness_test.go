package algorithms_test

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// plainSurvival gives the figures of one community in one rewired graph, from sets as bit masks.
func plainSurvival(t *testing.T, g, rewired *graph.Graph, members []uint32, found cluster.Cover) []float64 {
	var similarity, retained, dissolved, moved, edges float64
	for _, other := range found {
		both, either := bits.OnesCount(maskOf(members)&maskOf(other)), bits.OnesCount(maskOf(members)|maskOf(other))
		if figures := []float64{float64(both) / float64(either), float64(both) / float64(len(members))}; slices.Compare(figures, []float64{similarity, retained}) > 0 {
			similarity, retained = figures[0], figures[1]
		}
	}
	if similarity < 0.5 {
		dissolved = 1
	}
	for _, v := range members {
		if rewired.Degree(v) != g.Degree(v) {
			t.Fatalf("node %d has a new degree", v)
		}
		moved += float64(bits.OnesCount(maskOf(g.Neighbors(v)) &^ maskOf(rewired.Neighbors(v))))
		edges += float64(g.Degree(v))
	}
	return []float64{similarity, retained, dissolved, moved / max(edges, 1)}
}

func TestRobustnessMatchesAPlainCount(t *testing.T) {
	const rewirings = 4
	triangles := func(ctx context.Context, g *graph.Graph, c algorithms.Common) (algorithms.Result, error) {
		return algorithms.KClique(ctx, g, algorithms.KCliqueOptions{Common: c, K: 3})
	}
	for seed := range uint64(20) {
		g, _ := graphtest.Planted(t, seed, 5, 10, 2, int(seed%2))
		overlapping, _ := triangles(t.Context(), g, algorithms.Common{})
		given := overlapping.Cover
		want := make([]float64, 4*len(given))
		o := algorithms.RobustnessOptions{Common: algorithms.Common{Seed: seed}, Share: float64(seed) / 19, Rewirings: rewirings}
		o.Search = func(ctx context.Context, rewired *graph.Graph, c algorithms.Common) (algorithms.Result, error) {
			result, err := triangles(ctx, rewired, c)
			for c, members := range given {
				floats.AddScaled(want[4*c:][:4], 1.0/rewirings, plainSurvival(t, g, rewired, members, result.Cover))
			}
			return result, err
		}
		survivals, err := algorithms.Robustness(t.Context(), g, given, o)
		var got []float64
		for _, s := range survivals {
			got = append(got, s.Similarity, s.Retained, s.Dissolved, s.Rewired)
		}
		if err != nil || len(got) == 0 || !floats.EqualApprox(got, want, 1e-12) {
			t.Fatalf("seed %d: got %v and %v, want %v", seed, got, err, want)
		}
	}
}

func TestPlantedGroupsSurviveSomeRewiringButNotAll(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 6, 100, 6, 1)
	for share, survives := range map[float64]bool{0.1: true, 0.3: true, 1: false} {
		o := algorithms.RobustnessOptions{Search: plainLouvain, Share: share, Rewirings: 3}
		all, err := algorithms.Robustness(t.Context(), g, truth.Cover(), o)
		o.Concurrency = 1
		if one, _ := algorithms.Robustness(t.Context(), g, truth.Cover(), o); err != nil || !slices.Equal(one, all) {
			t.Fatalf("one thread differs, or %v", err)
		}
		for _, s := range all {
			if survives && s.Similarity < 0.9 || !survives && s.Dissolved < 1 || math.Abs(s.Rewired/share-1) > 0.2 {
				t.Errorf("at %v: got %+v", share, s)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	o := algorithms.RobustnessOptions{Search: plainLouvain, Share: 0.1}
	o.Progress = func(string, int64, int64) { cancel() }
	if _, err := algorithms.Robustness(ctx, g, truth.Cover(), o); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

func TestRobustnessKeepsEdgesOfWeightZero(t *testing.T) {
	g := graphtest.Parse(t, "0-1 1-2:0 2-3")
	search := func(_ context.Context, rewired *graph.Graph, _ algorithms.Common) (algorithms.Result, error) {
		if !slices.Equal(rewired.Pairs(), g.Pairs()) {
			t.Errorf("got %v", rewired.Pairs())
		}
		return algorithms.Result{}, nil
	}
	if _, err := algorithms.Robustness(t.Context(), g, cluster.Cover{{0, 1}}, algorithms.RobustnessOptions{Search: search, Share: 1}); err != nil {
		t.Error(err)
	}
}
