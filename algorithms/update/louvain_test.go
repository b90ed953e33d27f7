package update_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
)

func TestLouvainUpdateKeepsUpWithFreshRunsUnderAnyOptions(t *testing.T) {
	const n = 300
	for name, o := range map[string]algorithms.LouvainOptions{
		"plain": {}, "directed": {}, "high resolution": {Resolution: 3}, "cpm": {Objective: algorithms.CPM, Resolution: 0.1},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		f := updatetest.New(t, graphtest.Build(t, n, nil, name == "directed"), update.Louvain(o))
		// The groups change size halfway, and old edges expire, so the communities must form, dissolve and form again.
		var edges []graph.Edge
		for i := range 3000 {
			size, u := uint32(20+i/1500*10), random.Uint32N(n)
			edges = append(edges, graph.Edge{Source: u, Target: u/size*size + random.Uint32N(size)})
			if i%5 == 0 {
				edges[i].Target = random.Uint32N(n)
			}
			f.AddEdge(u, edges[i].Target, 1)
			if i >= 1000 {
				f.RemoveEdge(edges[i-1000].Source, edges[i-1000].Target)
			}
			if i%20 == 19 {
				f.Update()
			}
			if i%500 != 499 {
				continue
			}
			g, updated := f.Partition()
			fresh, err := algorithms.Louvain(t.Context(), g, o)
			if err != nil {
				t.Fatal(err)
			}
			if short := quality(g, fresh.Partition, o) - quality(g, updated, o); short > 0.015 || metric.Disconnected(g, updated) > 0 {
				t.Errorf("%s: after %d edges it is %.4f short, with %d disconnected", name, i+1, short, metric.Disconnected(g, updated))
			}
		}
		if f.FullRuns > 0 {
			t.Errorf("%s: %d reruns", name, f.FullRuns)
		}
	}
}

func quality(g *graph.Graph, p []uint32, o algorithms.LouvainOptions) float64 {
	if o.Objective != algorithms.CPM {
		return metric.Modularity(g, p, max(o.Resolution, 1), 0)
	}
	var pairs, strength float64
	sizes := map[uint32]float64{}
	for v, community := range p {
		pairs, strength = pairs+2*sizes[community]+1, strength+g.Strength(uint32(v))
		sizes[community]++
	}
	return metric.Modularity(g, p, 0, 0) - o.Resolution*pairs/strength
}

func TestLouvainUpdateAtAnyScaleOfWeights(t *testing.T) {
	for _, scale := range []float64{1e-200, 1, 1e200} {
		f := updatetest.New(t, graphtest.Parse(t, graphtest.Weighted(graphtest.Bridge, scale)), update.Leiden(algorithms.LouvainOptions{}))
		for _, step := range []struct {
			weight float64
			want   string
		}{{10 * scale, "01|23|45"}, {1e30 * scale, ""}, {scale, "012|345"}} {
			f.RemoveEdge(2, 3)
			f.AddEdge(2, 3, step.weight)
			f.Update()
			if _, cover := f.Snapshot(); step.want != "" && graphtest.Format(cover) != step.want {
				t.Errorf("a bridge of %v among edges of %v gives %v", step.weight, scale, cover)
			}
		}
	}
}

func TestLouvainUpdateGivesWayToAFullRunPastItsBudget(t *testing.T) {
	f := updatetest.New(t, graphtest.Parse(t, graphtest.Karate), update.Louvain(algorithms.LouvainOptions{}))
	f.Clustering.Budget = 40
	f.AddEdge(0, 33, 5)
	f.Update()
	if f.FullRuns != 1 {
		t.Errorf("%d reruns", f.FullRuns)
	}
}

func TestLouvainUpdateReadsOnlyNearTheChange(t *testing.T) {
	const groups, size, hub, inserts = 20, 200, 0, 20
	g, _ := graphtest.Planted(t, 1, groups, size, 8, 1)
	f := updatetest.New(t, g, update.Louvain(algorithms.LouvainOptions{}))
	for v := range uint32(groups * size) {
		f.AddEdge(hub, v, 1)
	}
	f.Update()
	reads := 0
	for i := range uint32(inserts) {
		f.AddEdge(hub, 1+i, 1)
		f.Reads = 0
		f.Update()
		reads += f.Reads
	}
	if reads > 2*groups*size {
		t.Errorf("%d inserts at a hub of degree %d read %d arcs", inserts, groups*size, reads)
	}
}
