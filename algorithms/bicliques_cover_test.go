package algorithms_test

import (
	"context"
	"errors"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func coverOf(t *testing.T, g *graph.Graph, o algorithms.BicliqueCoverOptions) (groups []algorithms.Biclique) {
	t.Helper()
	err := algorithms.BicliqueCover(t.Context(), g, o, func(b algorithms.Biclique) error {
		groups = append(groups, b)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return groups
}

func TestBicliqueCoversMatchTheDefinition(t *testing.T) {
	for _, density := range []float64{1, 0.8, 0.5} {
		eachTiny(t, 20, true, func(g tiny) (any, any) {
			o := algorithms.BicliqueCoverOptions{Density: density}
			o.Left, o.MinLeft, o.MinRight = g.split(), g.random.IntN(3), g.random.IntN(3)
			linkedTo := func(links []uint, side uint) uint {
				return g.where(func(v int) bool {
					return float64(bits.OnesCount(links[v]&side)) >= density*float64(bits.OnesCount(side))-1e-9
				})
			}
			uncovered := slices.Clone(g.out)
			for _, b := range coverOf(t, g.Graph, o) {
				left, right := maskOf(b.Left), maskOf(b.Right)
				edges, fresh := 0, 0
				for _, v := range b.Left {
					edges += bits.OnesCount(g.out[v] & right)
					fresh += bits.OnesCount(uncovered[v] & right)
					uncovered[v] &^= right
				}
				mayLeft, mayRight := linkedTo(g.out, right), linkedTo(g.in, left)
				switch {
				case len(b.Left) < o.MinLeft || len(b.Right) < o.MinRight || !slices.IsSorted(b.Left) || !slices.IsSorted(b.Right):
					return b, "sorted sides of the least sizes"
				case left&^mayLeft != 0 || right&^mayRight != 0:
					return b, "a denser group"
				case density == 1 && (left != mayLeft || right != mayRight):
					return b, "a maximal biclique"
				case edges != b.Edges || fresh != b.NewEdges || fresh == 0:
					return b, []int{edges, fresh}
				}
			}
			if o.MinLeft > 1 || o.MinRight > 1 {
				return nil, nil
			}
			return uncovered, make([]uint, g.N())
		})
	}
}

// fewestBicliques tries every cover of the links of some rows, each a mask of up to 8 items.
func fewestBicliques(rows []uint) int {
	var all uint64
	var blocks []uint64
	for chosen := 1; chosen < 1<<len(rows); chosen++ {
		items, block := ^uint(0), uint64(0)
		for i, row := range rows {
			if holds(uint(chosen), i) {
				items &= row
				block |= 1 << (8 * i)
			}
		}
		blocks = append(blocks, block*uint64(items))
		all |= block * uint64(items)
	}
	var covers func(left uint64, count int) bool
	covers = func(left uint64, count int) bool {
		return left == 0 || count > 0 && slices.ContainsFunc(blocks, func(b uint64) bool { return b&left&-left != 0 && covers(left&^b, count-1) })
	}
	count := 0
	for !covers(all, count) {
		count++
	}
	return count
}

func TestBicliqueCoversAreNearlyTheSmallest(t *testing.T) {
	got, fewest := 0, 0
	for seed := range uint64(100) {
		rows := make([]uint, 6)
		edges := graphtest.RandomEdges(seed, len(rows), 10+int(seed%40), false)
		for i, e := range edges {
			rows[e.Source] |= 1 << e.Target
			edges[i].Target += uint32(len(rows))
		}
		got += len(coverOf(t, graphtest.Build(t, 2*len(rows), edges, true), algorithms.BicliqueCoverOptions{}))
		fewest += fewestBicliques(rows)
	}
	t.Logf("%d bicliques where %d would do", got, fewest)
	if got < fewest || got > fewest*5/4 {
		t.Fail()
	}
}

func TestNearBicliquesAreThePlantedBlocks(t *testing.T) {
	const blocks, size, side = 10, 30, 10 * 30
	random := rand.New(rand.NewPCG(1, 0))
	var edges []graph.Edge
	for u := range side {
		for v := range side {
			if draw := random.Float64(); u/size == v/size && draw < 0.9 || draw < 0.01 {
				edges = append(edges, link(u, side+v))
			}
		}
	}
	o := algorithms.BicliqueCoverOptions{Density: 0.6}
	o.MinLeft, o.MinRight = 20, 20
	groups := coverOf(t, graphtest.Build(t, 2*side, edges, true), o)
	for _, b := range groups {
		if first := b.Left[0]; len(b.Left) != size || len(b.Right) != size || b.Left[size-1] != first+size-1 || b.Right[0] != first+side {
			t.Errorf("got %v", b)
		}
	}
	if len(groups) != blocks {
		t.Errorf("got %d groups", len(groups))
	}
}

func TestABicliqueCoverStopsOrRefuses(t *testing.T) {
	g := graphtest.Random(t, 1, 50, 200, false)
	ctx, cancel := context.WithCancel(t.Context())
	var o algorithms.BicliqueCoverOptions
	if err := algorithms.BicliqueCover(ctx, g, o, func(algorithms.Biclique) error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("stopping gave %v", err)
	}
	if err := algorithms.BicliqueCover(ctx, g, o, func(algorithms.Biclique) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	err := algorithms.BicliqueCover(t.Context(), starOf(t, 200_000), o, nil) // undirected, so the hub is on both sides
	if _, refused := errors.AsType[*algorithms.TooLargeError](err); !refused {
		t.Errorf("a large star gave %v", err)
	}
}
