package update_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/update"
)

func kclique(t *testing.T, g *graph.Graph, o algorithms.KCliqueOptions) cluster.Cover {
	t.Helper()
	result, err := algorithms.KClique(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Cover
}

func expectFreshKClique(t *testing.T, f *updatetest.Driver, o algorithms.KCliqueOptions) {
	t.Helper()
	f.Update()
	g, kept := f.Snapshot()
	if got, want := graphtest.Format(kept), graphtest.Format(kclique(t, g, o)); got != want || f.FullRuns > 0 {
		t.Fatalf("%+v: after %d full runs\n got %s\nwant %s", o, f.FullRuns, got, want)
	}
}

// The graphs hover near the density at which cliques percolate, where communities nest, merge and split the most.
func TestKCliqueUpdateEqualsAFreshRun(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		o := algorithms.KCliqueOptions{K: 2 + int(seed%4), MinWeight: 1.5 * float64(seed%5/4)}
		n := 8 + random.Uint32N(30)
		density := []float64{1.3 / float64(n), 0.25, 0.42, 0.54}[o.K-2]
		f := updatetest.NewCover(t, graphtest.Where(t, int(n), func(_, _ uint32) bool { return false }), update.KClique(o))
		for round := range 60 {
			draws := 1 + random.IntN(6)
			if round%20 == 0 {
				draws = int(n * n / 2)
			}
			for range draws {
				u, v := random.Uint32N(n), random.Uint32N(n)
				if random.Float64() < density {
					f.AddEdge(u, v, float64(1+random.IntN(2)))
				} else {
					f.RemoveEdge(u, v)
				}
			}
			f.Shake(random, n+2, random.IntN(2))
			expectFreshKClique(t, f, o)
		}
	}
}

// Two rings of triangles over the same nodes, one stepping by 1 and one by 7, are two communities that membership
// alone cannot tell apart.
func TestKCliqueUpdateTellsTwinsApart(t *testing.T) {
	const n = 41
	g := graphtest.Where(t, n, func(u, v uint32) bool {
		gap := min(u-v, n-u+v)
		return gap <= 2 || gap == 7 || gap == 14
	})
	o := algorithms.KCliqueOptions{}
	if cover := kclique(t, g, o); len(cover) != 2 || len(cover[0]) != n || len(cover[1]) != n {
		t.Fatalf("the graph has the communities %v", cover)
	}
	for seed := range uint64(30) {
		f, random := updatetest.NewCover(t, g, update.KClique(o)), rand.New(rand.NewPCG(seed, 3))
		for range 8 {
			f.Shake(random, n, 1)
			expectFreshKClique(t, f, o)
		}
	}
}

func TestKCliqueUpdateReadsLittleOfAGiantCommunity(t *testing.T) {
	const n = 3000
	o := algorithms.KCliqueOptions{K: 4}
	f := updatetest.NewCover(t, graphtest.Where(t, n, func(u, v uint32) bool { return u-v <= 5 }), update.KClique(o))
	for name, change := range map[string]func(){
		"an edge inside":   func() { f.AddEdge(100, 106, 1) },
		"an edge deleted":  func() { f.RemoveEdge(200, 202) },
		"a member joining": func() { f.AddEdge(n, 300, 1); f.AddEdge(n, 301, 1); f.AddEdge(n, 302, 1) },
		"a member leaving": func() { f.RemoveNode(400) },
		"an end cut off": func() {
			for v := range uint32(3) {
				f.RemoveNode(10 + v)
			}
		},
	} {
		change()
		f.Reads = 0
		expectFreshKClique(t, f, o)
		if f.Reads > 1000 {
			t.Errorf("%s: read %d arcs", name, f.Reads)
		}
	}
}
