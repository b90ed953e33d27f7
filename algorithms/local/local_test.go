package local_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/local"
	"github.com/cgdb/cgdb/algorithms/metric"
)

var methods = []local.Method{local.PageRank, local.Walk, local.Spinglass}

func around(t *testing.T, g local.Graph, start uint32, o local.Options) (members []uint32, found local.Community) {
	t.Helper()
	found, err := local.Around(t.Context(), g, []uint32{start}, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range found.Members {
		members = append(members, m.Node)
	}
	slices.Sort(members)
	return members, found
}

func conductance(t *testing.T, g *graph.Graph, members []uint32) float64 {
	measures, _ := metric.Communities(t.Context(), g, cluster.Cover{members}, 1)
	return measures[0].Conductance
}

func TestSmallCases(t *testing.T) {
	for _, c := range []struct{ graph, want string }{
		{graphtest.Bridge, "[0 1 2]"},
		{graphtest.Weighted(graphtest.Bridge, 1e-200), "[0 1 2]"},
		{graphtest.Weighted(graphtest.Bridge, 1e200), "[0 1 2]"},
		{graphtest.Weighted(graphtest.Bridge, 0), "[0]"},
		{graphtest.Bridge + " 0-0 0-6:0 7-8", "[0 1 2]"},
		{"0 1-2", "[0]"},
		{"0-0 1-2", "[0]"},
	} {
		for _, method := range methods {
			if got, _ := around(t, local.InMemory(graphtest.Parse(t, c.graph)), 0, local.Options{Method: method}); fmt.Sprint(got) != c.want {
				t.Errorf("%s on %s gave %v", method, c.graph, got)
			}
		}
	}
}

func TestScoresEqualPowerIteration(t *testing.T) {
	for seed := range uint64(10) {
		g := graphtest.Random(t, seed, 20, 100, true)
		rank := make([]float64, g.N())
		for range 200 {
			next := make([]float64, g.N())
			next[0] = local.DefaultRestart
			for v := range uint32(g.N()) {
				share := (1 - local.DefaultRestart) * rank[v] / g.Strength(v)
				next[v] += share * 2 * g.Loop(v)
				for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
					next[g.Targets[arc]] += share * g.Weight(arc)
				}
			}
			rank = next
		}
		for method, within := range map[local.Method]float64{local.PageRank: 1e-9, local.Walk: 0.015} {
			members, found := around(t, local.InMemory(g), 0, local.Options{Method: method, Tolerance: 1e-13})
			for _, m := range found.Members {
				if math.Abs(m.Score-rank[m.Node]) > within {
					t.Fatalf("%s gave %v, want %v", method, m, rank[m.Node])
				}
			}
			if want := conductance(t, g, members); math.Abs(found.Conductance-want) > 1e-9 {
				t.Fatalf("the conductance is %v, want %v", found.Conductance, want)
			}
		}
	}
}

func TestNoRemovalImprovesASpinglassCommunity(t *testing.T) {
	for seed := range uint64(30) {
		g := graphtest.Random(t, seed, 30, 70, seed%2 == 0)
		members, _ := around(t, local.InMemory(g), 0, local.Options{Method: local.Spinglass})
		split := make(cluster.Partition, g.N())
		for _, v := range members {
			split[v] = 1
		}
		reached := metric.Modularity(g, split, 1, 1)
		for _, v := range members[1:] {
			split[v] = 0
			if metric.Modularity(g, split, 1, 1) > reached+1e-9 {
				t.Fatalf("seed %d: %v is better without %d", seed, members, v)
			}
			split[v] = 1
		}
	}
}

type counted struct {
	local.Graph
	reads int
}

func (c *counted) Row(dst []graph.Arc, v uint32) ([]graph.Arc, float64) {
	c.reads++
	return c.Graph.Row(dst, v)
}

func TestAPlantedGroupIsFoundFromItsNeighbourhood(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 1000, 50, 8, 1)
	for _, method := range methods {
		rows := &counted{Graph: local.InMemory(g)}
		got, _ := around(t, rows, 7, local.Options{Method: method, MaxSize: 100})
		own := slices.DeleteFunc(slices.Clone(got), func(v uint32) bool { return truth[v] != truth[7] })
		if len(own) < 49 || len(got) > 55 || rows.reads > g.N()/20 {
			t.Errorf("%s read %d nodes, and found %v", method, rows.reads, got)
		}
	}
}

func TestTheProfileBoundsTheTrueOne(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Bridge+" 5-6 6-7:3 7-8 8-9 9-6 6-8 1-10")
	least := map[int]float64{}
	for set := 1; set < 1<<g.N()-1; set++ {
		var members []uint32
		for rest := uint(set); rest > 0; rest &= rest - 1 {
			members = append(members, uint32(bits.TrailingZeros(rest)))
		}
		if c := conductance(t, g, members); least[len(members)] == 0 || c < least[len(members)] {
			least[len(members)] = c
		}
	}
	points, err := local.Profile(t.Context(), g, local.ProfileOptions{})
	if err != nil || len(points) != g.N()/2 || math.Abs(points[3].Conductance-least[4]) > 1e-9 {
		t.Fatalf("got %v and %v, want %v", points, err, least)
	}
	for _, p := range points {
		if p.Conductance < least[p.Size]-1e-9 {
			t.Errorf("no set has %v", p)
		}
	}
}
