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
	"github.com/cgdb/cgdb/algorithms/metric"
)

func partitionBy(t *testing.T, g *graph.Graph, o algorithms.LouvainOptions, leiden bool) cluster.Partition {
	t.Helper()
	method := algorithms.Louvain
	if leiden {
		method = algorithms.Leiden
	}
	result, err := method(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Partition
}

// plainSignedModularity sums over all pairs of nodes, as the paper does. No edge may be a loop.
func plainSignedModularity(edges []graph.Edge, p cluster.Partition) (q float64) {
	a := weightMatrix(len(p), edges, false, nil)
	all := 0.0
	for _, sign := range []float64{1, -1} {
		strengths, total := make([]float64, len(p)), 0.0
		for pair := range len(p) * len(p) {
			weight := max(sign*a.At(pair/len(p), pair%len(p)), 0)
			strengths[pair/len(p)] += weight
			total += weight
		}
		for pair := range len(p) * len(p) {
			if u, v := pair/len(p), pair%len(p); p[u] == p[v] && total > 0 {
				q += sign * (max(sign*a.At(u, v), 0) - strengths[u]*strengths[v]/total)
			}
		}
		all += total
	}
	return q / all
}

// bestSignedModularity tries every partition of n nodes.
func bestSignedModularity(g *graph.Graph, p cluster.Partition) float64 {
	if len(p) == g.N() {
		return metric.Modularity(g, p, 1, 1)
	}
	best := math.Inf(-1)
	for c := range uint32(p.Count()) + 1 {
		best = max(best, bestSignedModularity(g, append(p, c)))
	}
	return best
}

func TestSignedModularityIsNearTheOptimumOnTinyGraphs(t *testing.T) {
	const n, graphs = 7, 40
	short := 0.0
	for seed := range uint64(graphs) {
		random := rand.New(rand.NewPCG(seed, 0))
		var edges []graph.Edge
		for i := range uint32(14) { // a path, and more
			u, v := min(i, n-2), min(i, n-2)+1
			if i >= n {
				u = random.Uint32N(n)
				v = (u + 1 + random.Uint32N(n-1)) % n
			}
			edges = append(edges, graph.Edge{Source: u, Target: v, Weight: random.NormFloat64() + float64(seed%3) - 1})
		}
		g := graphtest.Signed(t, n, edges)
		p := partitionBy(t, g, algorithms.LouvainOptions{Trials: 10}, true)
		got := metric.Modularity(g, p, 1, 1)
		if want := plainSignedModularity(edges, p); math.Abs(got-want) > 1e-12 {
			t.Errorf("seed %d: the modularity is %v, not %v", seed, got, want)
		}
		short += (bestSignedModularity(g, nil) - got) / graphs
	}
	if short > 0.005 {
		t.Errorf("it is %v below the optimum on average", short)
	}
}

func TestSignedSearchRecoversFactions(t *testing.T) {
	for name, c := range map[string]struct {
		factions, size, friends, enemies int
		noise                            float64
		objective                        algorithms.Objective
	}{
		"two":             {2, 1500, 5, 5, 0.05, ""},
		"many":            {30, 60, 6, 3, 0.05, ""},
		"few friendships": {3, 500, 1, 6, 0, ""},
		"only enemies":    {2, 200, 0, 6, 0, ""},
		"Potts":           {10, 40, 8, 8, 0.05, algorithms.CPM},
	} {
		for seed := range uint64(4) {
			edges, truth := graphtest.Factions(seed, c.factions, c.size, c.friends, c.enemies, c.noise)
			g, o := graphtest.Signed(t, len(truth), edges), algorithms.LouvainOptions{Objective: c.objective}
			p := partitionBy(t, g, o, seed%2 == 0)
			if same, _ := metric.Compare(t.Context(), p.Cover(), truth.Cover(), g.N(), 1); same.AMI < 0.98 {
				t.Errorf("%s, seed %d: %d communities, of AMI %v", name, seed, p.Count(), same.AMI)
			}
			if o.Concurrency = 1; !slices.Equal(p, partitionBy(t, g, o, seed%2 == 0)) {
				t.Errorf("%s, seed %d: the answer depends on the threads", name, seed)
			}
			if c.objective == algorithms.CPM && metric.Disconnected(g, p) > 0 {
				t.Errorf("%s, seed %d: a community is not connected", name, seed)
			}
		}
	}
}

func TestSignedCommunitiesJoinOnlyWhatAPathLinks(t *testing.T) {
	for _, scale := range []float64{1e-300, 1, 1e300} {
		// Two feuds that have nothing to do with each other, a lone node, and two nodes with a common enemy.
		edges := []graph.Edge{{Source: 0, Target: 1}, {Source: 2, Target: 3}, {Source: 5, Target: 6}, {Source: 6, Target: 7}}
		for i := range edges {
			edges[i].Weight = -scale
		}
		for _, start := range [][]uint32{nil, make([]uint32, 8)} {
			p := partitionBy(t, graphtest.Signed(t, 8, edges), algorithms.LouvainOptions{Start: start}, true)
			if got := graphtest.Format(p.Cover()); got != "0|1|2|3|4|57|6" {
				t.Errorf("at the scale %v, from %v: %s", scale, start, got)
			}
		}
	}
}
