package algorithms_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/internal/diag"
)

func kclique(t testing.TB, g *graph.Graph, o algorithms.KCliqueOptions) cluster.Cover {
	t.Helper()
	result, err := algorithms.KClique(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Cover
}

// percolateByDefinition lists every k-clique and joins those that have a face in common.
func percolateByDefinition(g *graph.Graph, k int) cluster.Cover {
	var cliques [][]uint32
	var extend func(clique, candidates []uint32)
	extend = func(clique, candidates []uint32) {
		if len(clique) == k {
			cliques = append(cliques, slices.Clone(clique))
			return
		}
		for i, v := range candidates {
			extend(append(clique, v), slices.DeleteFunc(slices.Clone(candidates[i+1:]), func(u uint32) bool {
				return !slices.Contains(g.Neighbors(v), u)
			}))
		}
	}
	extend(nil, cluster.Identity(g.N()))
	sets, holder := cluster.NewUnionFind(len(cliques)), map[string]uint32{}
	for i, clique := range cliques {
		for left := range clique {
			var face []rune
			for _, v := range slices.Concat(clique[:left], clique[left+1:]) {
				face = append(face, rune(v))
			}
			if other, met := holder[string(face)]; met {
				sets.Union(other, uint32(i))
			}
			holder[string(face)] = uint32(i)
		}
	}
	cover := sets.Partition().Cover()
	for i, class := range cover {
		var members []uint32
		for _, clique := range class {
			members = append(members, cliques[clique]...)
		}
		slices.Sort(members)
		cover[i] = slices.Compact(members)
	}
	slices.SortFunc(cover, slices.Compare)
	return cover
}

// cocktailParty is the complete graph less a perfect matching. It has 2^(n/2) maximal cliques.
func cocktailParty(t testing.TB, n int) *graph.Graph {
	return graphtest.Where(t, n, func(u, v uint32) bool { return u/2 != v/2 })
}

func TestKCliqueMatchesTheDefinition(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := 4 + random.IntN(28)
		density := math.Min(0.9, (1+3*random.Float64())/math.Sqrt(float64(n))) * (0.5 + random.Float64()/2)
		g := graphtest.Where(t, n, func(_, _ uint32) bool { return random.Float64() < density })
		for k := 2; k <= 9; k++ {
			got, want := kclique(t, g, algorithms.KCliqueOptions{K: k}), percolateByDefinition(g, k)
			if graphtest.Format(got) != graphtest.Format(want) {
				t.Fatalf("seed %d, k = %d: got %v, want %v", seed, k, got, want)
			}
		}
	}
}

// Nodes of opposite parity are mostly linked, which makes neighbourhoods of more than one word but few cliques.
func TestKCliqueOnWideNeighbourhoods(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	g := graphtest.Where(t, 220, func(u, v uint32) bool {
		return random.Float64() < [2]float64{0.012, 0.75}[(u^v)%2]
	})
	for k := 3; k <= 5; k++ {
		want := percolateByDefinition(g, k)
		for threads := 1; threads <= 2; threads++ {
			got := kclique(t, g, algorithms.KCliqueOptions{K: k, Common: algorithms.Common{Concurrency: threads}})
			if !reflect.DeepEqual(got, want) {
				t.Errorf("k = %d on %d threads: got %d communities, want %d", k, threads, len(got), len(want))
			}
		}
	}
}

func TestKCliqueCases(t *testing.T) {
	for _, c := range []struct {
		edges     string
		k         int
		minWeight float64
		want      string
	}{
		{"", 3, 0, ""},
		{"0 1 2", 2, 0, ""},
		{graphtest.Bridge + " 0-0 7", 0, 0, "012|345"},
		{graphtest.Bridge + " 7", 2, 0, "012345"},
		{graphtest.Bridge, math.MaxInt, 0, ""},
		{"0>1 1>2 2>0 2>3 3>4 2>4", 3, 0, "012|234"},
		{graphtest.Weighted(graphtest.Bridge, 0), 3, 0, "012|345"},
		{graphtest.Bridge, 3, 1.5, ""},
		{"0-1:2 1-2:3 0-2 2-0 2-3:2 3-4:2 2-4:1.9", 3, 2, "012"},
	} {
		got := kclique(t, graphtest.Parse(t, c.edges), algorithms.KCliqueOptions{K: c.k, MinWeight: c.minWeight})
		if graphtest.Format(got) != c.want || got == nil {
			t.Errorf("%+v: got %#v", c, got)
		}
	}
	for _, o := range []algorithms.KCliqueOptions{{K: 1}, {K: -3}, {MinWeight: -1}, {MinWeight: math.NaN()}} {
		if _, err := algorithms.KClique(t.Context(), graphtest.Parse(t, graphtest.Bridge), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestKCliqueSurvivesManyAndLargeCliques(t *testing.T) {
	complete := graphtest.Where(t, 200, func(_, _ uint32) bool { return true })
	for g, sizes := range map[*graph.Graph][]int{cocktailParty(t, 40): {3, 4, 10}, cocktailParty(t, 200): {50, 100}, complete: {3, 100, 200}} {
		for _, k := range sizes {
			got := kclique(t, g, algorithms.KCliqueOptions{K: k, Common: algorithms.Common{Memory: 16 << 20}})
			if len(got) != 1 || len(got[0]) != g.N() {
				t.Errorf("%d nodes, k = %d: got %v", g.N(), k, got)
			}
		}
	}
}

func TestKCliqueStopsWhenTold(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	random := rand.New(rand.NewPCG(1, 1))
	dense := graphtest.Where(t, 400, func(_, _ uint32) bool { return random.Float64() < 0.9 })
	_, err := algorithms.KClique(ctx, dense, algorithms.KCliqueOptions{K: 40})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past the deadline: got %v", err)
	}
	tight := algorithms.KCliqueOptions{Common: algorithms.Common{Memory: 1000}}
	if _, err = algorithms.KClique(t.Context(), graphtest.Random(t, 1, 1000, 9000, false), tight); !errors.Is(err, diag.Limit) {
		t.Errorf("past the memory budget: got %v", err)
	}
}

// The counts are NetworkX's and kcpc's.
func TestKCliqueOnRealGraphs(t *testing.T) {
	for name, counts := range map[string]map[int]int{
		"karate": {3: 3, 4: 3, 5: 1}, "football": {3: 4, 4: 13, 5: 15},
		"pgp": {4: 324}, "email-Enron": {4: 2584}, "wiki-Vote": {4: 5},
	} {
		g := graphtest.Shared(t, name)
		for k, want := range counts {
			if got := len(kclique(t, g, algorithms.KCliqueOptions{K: k})); got != want {
				t.Errorf("%s, k = %d: got %d communities, want %d", name, k, got, want)
			}
		}
	}
}

func BenchmarkKClique(b *testing.B) {
	for _, name := range []string{"pgp", "com-dblp", "wiki-Vote", "facebook_combined", "web-cnr-2000"} {
		b.Run(name, func(b *testing.B) {
			g := graphtest.Shared(b, name)
			for _, k := range []int{3, 4, 6} {
				b.Run(fmt.Sprint("k=", k), func(b *testing.B) {
					for b.Loop() {
						kclique(b, g, algorithms.KCliqueOptions{K: k})
					}
				})
			}
		})
	}
}
