package algorithms_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/update"
)

func infomap(t *testing.T, g *graph.Graph, o algorithms.InfomapOptions) (algorithms.Result, float64) {
	t.Helper()
	result, err := algorithms.Infomap(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	checkNestedAndConnected(t, g, result.Levels)
	return result, result.Details["codelength"].(float64)
}

// treeLength is the map equation on an undirected graph, straight from its definition: the sum over
// code books of their use times their entropy. The levels are finest first.
func treeLength(g *graph.Graph, levels ...cluster.Partition) float64 {
	total := 0.0
	leaving := func(members []uint32) (weight float64) {
		for _, v := range members {
			for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
				if _, inside := slices.BinarySearch(members, g.Targets[arc]); !inside {
					weight += g.Weight(arc)
				}
			}
		}
		return weight
	}
	var book func(members []uint32, level int) float64
	book = func(members []uint32, level int) (length float64) {
		words, children := []float64{leaving(members)}, map[uint32][]uint32{}
		for _, v := range members {
			if level < 0 {
				rate := g.Strength(v) - g.Loop(v) // a walk follows a loop only one way
				words, total = append(words, rate), total+rate
			} else {
				children[levels[level][v]] = append(children[levels[level][v]], v)
			}
		}
		if len(children) == 1 {
			return book(members, level-1)
		}
		for _, child := range children {
			words, length = append(words, leaving(child)), length+book(child, level-1)
		}
		use := 0.0
		for _, word := range words {
			use += word
		}
		for _, word := range words {
			if word > 0 {
				length -= word * math.Log2(word/use)
			}
		}
		return length
	}
	length := book(make(cluster.Partition, g.N()).Cover()[0], len(levels)-1)
	return length / total
}

// The lengths are those that the Infomap program gives.
func TestInfomapReachesKnownLengths(t *testing.T) {
	for text, want := range map[string]float64{
		graphtest.Karate: 4.311793,
		graphtest.Weighted(graphtest.Karate, 1e-200):  4.311793,
		graphtest.Bridge + " 0-0:3":                   2.172608,
		"0>1 1>2 2>0 3>4 4>5 5>3 2>3 5>0:0.5":         2.333000,
		"0>1 1>2:2 2>0 3>4 4>5 5>3:3 2>3 4>6 7>0 1>1": 2.063847,
	} {
		if _, got := infomap(t, graphtest.Parse(t, text), algorithms.InfomapOptions{Trials: 10}); math.Abs(got-want) > 1e-6 {
			t.Errorf("%s: got %v bits, want %v", text, got, want)
		}
	}
}

func TestInfomapReachesTheBruteForceOptimum(t *testing.T) {
	for seed := range uint64(20) {
		g := graphtest.Random(t, seed, 7, 9, true)
		g.Loops = nil
		want := math.Inf(1)
		everyPartition(nil, 7, func(p cluster.Partition) { want = min(want, treeLength(g, p)) })
		if _, got := infomap(t, g, algorithms.InfomapOptions{Trials: 20}); math.Abs(got-want) > 1e-9 {
			t.Errorf("seed %d: got %v bits, want %v", seed, got, want)
		}
	}
}

func TestMultilevelInfomapFindsNestedGroups(t *testing.T) {
	// Six rings, each of six cliques of five nodes, with one link from each ring to the next.
	var edges []graph.Edge
	var cliques, rings cluster.Partition
	for v := range uint32(180) {
		cliques, rings = append(cliques, v/5), append(rings, v/30)
		for u := v / 5 * 5; u < v; u++ {
			edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 3})
		}
		edges = append(edges, graph.Edge{Source: v, Target: v/30*30 + (v+5)%30, Weight: 1})
		if v%30 == 0 {
			edges = append(edges, graph.Edge{Source: v, Target: (v + 31) % 180, Weight: 1})
		}
	}
	g := graphtest.Build(t, 180, edges, false)
	result, length := infomap(t, g, algorithms.InfomapOptions{Multilevel: true})
	if !slices.Equal(result.Levels[0], cliques) || !slices.Equal(result.Partition, rings) {
		t.Errorf("got the levels %v", result.Levels)
	}
	if want := treeLength(g, result.Levels...); math.Abs(length-want) > 1e-9 {
		t.Errorf("reported %v bits, but the levels give %v", length, want)
	}
}

func TestInfomapDoesNotDrift(t *testing.T) {
	before, _ := graphtest.Planted(t, 1, 12, 20, 4, 1)
	after, _ := graphtest.Planted(t, 2, 16, 15, 4, 1)
	f := updatetest.New(t, before, update.Infomap(algorithms.InfomapOptions{}))
	// Node by node, one planted graph turns into the other.
	for i, v := range rand.New(rand.NewPCG(1, 0)).Perm(before.N()) {
		for _, u := range before.Neighbors(uint32(v)) {
			f.RemoveEdge(u, uint32(v))
		}
		for _, u := range after.Neighbors(uint32(v)) {
			if !f.Link(u, uint32(v)).Present {
				f.AddEdge(u, uint32(v), 1)
			}
		}
		if i%4 != 3 {
			continue
		}
		f.Update()
		g, p := f.Partition()
		checkNestedAndConnected(t, g, []cluster.Partition{p})
		if _, fresh := infomap(t, g, algorithms.InfomapOptions{}); treeLength(g, p) > 1.01*fresh {
			t.Fatalf("after %d nodes: %v bits, against %v afresh", i+1, treeLength(g, p), fresh)
		}
	}
	if f.FullRuns > 0 {
		t.Errorf("%d updates were full runs", f.FullRuns)
	}
}

// A node that hangs from a clique leaves it once its loop is heavy enough, and updates must agree on when that is.
func TestInfomapUpdatesWeighALoopAsTheDefinitionDoes(t *testing.T) {
	const leaf = 12
	g := graphtest.Where(t, leaf+1, func(u, v uint32) bool { return u/6 == v/6 || v == 0 && (u == 6 || u == leaf) })
	joined := cluster.Partition{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0}
	alone := cluster.Partition{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2}
	stayed := map[bool]int{}
	for loop := 0.25; loop < 20; loop *= 1.25 {
		f := updatetest.New(t, g, update.Infomap(algorithms.InfomapOptions{}))
		f.AddEdge(leaf, leaf, loop)
		f.Update()
		now, found := f.Partition()
		const slack = 0.002 // bits, for the least gain that a move must have
		if best := min(treeLength(now, joined), treeLength(now, alone)); treeLength(now, found) > best+slack || f.FullRuns > 0 {
			t.Errorf("with a loop of %.2f: %v takes %v bits, against %v, after %d full runs", loop, found, treeLength(now, found), best, f.FullRuns)
		}
		stayed[found[leaf] == found[0]]++
	}
	if len(stayed) < 2 {
		t.Errorf("the loop never decided whether the node stayed: %v", stayed)
	}
}

func TestInfomapGivesTheComponentsWhereModulesShortenNothing(t *testing.T) {
	star := graphtest.Build(t, 4, []graph.Edge{{Source: 0, Target: 1, Weight: 1}, {Source: 0, Target: 2, Weight: 1}, {Source: 0, Target: 3, Weight: 1}}, true)
	if result, _ := infomap(t, star, algorithms.InfomapOptions{}); result.Partition.Count() != 1 {
		t.Errorf("got %v", result.Partition)
	}
}
