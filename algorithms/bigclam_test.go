package algorithms_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/update"
)

// bigclam runs the algorithm and checks the shape of its result.
func bigclam(t testing.TB, g *graph.Graph, o algorithms.BigCLAMOptions) algorithms.Result {
	t.Helper()
	result, err := algorithms.BigCLAM(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	expectSoundCover(t, result.Cover, o.Communities)
	for c, members := range result.Cover {
		unsound := func(strength float64) bool { return !(strength > 0) || math.IsInf(strength, 0) }
		if len(result.Strengths[c]) != len(members) || slices.ContainsFunc(result.Strengths[c], unsound) {
			t.Fatalf("the members %v have the strengths %v", members, result.Strengths[c])
		}
	}
	if likelihood, given := result.Details["logLikelihood"].(float64); given && !(likelihood <= 1e-6 && likelihood > -1e18) {
		t.Fatalf("the log-likelihood is %v", likelihood)
	}
	return result
}

func expectSoundCover(t testing.TB, cover cluster.Cover, most int) {
	t.Helper()
	cover = slices.SortedFunc(slices.Values(cover), slices.Compare)
	if most > 0 && len(cover) > most {
		t.Fatalf("asked for %d communities and got %d", most, len(cover))
	}
	for c, members := range cover {
		if len(members) < 3 || !slices.IsSorted(members) || c > 0 && slices.Equal(members, cover[c-1]) {
			t.Fatalf("the community %v is too small, unsorted or repeated", members)
		}
	}
}

// plantedOverlaps puts each node in one to most of the communities, and links the pairs in each with some chance.
func plantedOverlaps(t testing.TB, seed uint64, n, communities, most int, chance float64) (*graph.Graph, cluster.Cover) {
	random, truth := rand.New(rand.NewPCG(seed, 4)), make(cluster.Cover, communities)
	edges := graphtest.RandomEdges(seed, n, n/2, false)
	for v := range uint32(n) {
		for _, c := range random.Perm(communities)[:1+random.IntN(most)] {
			for _, u := range truth[c] {
				if random.Float64() < chance {
					edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 1})
				}
			}
			truth[c] = append(truth[c], v)
		}
	}
	return graphtest.Build(t, n, edges, false), truth
}

// averageF1 matches each community with its best counterpart, both ways.
func averageF1(n int, a, b cluster.Cover) float64 {
	oneWay := func(a, b cluster.Cover) (total float64) {
		homes := b.Memberships(n)
		for _, members := range a {
			shared, best := map[uint32]int{}, 0.0
			for _, v := range members {
				for _, c := range homes[v] {
					shared[c]++
					best = max(best, 2*float64(shared[c])/float64(len(members)+len(b[c])))
				}
			}
			total += best / float64(len(a))
		}
		return total
	}
	return (oneWay(a, b) + oneWay(b, a)) / 2
}

func TestBigCLAMCases(t *testing.T) {
	const cliques = "0-1 0-2 0-3 0-4 1-2 1-3 1-4 2-3 2-4 3-4 4-5 4-6 4-7 4-8 5-6 5-7 5-8 6-7 6-8 7-8 8-9"
	for _, c := range []struct {
		edges  string
		counts []int
		want   string
	}{
		{"", []int{0, 2}, ""},
		{"0 1 2 1-1", []int{0, 2}, ""},
		{"0-1", []int{0, 2}, ""},
		{"0-1 0-2 0-3 1-2 1-3 2-3", []int{0, 1, 5}, "0123"},
		{graphtest.Bridge + " 0-0 7", []int{0, 2, math.MaxInt}, "012|345"},
		{graphtest.Weighted(graphtest.Bridge, 1e200), []int{2}, "012|345"},
		{"0>1 1>2 2>0 3>4 4>5 5>3 2>3", []int{2}, "012|345"},
		{cliques, []int{0, 2, 10}, "01234|456789"},
	} {
		for _, count := range c.counts {
			for seed := range uint64(10) {
				o := algorithms.BigCLAMOptions{Communities: count, Common: algorithms.Common{Seed: seed}}
				cover := bigclam(t, graphtest.Parse(t, c.edges), o).Cover
				slices.SortFunc(cover, slices.Compare)
				if graphtest.Format(cover) != c.want {
					t.Errorf("%q into %d, seed %d: got %v, want %s", c.edges, count, seed, cover, c.want)
				}
			}
		}
	}
	if _, err := algorithms.BigCLAM(t.Context(), graphtest.Parse(t, cliques), algorithms.BigCLAMOptions{Communities: -1}); err == nil {
		t.Error("a negative count was accepted")
	}
}

