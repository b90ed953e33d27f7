package update

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/sizelimit"
)

func TestTheBestMovesKeepWithinTheirBudget(t *testing.T) {
	const nodes, groups = 120, 4
	for seed := range uint64(9) {
		random := rand.New(rand.NewPCG(seed, 0))
		var edges []graph.Edge
		labels, fives := make([]uint32, nodes), make([]uint32, nodes)
		for v := range uint32(nodes) {
			labels[v], fives[v] = v%groups, v/(5*groups)
			if random.IntN(5) == 0 {
				labels[v] = random.Uint32N(groups)
			}
			for range 5 {
				edges = append(edges, graph.Edge{Source: v, Target: random.Uint32N(nodes/groups)*groups + v%groups, Weight: 1 + random.Float64()})
			}
			edges = append(edges, graph.Edge{Source: v, Target: random.Uint32N(nodes), Weight: 1})
		}
		build, o := graph.New, algorithms.LouvainOptions{}
		switch seed % 3 {
		case 1:
			build = graph.NewDirected
		case 2:
			o = algorithms.LouvainOptions{Objective: algorithms.CPM, Resolution: 0.1}
		}
		g, err := build(nodes, edges)
		if err != nil {
			t.Fatal(err)
		}
		u, top := cappedUpdater{newLouvainUpdater(o, true)}, sizelimit.Pieces(g, labels)
		leaves := sizelimit.Pieces(g, top, cluster.Partition(fives))
		for _, move := range u.bestMoves(g, leaves, top) {
			moved := slices.Clone(top)
			moved[move.node] = move.to
			if u.quality(g, cluster.Renumber(moved)) <= u.quality(g, top) {
				t.Errorf("seed %d: the move %v loses", seed, move)
			}
		}
		for _, budget := range []int{2, 10} {
			moved := u.makeBestMoves(g, leaves, top, budget)
			if cut := total(cutOff(g, leaves, moved)); cut > budget || u.quality(g, moved) <= u.quality(g, top) {
				t.Errorf("seed %d: cutting off %d of %d nodes takes %v to %v", seed, cut, budget, u.quality(g, top), u.quality(g, moved))
			}
		}
	}
}
