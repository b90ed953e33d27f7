package algorithms_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

type edgePair struct {
	a, b       uint32
	similarity float64
}

// plainEdgePairs compares every two edges that share a node.
func plainEdgePairs(g *graph.Graph) (pairs []edgePair) {
	rows, edges := adjacencyOf(g), g.Pairs()
	for v, row := range rows {
		row[v] = floats.Sum(row) / float64(max(g.Degree(uint32(v)), 1))
	}
	for a, e := range edges {
		for b, f := range edges[:a] {
			for _, hinge := range []uint32{e.Source, e.Target} {
				if f.Source == hinge || f.Target == hinge {
					x, y := rows[e.Source+e.Target-hinge], rows[f.Source+f.Target-hinge]
					dot := floats.Dot(x, y)
					pairs = append(pairs, edgePair{uint32(a), uint32(b), dot / (floats.Dot(x, x) + floats.Dot(y, y) - dot)})
				}
			}
		}
	}
	return pairs
}

func plainLinkCut(g *graph.Graph, pairs []edgePair, threshold float64) (cover cluster.Cover, density float64) {
	edges := g.Pairs()
	sets := cluster.NewUnionFind(len(edges))
	for _, pair := range pairs {
		if pair.similarity >= threshold-1e-13 {
			sets.Union(pair.a, pair.b)
		}
	}
	for _, members := range sets.Partition().Cover() {
		var nodes []uint32
		for _, edge := range members {
			nodes = append(nodes, edges[edge].Source, edges[edge].Target)
		}
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
		if m, n := float64(len(members)), float64(len(nodes)); n > 2 {
			density += 2 / float64(len(edges)) * m * (m - n + 1) / ((n - 2) * (n - 1))
		}
		cover = append(cover, nodes)
	}
	slices.SortFunc(cover, slices.Compare)
	return slices.CompactFunc(cover, slices.Equal), density
}

func TestLinkClusteringMatchesThePlainVersion(t *testing.T) {
	graphs := []*graph.Graph{graphtest.Parse(t, graphtest.Karate), graphtest.Parse(t, "0-1 0-2 0-3 3-4 6")}
	for seed := range uint64(16) {
		n := 8 + int(seed)
		graphs = append(graphs, graphtest.Random(t, seed, n, n*int(1+seed%3), seed%2 == 0))
	}
	for i, g := range graphs {
		pairs, best, highest := plainEdgePairs(g), 1.0, 0.0
		for _, pair := range pairs {
			_, density := plainLinkCut(g, pairs, pair.similarity)
			if density > highest+1e-12 || density > highest-1e-12 && pair.similarity < best {
				best, highest = pair.similarity, density
			}
		}
		for given, threshold := range map[float64]float64{0: best, 0.25: 0.25, 0.5: 0.5, 1: 1} {
			want, density := plainLinkCut(g, pairs, threshold)
			got, err := algorithms.LinkClustering(t.Context(), g, algorithms.LinkClusteringOptions{Threshold: given})
			if reported, _ := got.Details["partitionDensity"].(float64); !reflect.DeepEqual(got.Cover, want) || math.Abs(reported-density) > 1e-9 {
				t.Errorf("graph %d at %v: got %v %v (%v), want %v of density %v", i, given, got.Cover, got.Details, err, want, density)
			}
		}
	}
}

func TestLinkClusteringOfManyEdgesFindsEachClique(t *testing.T) {
	const cliques, size = 6000, 6 // enough edges to be sorted in parts
	var edges []graph.Edge
	for first := uint32(0); first < cliques*(size-1); first += size - 1 { // each shares a node with the next
		for v := first; v < first+size; v++ {
			for u := first; u < v; u++ {
				edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 1})
			}
		}
	}
	got, err := algorithms.LinkClustering(t.Context(), graphtest.Build(t, cliques*(size-1)+1, edges, false), algorithms.LinkClusteringOptions{})
	if err != nil || len(got.Cover) != cliques || slices.ContainsFunc(got.Cover, func(nodes []uint32) bool { return len(nodes) != size }) {
		t.Errorf("got %d communities (%v)", len(got.Cover), err)
	}
}

func TestLinkClusteringBesideHubsMatchesThePlainVersion(t *testing.T) {
	const n, hubs = 900, 3
	for seed := range uint64(3) { // the weights are all 1, then up to 2, then up to 3
		random := rand.New(rand.NewPCG(seed, 0))
		edges := graphtest.RandomEdges(seed, n, n/2, false)
		for v := range uint32(n) {
			for hub := range uint32(hubs) {
				if random.Uint32N(hub+1) == 0 {
					edges = append(edges, graph.Edge{Source: v, Target: 100 * hub, Weight: float64(1 + random.Uint64N(seed+1))})
				}
			}
		}
		g := graphtest.Build(t, n, edges, false)
		pairs := plainEdgePairs(g)
		for _, threshold := range []float64{0.05, 0.15, 0.25, 0.35, 0.5, 0.7} {
			want, _ := plainLinkCut(g, pairs, threshold)
			got, err := algorithms.LinkClustering(t.Context(), g, algorithms.LinkClusteringOptions{Threshold: threshold})
			if !reflect.DeepEqual(got.Cover, want) {
				t.Errorf("seed %d at %v: got %d communities (%v), want %d", seed, threshold, len(got.Cover), err, len(want))
			}
		}
	}
}
