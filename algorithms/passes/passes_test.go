package passes

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// inMemory is a graph as a source.
type inMemory struct{ *graph.Graph }

func (g inMemory) Pass(_ context.Context, r Request, use func(Block) error) error {
	for nodes := range slices.Chunk(cluster.Identity(g.N()), 1024) {
		if r.Wanted != nil {
			nodes = slices.DeleteFunc(nodes, func(v uint32) bool { return !r.Wanted(v) })
		}
		if len(nodes) == 0 {
			continue
		}
		if err := use(g.block(nodes)); err != nil {
			return err
		}
	}
	return nil
}

func (g inMemory) block(nodes []uint32) Block {
	return Block{nodes, g.Induced(nodes, func(v uint32) (uint32, bool) { return v, true })}
}

func TestTheKernelChoosesTheMoveThatGainsMost(t *testing.T) {
	const n, communities = 30, 6
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := graphtest.Build(t, n, graphtest.RandomEdges(seed, n, 90, true), seed%2 == 0)
		s, total := &State{Labels: make([]uint32, n), Nodes: Figures{make([]float64, n), make([]float64, n)}}, 0.0
		for v := range uint32(n) {
			s.Labels[v] = random.Uint32N(communities)
			s.Nodes.add(v, g.Strength(v), 2*g.OutStrength(v)-g.Strength(v))
			total += g.Strength(v) / 2
		}
		s.Penalty, s.Communities = quadratic.ModularityPenalty(1, total), s.Nodes.sums(s.Labels, 0)
		gainOf := func(v, to uint32) float64 {
			moved := slices.Clone(s.Labels)
			moved[v] = min(to, communities)
			return metric.Modularity(g, moved, 1, 1) - metric.Modularity(g, s.Labels, 1, 1)
		}
		var kernel Kernel
		var oneByOne []Move
		for v := range uint32(n) {
			best := max(gainOf(v, Alone), 0)
			for _, u := range g.Neighbors(v) {
				best = max(best, gainOf(v, s.Labels[u]))
			}
			var gain, expected float64
			for _, move := range kernel.Choose(nil, s, inMemory{g}.block([]uint32{v}), []uint32{0}) {
				gain, expected, oneByOne = gainOf(v, move.To), s.Gain(move)/total, append(oneByOne, move)
			}
			if math.Abs(gain-best) > 1e-8 || math.Abs(expected-best) > 1e-8 {
				t.Fatalf("seed %d: node %d gains %v and expects %v, where %v is best", seed, v, gain, expected, best)
			}
		}
		all := cluster.Identity(n)
		if together := kernel.Choose(nil, s, inMemory{g}.block(all), all); !slices.Equal(together, oneByOne) {
			t.Fatalf("seed %d: one block gives %v, and many give %v", seed, together, oneByOne)
		}
	}
}

func TestRealGraphsScoreAsInMemory(t *testing.T) {
	for _, name := range []string{"pgp", "wiki-Vote", "email-Enron", "Cornell5"} {
		g, options := graphtest.Shared(t, name), algorithms.LouvainOptions{Resolution: 1}
		want, err := algorithms.Leiden(t.Context(), g, options)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Leiden(options).Run(t.Context(), inMemory{g}, int64(44*g.N()+2*len(g.Targets)), nil)
		if err != nil {
			t.Fatal(err)
		}
		pieces, err := engine.Split(t.Context(), g, got.Partition, 1)
		if err != nil || !slices.Equal(pieces, got.Partition) {
			t.Errorf("%s: %d communities have %d pieces: %v", name, got.Partition.Count(), pieces.Count(), err)
		}
		if q, best := metric.Modularity(g, got.Partition, 1, 0), metric.Modularity(g, want.Partition, 1, 0); q < 0.99*best {
			t.Errorf("%s: Q is %v, and %v in memory", name, q, best)
		}
	}
}
