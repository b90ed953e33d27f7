package algorithms_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/update"
)

func propagate(t *testing.T, g *graph.Graph, o algorithms.LabelPropagationOptions) cluster.Partition {
	t.Helper()
	result, err := algorithms.LabelPropagation(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	checkLabelsAreHeaviest(t, g, result.Partition)
	return result.Partition
}

func checkLabelsAreHeaviest(t *testing.T, g *graph.Graph, p cluster.Partition) {
	t.Helper()
	checkNestedAndConnected(t, g, []cluster.Partition{p})
	weights := map[uint32]float64{}
	for v, own := range p {
		clear(weights)
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			weights[p[g.Targets[arc]]] += g.Weight(arc)
		}
		for _, weight := range weights {
			if weight > weights[own]*(1+1e-9) {
				t.Fatalf("node %d has weight %v on its label, but %v on another", v, weights[own], weight)
			}
		}
	}
}

func TestLabelPropagationSettlesAlikeOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const side = 270
	var grid []graph.Edge
	for v := range uint32(side * (side - 1)) {
		grid = append(grid, graph.Edge{Source: v, Target: v + 1, Weight: 1}, graph.Edge{Source: v, Target: v + side, Weight: 1})
	}
	sparse, _ := graphtest.Planted(t, 1, 2000, 35, 1, 1)
	dense, _ := graphtest.Planted(t, 2, 50, 100, 12, 20)
	weighted := graphtest.Random(t, 3, 30000, 140000, true)
	for i, g := range []*graph.Graph{graphtest.Build(t, side*side, grid, false), sparse, dense, weighted} {
		var o algorithms.LabelPropagationOptions
		for range 2 {
			alone := o
			alone.Concurrency = 1
			if !slices.Equal(propagate(t, g, alone), propagate(t, g, o)) {
				t.Errorf("graph %d: four threads give another result than one", i)
			}
			o.Start = make([]uint32, g.N())
			for v := range o.Start {
				o.Start[v] = uint32(v / 3)
			}
		}
	}
}

func TestLabelPropagationSettlesOnSmallGraphs(t *testing.T) {
	for seed := range uint64(200) {
		g := graphtest.Random(t, seed, 60, 30+3*int(seed), seed%4 == 0)
		if seed%4 != 0 {
			g.Weights = nil
		}
		propagate(t, g, algorithms.LabelPropagationOptions{Common: algorithms.Common{Seed: seed}})
	}
}

func TestLabelPropagationFindsPlantedGroups(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 40, 50, 12, 1)
	if p := propagate(t, g, algorithms.LabelPropagationOptions{}); !slices.Equal(p, truth) {
		t.Errorf("got %d communities that are not the planted ones", p.Count())
	}
}

func TestLabelPropagationKeepsAStartThatIsSettled(t *testing.T) {
	start := []uint32{0, 0, 1, 1, 1, 2, 2, 2}
	p := propagate(t, graphtest.Parse(t, "0-1 1-2 2-3 3-4 4-5 5-6 6-7 7-0"), algorithms.LabelPropagationOptions{Start: start})
	if !slices.Equal(p, start) {
		t.Errorf("got %v", p)
	}
}

func TestLabelPropagationStaysSettledThroughChanges(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 8, 15, 3, 0)
	random := rand.New(rand.NewPCG(1, 0))
	f := updatetest.New(t, g, update.LabelPropagation(algorithms.LabelPropagationOptions{}))
	for range 100 {
		f.Shake(random, 130, 4)
		f.Update()
		g, p := f.Partition()
		checkLabelsAreHeaviest(t, g, p)
	}
}
