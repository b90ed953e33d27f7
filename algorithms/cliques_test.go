package algorithms_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// eachClique visits every clique, with all the nodes that are linked to the whole of it.
func eachClique(g *graph.Graph, clique, common []uint32, visit func(clique, common []uint32)) {
	for _, v := range common {
		if len(clique) == 0 || v > clique[len(clique)-1] {
			grown := append(slices.Clone(clique), v)
			left := slices.DeleteFunc(slices.Clone(common), func(u uint32) bool { return !slices.Contains(g.Neighbors(v), u) })
			visit(grown, left)
			eachClique(g, grown, left, visit)
		}
	}
}

func TestCliquesMatchTheDefinition(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 6))
		n, density, minSize := random.IntN(16), random.Float64(), random.IntN(5)
		g := graphtest.Where(t, n, func(_, _ uint32) bool { return random.Float64() < density })
		if seed == 0 { // neighbourhoods of more than one word
			g = graphtest.Where(t, 180, func(u, v uint32) bool { return random.Float64() < 0.005+0.9*float64((u^v)%2) })
		}
		var got, want cluster.Cover
		eachClique(g, nil, cluster.Identity(g.N()), func(clique, common []uint32) {
			if len(common) == 0 && len(clique) >= minSize {
				want = append(want, clique)
			}
		})
		err := algorithms.Cliques(t.Context(), g, algorithms.CliquesOptions{MinSize: minSize}, func(nodes []uint32) error {
			got = append(got, slices.Clone(nodes))
			return nil
		})
		slices.SortFunc(got, slices.Compare)
		if err != nil || graphtest.Format(got) != graphtest.Format(want) {
			t.Fatalf("seed %d: got %v and %v, want %v", seed, got, err, want)
		}
	}
}

func TestCliquesStopAtTheFirstError(t *testing.T) {
	err := algorithms.Cliques(t.Context(), cocktailParty(t, 100), algorithms.CliquesOptions{}, func([]uint32) error { return io.EOF })
	if !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}
