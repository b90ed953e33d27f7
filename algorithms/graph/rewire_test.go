package graph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// degreesAndWeights returns each node's degree out and in, and all the weights in order.
func degreesAndWeights(g *graph.Graph) (degrees [][2]int, weights []float64) {
	degrees, forward := make([][2]int, g.N()), g.Forward
	if !g.Directed() {
		forward = g.Weights
	}
	for v := range g.N() {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if forward[arc] > 0 {
				degrees[v][0]++
				degrees[g.Targets[arc]][1]++
				weights = append(weights, forward[arc])
			}
		}
	}
	slices.Sort(weights)
	return degrees, weights
}

func TestRewiringKeepsDegreesAndWeights(t *testing.T) {
	for _, directed := range []bool{false, true} {
		g := graphtest.Build(t, 100, graphtest.RandomEdges(1, 100, 400, true), directed)
		wantDegrees, wantWeights := degreesAndWeights(g)
		rewirer := graph.NewRewirer(g, rand.New(rand.NewPCG(1, 0)))
		for range 3 {
			rewired, err := rewirer.Next(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			degrees, weights := degreesAndWeights(rewired)
			if !slices.Equal(degrees, wantDegrees) || !slices.Equal(weights, wantWeights) || !slices.Equal(rewired.Loops, g.Loops) {
				t.Fatalf("directed %v: the degrees or the weights changed", directed)
			}
			kept := slices.DeleteFunc(g.Pairs(), func(e graph.Edge) bool { return !slices.Contains(rewired.Neighbors(e.Source), e.Target) })
			if len(kept) > 70 {
				t.Fatalf("%d of 400 edges stayed", len(kept))
			}
		}
	}
}