func TestBigCLAMIsSoundOnAnyGraph(t *testing.T) {
	for seed := range uint64(300) {
		n := 2 + int(seed%40)
		bigclam(t, graphtest.Random(t, seed, n, 1+int(seed*7)%(4*n), true), algorithms.BigCLAMOptions{Communities: int(seed % 7)})
	}
	bigclam(t, graphtest.Where(t, 300, func(_, v uint32) bool { return v == 0 }), algorithms.BigCLAMOptions{})
	bigclam(t, graphtest.Where(t, 60, func(u, v uint32) bool { return (u+v)%2 == 1 }), algorithms.BigCLAMOptions{})
}

func TestBigCLAMRecoversPlantedOverlaps(t *testing.T) {
	for _, c := range []struct {
		n, communities int
		chance         float64
	}{{400, 20, 0.3}, {1000, 60, 0.25}, {500, 80, 0.7}} {
		g, truth := plantedOverlaps(t, 1, c.n, c.communities, 6, c.chance)
		if f1 := averageF1(c.n, bigclam(t, g, algorithms.BigCLAMOptions{Communities: c.communities}).Cover, truth); f1 < 0.9 {
			t.Errorf("%+v: F1 is %.3f", c, f1)
		}
	}
}

func TestBigCLAMIsNotCrowdedOutBySmallComponents(t *testing.T) {
	const n, count = 300, 10
	core, truth := plantedOverlaps(t, 7, n, count, 2, 0.4)
	g := graphtest.Where(t, 3*n, func(u, v uint32) bool {
		return u < n && slices.Contains(core.Neighbors(u), v) || v >= n && u/3 == v/3
	})
	for seed := range uint64(10) {
		options := algorithms.BigCLAMOptions{Common: algorithms.Common{Seed: seed}, Communities: count}
		if f1 := averageF1(3*n, bigclam(t, g, options).Cover, truth); f1 < 0.9 {
			t.Errorf("with the seed %d, F1 is %.3f", seed, f1)
		}
	}
}

func TestBigCLAMChoosesTheCountAlikeOnAnyThreads(t *testing.T) {
	for _, planted := range []int{5, 30} {
		g, _ := plantedOverlaps(t, 2, 25*planted, planted, 2, 0.4)
		alone := bigclam(t, g, algorithms.BigCLAMOptions{Common: algorithms.Common{Concurrency: 1}})
		if found := len(alone.Cover); found < planted*9/10 || found > planted*12/10 {
			t.Errorf("found %d communities of %d", found, planted)
		}
		if !reflect.DeepEqual(alone, bigclam(t, g, algorithms.BigCLAMOptions{})) {
			t.Error("the result depends on the threads")
		}
	}
}

func TestBigCLAMSamplesAndUpdatesALargeGraph(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 1100, 40, 6, 1)
	f := updatetest.NewCover(t, g, update.BigCLAM(algorithms.BigCLAMOptions{}))
	found := make(cluster.Cover, 2*truth.Count())
	for v := range uint32(g.N()) {
		for _, id := range f.Labels[v] {
			found[id] = append(found[id], v)
		}
	}
	found = slices.DeleteFunc(found, func(members []uint32) bool { return members == nil })
	if f1 := averageF1(g.N(), found, truth.Cover()); f1 < 0.95 {
		t.Errorf("F1 is %.3f, with %d communities", f1, len(found))
	}
	f.AddEdge(1, 2, 1)
	if moved := f.Update().Moved; moved > 0 || f.FullRuns > 0 {
		t.Errorf("a stray edge made %d reruns and %d moves", f.FullRuns, moved)
	}
}

func TestBigCLAMStopsAtAnyStage(t *testing.T) {
	g, _ := plantedOverlaps(t, 3, 100, 5, 2, 0.4)
	for stop := 1; ; stop++ {
		ctx, cancel := context.WithCancel(t.Context())
		reports := 0
		_, err := algorithms.BigCLAM(ctx, g, algorithms.BigCLAMOptions{Common: algorithms.Common{Progress: func(string, int64, int64) {
			reports++
			if reports == stop {
				cancel()
			}
		}}})
		cancel()
		if reports < stop && stop > 1 {
			return
		}
		if !errors.Is(err, context.Canceled) || reports > stop+1 {
			t.Fatalf("cancelled at report %d: got %v after %d", stop, err, reports)
		}
	}
}

