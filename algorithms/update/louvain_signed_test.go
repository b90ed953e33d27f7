package update_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
)

func TestSignedUpdatesKeepUpWithFreshRuns(t *testing.T) {
	const n, window = 240, 1200
	for _, o := range []algorithms.LouvainOptions{{Objective: algorithms.Modularity, Resolution: 1}, {Objective: algorithms.CPM, Resolution: 0.02}} {
		// Old edges expire while three factions give way to eight.
		edges, _ := graphtest.Factions(1, 3, n/3, 3, 3, 0.05)
		later, _ := graphtest.Factions(2, 8, n/8, 4, 3, 0.05)
		edges = append(edges, later...)
		f := updatetest.New(t, graphtest.Signed(t, n, nil), update.Leiden(o))
		for i, e := range edges {
			f.AddEdge(e.Source, e.Target, e.Weight)
			if i >= window {
				f.RemoveEdge(edges[i-window].Source, edges[i-window].Target)
			}
			if i%20 == 19 {
				f.Update() // which checks the stored modularity
			}
			if i%500 != 499 {
				continue
			}
			g, updated := f.Partition()
			fresh, err := algorithms.Leiden(t.Context(), g, o)
			if err != nil {
				t.Fatal(err)
			}
			if short := o.Objective.Quality(g, fresh.Partition, o.Resolution, 1) - o.Objective.Quality(g, updated, o.Resolution, 1); short > 0.015 {
				t.Errorf("%s: after %d edges it is %.4f short", o.Objective, i+1, short)
			}
		}
		if f.FullRuns > 0 {
			t.Errorf("%s: %d full runs", o.Objective, f.FullRuns)
		}
	}
}

func TestSignedSumsSurviveAnyChanges(t *testing.T) {
	const n = 30
	for seed := range uint64(20) {
		o, random := algorithms.LouvainOptions{}, rand.New(rand.NewPCG(seed, 0))
		if seed%2 == 0 {
			o = algorithms.LouvainOptions{Objective: algorithms.CPM, Resolution: 0.1}
		}
		f := updatetest.New(t, graphtest.Signed(t, n, nil), update.Louvain(o))
		for range 60 {
			f.Shake(random, n, 3)
			if u, v := random.Uint32N(n), random.Uint32N(n); u != v {
				f.AddEdge(u, v, -float64(1+random.IntN(3)))
			}
			f.Update()
			if err := f.Clustering.Check(t.Context(), nil); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if g, p := f.Partition(); o.Objective == algorithms.CPM && metric.Disconnected(g, p) > 0 {
				t.Fatalf("seed %d: a community is not connected", seed)
			}
		}
	}
}

func TestANewNodeJoinsTheEnemiesOfItsEnemies(t *testing.T) {
	edges, truth := graphtest.Factions(1, 2, 100, 0, 6, 0)
	f := updatetest.New(t, graphtest.Signed(t, len(truth), edges), update.Leiden(algorithms.LouvainOptions{}))
	f.AddEdge(200, 1, -1)
	f.AddEdge(201, 202, -1) // a feud of their own
	if moved := f.Update().Moved; moved != 3 || f.Labels[200][0] != f.Labels[0][0] || f.Clustering.Communities != 4 {
		t.Errorf("%d nodes moved, and node 0 is in %v", moved, f.Labels[0])
	}
	f.RemoveEdge(200, 1)
	if f.Update(); f.Labels[200][0] == f.Labels[0][0] {
		t.Error("a node with no edges stayed in its faction")
	}
}
