package algorithms_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// Each side of a maximal biclique is an intersection of neighbourhoods, and each such intersection is a side of one.
func TestBicliquesBesideHubsAreTheIntersectionsOfNeighbourhoods(t *testing.T) {
	const n, hubs = 2500, 4
	common := func(a, b []uint32) []uint32 {
		if len(a) > len(b) {
			a, b = b, a
		}
		return slices.DeleteFunc(slices.Clone(a), func(v uint32) bool { _, found := slices.BinarySearch(b, v); return !found })
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var edges []graph.Edge
		for v := uint32(hubs); v < n; v++ {
			edges = append(edges, graph.Edge{Source: v, Target: v/4*4 + random.Uint32N(4), Weight: 1})
			for hub := range uint32(hubs) {
				if random.Uint32N(hub+2) == 0 {
					edges = append(edges, graph.Edge{Source: v, Target: hub, Weight: 1})
				}
			}
		}
		g := graphtest.Build(t, n, edges, false)
		least := int(seed) + 1
		name := func(a, b []uint32) string {
			return fmt.Sprint(slices.SortedFunc(slices.Values([][]uint32{a, b}), slices.Compare))
		}

		want, seen := map[string]int{}, map[string]bool{}
		var visit func(side []uint32)
		visit = func(side []uint32) {
			if len(side) == 0 || seen[fmt.Sprint(side)] {
				return
			}
			seen[fmt.Sprint(side)] = true
			other := g.Neighbors(side[0])
			for _, v := range side {
				other = common(other, g.Neighbors(v))
			}
			if min(len(side), len(other)) >= least {
				want[name(side, other)] = 1
			}
			// The hubs and the groups of four are all that two nodes can have in common.
			for hub := range uint32(hubs) {
				visit(common(side, g.Neighbors(hub)))
			}
			for _, v := range side[:min(len(side), hubs+4)] {
				for u := v / 4 * 4; u < v/4*4+4; u++ {
					visit(common(side, g.Neighbors(u)))
				}
			}
		}
		for v := range uint32(n) {
			visit(g.Neighbors(v))
		}

		got := map[string]int{}
		err := algorithms.Bicliques(t.Context(), g, algorithms.BicliquesOptions{MinLeft: least, MinRight: least}, func(left, right []uint32) error {
			got[name(left, right)]++
			return nil
		})
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("with sides of %d or more: found %d bicliques, want %d (error: %v)", least, len(got), len(want), err)
		}
	}
}