// The floors are the scores of SNAP's BigCLAM.
func TestBigCLAMOnRealGraphs(t *testing.T) {
	for name, floor := range map[string]float64{"email-Eu-core": 0.34, "com-amazon-sub": 0.72} {
		g, truth := graphtest.Shared(t, name), graphtest.SharedTruth(t, name)
		if f1 := averageF1(g.N(), bigclam(t, g, algorithms.BigCLAMOptions{Communities: len(truth)}).Cover, truth); f1 < floor {
			t.Errorf("%s: F1 is %.3f", name, f1)
		}
	}
}

func TestBigCLAMUpdateTakesLocalChanges(t *testing.T) {
	const n = 3000
	g, truth := plantedOverlaps(t, 5, n, 150, 2, 0.4)
	f := updatetest.NewCover(t, g, update.BigCLAM(algorithms.BigCLAMOptions{}))
	update := func(what string, mostMoves int) {
		t.Helper()
		f.Reads = 0
		outcome := f.Update()
		if outcome.Moved > mostMoves || f.FullRuns > 0 || f.Reads > len(g.Targets)/10 {
			t.Fatalf("%s: %d moves, %d reruns, %d arcs read", what, outcome.Moved, f.FullRuns, f.Reads)
		}
	}
	f.AddEdge(1, 2, 1)
	update("a stray edge", 0)

	for _, v := range slices.Concat(truth[0][:10], truth[1][:10]) {
		f.AddEdge(n, v, 1)
	}
	update("a new node", 3)
	if len(f.Labels[n]) != 2 {
		t.Errorf("a node tied to two communities is in %v", f.Labels[n])
	}

	before := f.Labels[7]
	f.Edit(7, (before[0]+1)%100)
	update("a wrong label", 1)
	if !slices.Equal(f.Labels[7], before) {
		t.Errorf("the label went from %v to %v", before, f.Labels[7])
	}

	count := f.Clustering.Communities
	for u := uint32(n + 1); u <= n+6; u++ {
		for v := uint32(n + 1); v < u; v++ {
			f.AddEdge(u, v, 1)
		}
	}
	f.AddEdge(n+1, 9, 1)
	update("a new clique", 7)
	if f.Clustering.Communities != count+1 || !slices.Equal(f.Labels[n+2], f.Labels[n+6]) {
		t.Errorf("%d communities became %d", count, f.Clustering.Communities)
	}
	for v := uint32(n + 1); v <= n+4; v++ {
		f.RemoveNode(v)
	}
	update("the clique's end", 7)
	if f.Clustering.Communities != count || len(f.Labels[n+6]) != 0 {
		t.Errorf("%d communities became %d", count, f.Clustering.Communities)
	}
}

func TestBigCLAMUpdateDoesNotDrift(t *testing.T) {
	const n, count = 600, 30
	g, truth := plantedOverlaps(t, 6, n, count, 3, 0.4)
	o := algorithms.BigCLAMOptions{Communities: count}
	f := updatetest.NewCover(t, graphtest.Where(t, n, func(_, _ uint32) bool { return false }), update.BigCLAM(o))
	for v := range uint32(n) {
		for _, u := range g.Neighbors(v) {
			if u < v {
				f.AddEdge(u, v, 1)
			}
		}
		if v%5 == 4 {
			f.Update()
		}
		if v%50 == 49 && v > n/2 {
			now, kept := f.Snapshot()
			sofar := make(cluster.Cover, count)
			for c, members := range truth {
				end, _ := slices.BinarySearch(members, v+1)
				sofar[c] = members[:end]
			}
			if got, fresh := averageF1(n, kept, sofar), averageF1(n, bigclam(t, now, o).Cover, sofar); got < fresh-0.05 {
				t.Errorf("at %d nodes F1 is %.3f, and a fresh run's %.3f", v+1, got, fresh)
			}
		}
	}
	if f.FullRuns > 60 {
		t.Errorf("%d of 120 updates were full runs", f.FullRuns)
	}
}

func TestBigCLAMUpdateIsSoundUnderAnyChange(t *testing.T) {
	for seed := range uint64(20) {
		o, random := algorithms.BigCLAMOptions{Communities: int(seed % 2 * 8)}, rand.New(rand.NewPCG(seed, 5))
		f := updatetest.NewCover(t, graphtest.Random(t, seed, 60, 90, false), update.BigCLAM(o))
		for range 60 {
			f.Shake(random, 64, 2)
			f.Update()
			_, cover := f.Snapshot()
			expectSoundCover(t, cover, o.Communities)
		}
	}
}
