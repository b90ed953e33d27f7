package update_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
)

func newDetect(t *testing.T, g *graph.Graph) *updatetest.Driver {
	return updatetest.New(t, g, update.Detect(algorithms.Common{}))
}

// groupsOf returns the partition of n nodes into runs of a size.
func groupsOf(n, size int) cluster.Partition {
	p := make(cluster.Partition, n)
	for v := range p {
		p[v] = uint32(v / size)
	}
	return p
}

func TestDetectUpdateFollowsStructureAsItComesAndGoes(t *testing.T) {
	const n, window = 300, 3000
	random := rand.New(rand.NewPCG(1, 2))
	f := newDetect(t, graphtest.Build(t, n, nil, false))
	var edges []graph.Edge
	// Old edges expire. A group as large as the graph is noise.
	for _, size := range []uint32{n, 15, 50, n} {
		for range window + window/8 {
			u := random.Uint32N(n)
			edge := graph.Edge{Source: u, Target: u/size*size + random.Uint32N(size)}
			if len(edges)%8 == 0 {
				edge.Target = random.Uint32N(n)
			}
			edges = append(edges, edge)
			f.AddEdge(u, edge.Target, 1)
			if old := len(edges) - window; old >= 0 {
				f.RemoveEdge(edges[old].Source, edges[old].Target)
			}
			if len(edges)%25 != 0 {
				continue
			}
			f.Update()
			if g, p := f.Partition(); len(edges) < window {
				if components, _ := algorithms.Components(t.Context(), g, algorithms.Common{}); p.Count() != components.Partition.Count() {
					t.Fatalf("%d random edges give %d communities in %d components", len(edges), p.Count(), components.Partition.Count())
				}
			}
		}
		if _, p := f.Partition(); !slices.Equal(p, groupsOf(n, int(size))) {
			t.Errorf("groups of %d give %v", size, p)
		}
	}
	if f.FullRuns > 0 {
		t.Errorf("%d full runs", f.FullRuns)
	}
}

func TestDetectUpdateFollowsWeightsInAnyUnit(t *testing.T) {
	const n, size = 60, 10
	for _, unit := range []float64{1e-100, 1, 1e100} {
		random := rand.New(rand.NewPCG(3, 4))
		edges := graphtest.Where(t, n, func(uint32, uint32) bool { return true }).Pairs()
		for i := range edges {
			edges[i].Weight = unit * (1 + random.Float64())
		}
		f := newDetect(t, graphtest.Build(t, n, edges, false))
		for _, e := range edges {
			if e.Source/size == e.Target/size {
				f.AddEdge(e.Source, e.Target, unit)
				f.Update()
			}
		}
		// A new node goes by its few heavy edges, and not by its many light ones.
		for v := range uint32(size) {
			f.AddEdge(n, v, unit)
			if v < 4 {
				f.AddEdge(n, size+v, 3*unit)
			}
		}
		f.Update()
		if _, p := f.Partition(); !slices.Equal(p, append(groupsOf(n, size), 1)) {
			t.Errorf("a unit of %v gives %v", unit, p)
		}
	}
}

func TestDetectUpdateReadsLittleAndKeepsItsIDs(t *testing.T) {
	const groups, size, inserts = 100, 30, 200
	g, _ := graphtest.Planted(t, 1, groups, size, 6, 1)
	f := newDetect(t, g)
	random := rand.New(rand.NewPCG(5, 6))
	reads, moves := 0, 0
	step := func() {
		f.Reads = 0
		moves += f.Update().Moved
		reads += f.Reads
	}
	for range inserts {
		f.AddEdge(random.Uint32N(groups*size), random.Uint32N(groups*size), 1)
		step()
	}
	// A clique of new nodes is a community at once, and a single new node joins its neighbours.
	const clique, single = groups * size, groups*size + 8
	for u := uint32(clique); u < single; u++ {
		for v := uint32(clique); v < u; v++ {
			f.AddEdge(u, v, 1)
		}
	}
	f.AddEdge(clique, 0, 1)
	f.AddEdge(single, 1, 1)
	step()
	if reads > len(g.Targets)/2 || moves != 9 || f.Clustering.Communities != groups+1 || !slices.Equal(f.Labels[single], f.Labels[1]) {
		t.Errorf("%d arcs read of %d, %d moves, %d communities", reads, len(g.Targets), moves, f.Clustering.Communities)
	}
	// Choosing again moves nothing either.
	for range len(g.Targets) / 2 / 8 {
		u := random.Uint32N(groups * size)
		f.AddEdge(u, random.Uint32N(size)*groups+u%groups, 1)
	}
	if outcome := f.Update(); outcome.Moved > 0 {
		t.Errorf("choosing again made %d moves", outcome.Moved)
	}
}

func TestDetectUpdateDoesNotTakeChanceInOneOfManyComponentsForEvidence(t *testing.T) {
	const components, size = 50, 6
	f := newDetect(t, graphtest.Where(t, components*size, func(u, v uint32) bool { return u/size == v/size && u-v > 1 }))
	// The first becomes two triangles and a bridge, which by themselves have a little evidence.
	for _, e := range graphtest.Where(t, size, func(u, v uint32) bool { return u-v > 1 }).Pairs() {
		f.RemoveEdge(e.Source, e.Target)
	}
	for _, e := range graphtest.Parse(t, graphtest.Bridge).Pairs() {
		f.AddEdge(e.Source, e.Target, 1)
	}
	if f.Update(); f.Clustering.Communities != components {
		t.Errorf("%d communities", f.Clustering.Communities)
	}
}

func TestDetectUpdateKeepsCommunitiesConnectedUnderAnyChange(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 7))
		g, _ := graphtest.Planted(t, seed, 8, 12, 1+int(seed%4), int(seed%2))
		f := newDetect(t, g)
		f.Clustering.Budget = int(seed%3) * 1000
		for range 60 {
			f.Shake(random, 130, 1+random.IntN(6))
			f.AddEdge(random.Uint32N(130), random.Uint32N(130), 0)
			f.Update()
			if g, p := f.Partition(); metric.Disconnected(g.Positive(), p) > 0 {
				t.Fatalf("seed %d: a community is not connected", seed)
			}
		}
	}
}
