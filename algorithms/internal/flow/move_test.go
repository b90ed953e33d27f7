package flow_test

import (
	"math"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/flow"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func TestPredictedSavingsEqualRecomputedOnes(t *testing.T) {
	for seed := range uint64(50) {
		g := graphtest.Random(t, seed, 8, 24, true)
		network := &flow.Network{Graph: g, Rate: make([]float64, g.N())}
		for v := range network.Rate {
			network.Rate[v] = g.Strength(uint32(v))
		}
		node := network.Modules(cluster.Partition{0, 1, 1, 1, 1, 1, 1, 1})[0]
		before, after := cluster.Partition{0, 0, 0, 1, 1, 1, 2, 2}, cluster.Partition{1, 0, 0, 1, 1, 1, 2, 2}
		var ties [3]float64
		for arc := g.Offsets[0]; arc < g.Offsets[1]; arc++ {
			ties[before[g.Targets[arc]]] += g.Weight(arc)
		}
		modules := network.Modules(before)
		entries := modules[0].Entry() + modules[1].Entry() + modules[2].Entry()
		mover := flow.NewMover(node, modules[0], modules[0].Cost(), ties[0], false, entries)
		got := mover.Stay - mover.Length(modules[1], modules[1].Cost(), modules[1].With(node, ties[1]))
		if want := network.Length(before) - network.Length(after); math.Abs(got-want) > 1e-9 {
			t.Errorf("seed %d: predicted %v, and saved %v", seed, got, want)
		}
	}
}
