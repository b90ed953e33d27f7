package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func adjacency(g *graph.Graph) *mat.SymDense {
	a := mat.NewSymDense(g.N(), nil)
	for v := range g.N() {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			a.SetSym(v, int(g.Targets[arc]), g.Weight(arc))
		}
	}
	return a
}

func TestLanczosAgreesWithADenseSolver(t *testing.T) {
	for seed := range uint64(20) {
		n := 2 + 7*int(seed)
		g := graphtest.Random(t, seed, n, 3*n, seed%2 == 0)
		solver := Lanczos{Memory: int64(seed%3) << 20} // with none, it must restart
		got, err := solver.Leading(n, seed, func(y, x []float64) error {
			clear(y)
			return AddAdjacency(t.Context(), g, y, x, 1)
		})
		_, vectors, _ := eigen(adjacency(g))
		if cosine := floats.Dot(got, mat.Col(nil, n-1, vectors)); err != nil || !(math.Abs(cosine) > 1-1e-12) {
			t.Errorf("seed %d: cosine %v, %v", seed, cosine, err)
		}
	}
}

func TestAnEmbeddingHasTheLowestGaps(t *testing.T) {
	for _, n := range []int{10, 60, 300} { // solved whole, from a random start, and from a contracted graph
		g := graphtest.Random(t, 1, n, 2*n, true)
		volumes, walk := Volumes(g), adjacency(g)
		for v := range n {
			walk.SetSym(v, v, volumes[v]-floats.Sum(mat.Row(nil, v, walk)))
		}
		const k = 5
		points, err := Embedder{K: k, Workers: 2, Progress: func() {}}.Embed(t.Context(), g)
		if err != nil {
			t.Fatal(err)
		}
		var got float64
		for c := range k {
			got += mat.Inner(points.ColView(c), walk, points.ColView(c))
		}
		for v := range n {
			for u := v; u < n; u++ {
				walk.SetSym(v, u, walk.At(v, u)/math.Sqrt(volumes[v]*volumes[u]))
			}
		}
		values, _, _ := eigen(walk)
		if want := floats.Sum(values[n-k:]); !(math.Abs(got-want) < 0.01) {
			t.Errorf("%d nodes: the eigenvalues add up to %v, want %v", n, got, want)
		}
	}
}
