package blockmodel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

func near(t *testing.T, got, want float64, what ...any) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-6) {
		t.Fatalf("%v: got %v, want %v", what, got, want)
	}
}

func lengthOf(g *graph.Graph, labels cluster.Partition) float64 {
	base := newLevel(g, math.MaxInt)
	return newModel(base).fullLength(base, labels)
}

// fitted also checks that the length is that of the groups.
func fitted(t *testing.T, g *graph.Graph, seed uint64) Result {
	t.Helper()
	found, err := Fit(t.Context(), g, Settings{Seed: seed, Progress: func(string, int) {}})
	if err != nil {
		t.Fatal(err)
	}
	near(t, found.Length, lengthOf(g, found.Groups), seed)
	return found
}

// multigraph has loops, parallel edges and some edges of weight 0. It is directed if the seed is odd.
func multigraph(t *testing.T, seed uint64, n, m, heaviest int) *graph.Graph {
	edges, random := graphtest.RandomEdges(seed, n, m, false), rand.New(rand.NewPCG(seed, 1))
	for i := range edges {
		edges[i].Weight = float64(random.IntN(heaviest + 1))
	}
	return graphtest.Build(t, n, edges, seed%2 == 1)
}

func randomGroups(seed uint64, n, count int) cluster.Partition {
	labels, random := make([]uint32, n), rand.New(rand.NewPCG(seed, 2))
	for v := range labels {
		labels[v] = uint32(random.IntN(count))
	}
	return cluster.Renumber(labels)
}

// The figures are BlockState.entropy() of graph-tool 2.98.
func TestLengthsEqualGraphTools(t *testing.T) {
	const edges = "0-1:3 1-0 1-2 2-0 2-2:2 2-3 3-4 4-5 5-3 5-4 4-4 1-5 0-7:0"
	one, three := make(cluster.Partition, 8), cluster.Partition{0, 0, 0, 1, 1, 1, 2, 1}
	undirected, directed := graphtest.Parse(t, edges), graphtest.Parse(t, edges+" 0>6:0")
	near(t, lengthOf(undirected, one), 32.462817021571766)
	near(t, lengthOf(undirected, three), 40.795783558799926)
	near(t, lengthOf(directed, one), 41.681343884232064)
	near(t, lengthOf(directed, three), 49.97863622937974)
	near(t, lengthOf(graphtest.Parse(t, graphtest.Karate), make(cluster.Partition, 34)), 222.89013084344725)
}

func TestAMoveSavesWhatWasPredicted(t *testing.T) {
	moved := 0
	for seed := range uint64(20) {
		g := multigraph(t, seed, 40, 70, 2)
		base := newLevel(g, math.MaxInt)
		m := newModel(base)
		pieces := cluster.Partition(cluster.Identity(g.N()))
		if seed%4 >= 2 {
			pieces = randomGroups(seed+1, g.N(), 20)
		}
		l := base.contracted(pieces)
		labels := randomGroups(seed, l.n, 5)
		st := newState(m, l, labels, l.contracted(labels))
		for i := range uint32(3 * l.n) {
			v, r := i%uint32(l.n), i*7/3%uint32(len(st.groups))
			if st.groups[labels[v]].size == l.nodes[v].size {
				continue
			}
			before, home := lengthOf(g, labels.Of(pieces)), labels[v]
			change := -st.lift(v) + st.cost(v, r, math.Inf(1))
			st.drop(v, r)
			after := lengthOf(g, labels.Of(pieces))
			near(t, change, after-before, seed, v, home, r)
			saved := st.moveToBest(v, cluster.Identity(len(st.groups)))
			near(t, saved, after-lengthOf(g, labels.Of(pieces)), seed, v)
			moved++
		}
		if fresh := newState(m, l, labels, l.contracted(labels)); !slices.Equal(fresh.matrix, st.matrix) || !slices.Equal(fresh.groups, st.groups) {
			t.Fatalf("seed %d: the counts have drifted", seed)
		}
	}
	if moved < 1000 {
		t.Errorf("only %d moves were tried", moved)
	}
}

func TestAMergeCostsWhatWasPredicted(t *testing.T) {
	for seed := range uint64(20) {
		g := multigraph(t, seed, 30, 60, 2)
		base, labels := newLevel(g, math.MaxInt), randomGroups(seed, g.N(), 8)
		m, groups := newModel(base), base.contracted(labels)
		p := newMerger(m, groups)
		for r := range uint32(groups.n) {
			p.hold(r)
			for s := range r {
				merges := cluster.Identity(groups.n)
				merges[r] = s
				change := lengthOf(g, cluster.Renumber(merges).Of(labels)) - lengthOf(g, labels)
				near(t, p.cost(s)-m.priceOfGroup(groups.n), change, seed, r, s)
				near(t, m.length(groups.contracted(merges))-m.length(groups), change, seed, r, s)
			}
		}
	}
}

// shortest tries every partition.
func shortest(g *graph.Graph) float64 {
	base := newLevel(g, math.MaxInt)
	m, labels, least := newModel(base), make(cluster.Partition, g.N()), math.Inf(1)
	var extend func(v int, count uint32)
	extend = func(v int, count uint32) {
		if v == len(labels) {
			least = min(least, m.fullLength(base, labels))
			return
		}
		for labels[v] = 0; labels[v] <= count; labels[v]++ {
			extend(v+1, max(count, labels[v]+1))
		}
	}
	extend(0, 0)
	return least
}

func TestTinyGraphsAgainstBruteForce(t *testing.T) {
	const graphs = 60
	best, divided := 0, 0
	for seed := range uint64(graphs) {
		g := multigraph(t, seed, 7, 10, 10)
		found := Result{Length: math.Inf(1)}
		for trial := range uint64(8) { // as many as a small graph gets by default
			if next := fitted(t, g, trial); next.Length < found.Length {
				found = next
			}
		}
		least := shortest(g)
		if found.Length < least-1e-9 || found.Length > 1.05*least {
			t.Errorf("seed %d: got %v, but the least is %v", seed, found.Length, least)
		}
		if found.Length < least+1e-9 {
			best++
		}
		if found.Groups.Count() > 1 {
			divided++
		}
	}
	if best < graphs*85/100 || divided < graphs/2 {
		t.Errorf("of %d graphs, %d have their best partition and %d have several groups", graphs, best, divided)
	}
}

// Heavy weights would give every node its own group, and many degrees their own column.
func TestTheMatrixIsBoundedUnderHeavyWeights(t *testing.T) {
	g := multigraph(t, 1, 5000, 6000, 1500)
	found, limit := fitted(t, g, 0), groupLimit(g)
	if count, classes := found.Groups.Count(), newLevel(g, math.MaxInt).classes; count > limit || count < limit/2 || classes <= limit {
		t.Errorf("got %d groups and %d classes under a limit of %d", count, classes, limit)
	}
}
