package algorithms_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

func TestALongSearchFindsTheProvenOptimumAndEndsEarly(t *testing.T) {
	for seed := range uint64(2) {
		g := graphtest.Random(t, seed, 24, 50, seed%2 == 0)
		proven, err := algorithms.Optimal(t.Context(), g, algorithms.OptimalOptions{})
		if err != nil {
			t.Fatal(err)
		}
		p := partitionBy(t, g, algorithms.LouvainOptions{TimeLimit: time.Hour}, true)
		if got, want := metric.Modularity(g, p, 1, 1), metric.Modularity(g, proven.Partition, 1, 1); math.Abs(got-want) > 1e-9 {
			t.Errorf("seed %d: it reached %v of %v", seed, got, want)
		}
	}
	for _, text := range []string{"", "3", "0-0", "0-1:0", graphtest.Weighted(graphtest.Bridge, 1e300)} {
		g := graphtest.Parse(t, text)
		long, plain := partitionBy(t, g, algorithms.LouvainOptions{TimeLimit: time.Hour}, true), partitionBy(t, g, algorithms.LouvainOptions{}, true)
		if !slices.Equal(long, plain) {
			t.Errorf("%q: got %v, want %v", text, long, plain)
		}
	}
}

func TestATimedSearchIsNeverWorseAndKeepsItsLevelsNested(t *testing.T) {
	const n = 400
	edges := graphtest.RandomEdges(1, n, 2*n, true)
	factions, _ := graphtest.Factions(1, 8, n/8, 2, 1, 0.3)
	for name, g := range map[string]*graph.Graph{
		"plain": graphtest.Build(t, n, edges, false), "directed": graphtest.Build(t, n, edges, true), "signed": graphtest.Signed(t, n, factions),
	} {
		for _, objective := range []algorithms.Objective{algorithms.Modularity, algorithms.CPM} {
			o := algorithms.LouvainOptions{Objective: objective, Resolution: objective.DefaultResolution(g)}
			plain := objective.Quality(g, partitionBy(t, g, o, true), o.Resolution, 1)
			for _, o.TimeLimit = range []time.Duration{1, 5 * time.Millisecond, 60 * time.Millisecond} {
				result, err := algorithms.Leiden(t.Context(), g, o)
				if err != nil {
					t.Fatal(err)
				}
				if got := objective.Quality(g, result.Partition, o.Resolution, 1); got < plain {
					t.Errorf("%s %s: %v after %v, but %v at once", name, objective, got, o.TimeLimit, plain)
				}
				for i, level := range result.Levels {
					if metric.Disconnected(g, level) > 0 && (name != "signed" || objective == algorithms.CPM) {
						t.Errorf("%s %s: level %d is not connected", name, objective, i)
					}
					above, first := result.Levels[min(i+1, len(result.Levels)-1)], level.FirstNodes()
					for v, c := range level {
						if above[v] != above[first[c]] {
							t.Fatalf("%s %s: level %d does not nest", name, objective, i)
						}
					}
				}
			}
		}
	}
}

func TestATimedSearchCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := algorithms.LouvainOptions{TimeLimit: time.Hour}
	o.Progress = func(stage string, done, _ int64) {
		if stage == "searching again" && done > 10 {
			cancel()
		}
	}
	if _, err := algorithms.Leiden(ctx, graphtest.Random(t, 1, 2000, 6000, false), o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
