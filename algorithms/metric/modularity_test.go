package metric_test

import (
	"math"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

var triangles = cluster.Partition{0, 0, 0, 1, 1, 1}

func TestModularityOfKnownCases(t *testing.T) {
	for text, want := range map[string]float64{
		graphtest.Bridge: 5.0 / 14,
		graphtest.Weighted(graphtest.Bridge, 1e-200): 5.0 / 14,
		graphtest.Weighted(graphtest.Bridge, 5e-324): 5.0 / 14,
		graphtest.Weighted(graphtest.Bridge, 1e308):  5.0 / 14,
		graphtest.Bridge + " 0-0":                    47.0 / 128,
		"0>1 1>2 2>0 3>4 4>5 5>3 2>3":                18.0 / 49,
	} {
		g := graphtest.Parse(t, text)
		got, rescaled := metric.Modularity(g, triangles, 1, 0), metric.Modularity(g.Rescaled(), triangles, 1, 0)
		if !(math.Abs(got-want) < 1e-12 && math.Abs(rescaled-want) < 1e-12) {
			t.Errorf("%s: got %v, and %v when rescaled; want %v", text, got, rescaled, want)
		}
	}
	if got := metric.Modularity(graphtest.Parse(t, graphtest.Weighted(graphtest.Bridge, 0)), triangles, 1, 0); !math.IsNaN(got) {
		t.Errorf("got %v without any weight, want NaN", got)
	}
}

func TestModularityMatchesItsDefinition(t *testing.T) {
	const n, groups, resolution = 20000, 7, 1.5
	edges := graphtest.RandomEdges(1, n, 3*n, true)
	p := make(cluster.Partition, n)
	for v := range p {
		p[v] = uint32(v % groups)
	}
	var out, in [groups]float64
	var total, inside float64
	for _, e := range edges {
		out[p[e.Source]] += e.Weight
		in[p[e.Target]] += e.Weight
		total += e.Weight
		if p[e.Source] == p[e.Target] {
			inside += e.Weight
		}
	}
	want := map[bool]float64{false: inside / total, true: inside / total}
	for c := range groups {
		want[false] -= resolution * math.Pow((out[c]+in[c])/(2*total), 2)
		want[true] -= resolution * out[c] * in[c] / (total * total)
	}
	for directed, want := range want {
		if got := metric.Modularity(graphtest.Build(t, n, edges, directed), p, resolution, 0); math.Abs(got-want) > 1e-12 {
			t.Errorf("directed %v: got %v, want %v", directed, got, want)
		}
	}
}

func TestDisconnected(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Bridge)
	for want, p := range []cluster.Partition{triangles, {0, 0, 1, 1, 0, 0}, {0, 1, 2, 2, 0, 1}} {
		if got := metric.Disconnected(g, p); got != want {
			t.Errorf("%v: got %d, want %d", p, got, want)
		}
	}
}
