package update_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/internal/incremental"
)

// sprinkled returns a random graph in which a third of the edges weigh nothing. Its first few nodes are hubs, as
// stars and cliques are what a limit on sizes has to cut without structure to follow.
func sprinkled(t *testing.T, random *rand.Rand, n int) *graph.Graph {
	var edges []graph.Edge
	for range n + random.IntN(3*n) {
		source := random.Uint32N([]uint32{3, uint32(n)}[random.IntN(2)])
		edges = append(edges, graph.Edge{Source: source, Target: random.Uint32N(uint32(n)), Weight: float64(random.IntN(3))})
	}
	return graphtest.Build(t, n, edges, false)
}

func shakeWithZeros(f *updatetest.Driver, random *rand.Rand, n uint32) {
	f.Shake(random, n, 1)
	u, v := random.Uint32N(n), random.Uint32N(n)
	if random.IntN(2) == 0 {
		f.AddEdge(u, v, 0)
	}
}

// heldByNothing reports whether some community needs an edge of weight 0, or more, to be connected.
func heldByNothing(t *testing.T, g *graph.Graph, p cluster.Partition) bool {
	var weighty []graph.Edge
	for _, edge := range g.Pairs() {
		if edge.Weight > 0 {
			weighty = append(weighty, edge)
		}
	}
	return metric.Disconnected(graphtest.Build(t, g.N(), weighty, false), p) > 0
}

func TestAnEdgeOfWeightZeroHoldsNoCommunityTogether(t *testing.T) {
	const n = 60
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		o := algorithms.LouvainOptions{MaxCommunitySize: random.IntN(8)}
		if seed%3 == 0 {
			o.Objective, o.Resolution = algorithms.CPM, 0.05
		}
		updater := []update.Updater{update.Louvain(o), update.Leiden(o)}[seed%2]
		switch seed % 10 {
		case 8:
			updater, o.MaxCommunitySize = update.Infomap(algorithms.InfomapOptions{}), 0
		case 9:
			updater, o.MaxCommunitySize = update.LabelPropagation(algorithms.LabelPropagationOptions{}), 0
		}
		expect := func(what string, g *graph.Graph, levels ...cluster.Partition) {
			t.Helper()
			tooLarge := func(members []uint32) bool { return o.MaxCommunitySize > 0 && len(members) > o.MaxCommunitySize }
			loose := func(p cluster.Partition) bool { return heldByNothing(t, g, p) }
			if slices.ContainsFunc(levels, loose) || slices.ContainsFunc(levels[0].Cover(), tooLarge) {
				t.Fatalf("seed %d, %s: a community of %v is disconnected or too large", seed, what, levels[0].Cover())
			}
		}
		f := updatetest.New(t, sprinkled(t, random, n), updater)
		for step := range 25 {
			g, p := f.Partition()
			expect(fmt.Sprint("step ", step), g, p)
			if warm, can := updater.(update.WarmStarter); can && step%8 == 0 {
				other := sprinkled(t, random, g.N())
				result, err := warm.WarmStart(t.Context(), other, update.Previous{Labels: p, Parents: func() []cluster.Partition { return nil }, Changes: step})
				if err != nil {
					t.Fatal(err)
				}
				expect("a restart", other, append([]cluster.Partition{result.Partition}, result.Levels...)...)
			}
			shakeWithZeros(f, random, n)
			f.Update()
		}
	}
}

// startsUnweighted makes communities that only edges of weight 0 hold together, as release 0.1.0 could store.
type startsUnweighted struct{ update.Updater }

func (u startsUnweighted) FullRun(ctx context.Context, g *graph.Graph, nodes []uint32, store incremental.Store) (algorithms.Result, error) {
	unweighted := *g
	unweighted.Weights = nil
	return u.Updater.FullRun(ctx, &unweighted, nodes, store)
}

func TestUpdatesNeverDisconnectACommunityThatEdgesOfWeightZeroHeld(t *testing.T) {
	const n = 60
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		updater := update.Leiden(algorithms.LouvainOptions{MaxCommunitySize: 3 + random.IntN(8)})
		f := updatetest.New(t, sprinkled(t, random, n), startsUnweighted{updater})
		for step := range 15 {
			shakeWithZeros(f, random, n)
			f.Update()
			if g, p := f.Partition(); metric.Disconnected(g, p) > 0 {
				t.Fatalf("seed %d, step %d: a community of %v is disconnected", seed, step, p.Cover())
			}
		}
	}
}
