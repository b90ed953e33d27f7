package percolate

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// overlappingCores has a few dense runs of nodes, which overlap, among stray edges.
func overlappingCores(t *testing.T, random *rand.Rand) *graph.Graph {
	n, size := 20+random.Uint32N(70), 8+random.Uint32N(24)
	stride, dense, stray := size-random.Uint32N(size/2), 0.6+0.35*random.Float64(), 0.4*random.Float64()
	return graphtest.Where(t, int(n), func(u, v uint32) bool {
		if max(u, v) < min(u, v)/stride*stride+size {
			return random.Float64() < dense
		}
		return random.Float64() < stray
	})
}

// The search is held to the definition by the tests of package algorithms.
func TestFloodsAgreeWithTheSearch(t *testing.T) {
	for seed := range uint64(120) {
		g := overlappingCores(t, rand.New(rand.NewPCG(seed, 2)))
		for k := 3; k <= 15; k++ {
			searched, err := Run(t.Context(), g, Settings{K: k, Workers: 1, Memory: 1 << 30, patience: math.MaxInt32})
			if err != nil {
				t.Fatal(err)
			}
			got, err := floodGraph(searched.graph, k, &allowance{ctx: t.Context(), words: math.MaxInt64, bytes: math.MaxInt64})
			slices.SortFunc(got, slices.Compare)
			slices.SortFunc(searched.Cover, slices.Compare)
			if err != nil || !reflect.DeepEqual(got, searched.Cover) {
				t.Fatalf("seed %d, k = %d: got %v and %v, want %v", seed, k, got, err, searched.Cover)
			}
		}
	}
}

func TestAFloodStopsAtItsAllowance(t *testing.T) {
	const k = 6
	o, err := clique.Orient(t.Context(), overlappingCores(t, rand.New(rand.NewPCG(1, 2))), k-1, 1)
	if err != nil {
		t.Fatal(err)
	}
	all := &allowance{ctx: t.Context(), words: math.MaxInt64, bytes: math.MaxInt64}
	if _, err := floodGraph(o, k, all); err != nil {
		t.Fatal(err)
	}
	words, bytes := math.MaxInt64-all.words, math.MaxInt64-all.bytes
	for part := range int64(20) {
		for _, a := range []allowance{{words: words * part / 20, bytes: bytes}, {words: words, bytes: bytes * part / 20}} {
			a.ctx = t.Context()
			if _, err := floodGraph(o, k, &a); !errors.Is(err, errSpent) {
				t.Errorf("with %d parts of 20: got %v", part, err)
			}
		}
	}
}

func TestAnUpdateLeavesAnExplodingPatchToAFullRun(t *testing.T) {
	g := graphtest.Where(t, 80, func(u, v uint32) bool { return u/2 != v/2 })
	if _, err := Run(t.Context(), g, Settings{K: 35, Workers: 1, Memory: 1 << 30, keepFaces: true}); !errors.Is(err, ErrTooWide) {
		t.Errorf("got %v", err)
	}
}
