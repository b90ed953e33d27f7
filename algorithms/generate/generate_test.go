package generate

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
)

func lfrOptions(change func(*LFROptions)) LFROptions {
	o := LFROptions{Nodes: 2000, AverageDegree: 20, MaxDegree: 50, DegreeExponent: 2, Sizes: Sizes{20, 100, 1}, Mixing: 0.3, Memberships: 2}
	change(&o)
	return o
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// inspect checks that a graph is simple and has the mixing that it claims. It returns each node's degree, and the part
// of it that leaves the node's communities.
func inspect(t *testing.T, p *Planted) (degrees, leaving []float64) {
	t.Helper()
	g, err := p.Graph()
	if err != nil || g.Loops != nil || len(g.Targets) != 2*len(p.Sources) {
		t.Fatalf("the graph is not simple: %v", err)
	}
	together := make([]bool, p.Nodes*p.Nodes)
	for _, members := range p.Truth {
		for i, u := range members {
			for _, v := range members[i+1:] {
				together[int(u)*p.Nodes+int(v)] = true
				if u >= v {
					t.Fatalf("a community lists %d before %d", u, v)
				}
			}
		}
	}
	degrees, leaving = make([]float64, p.Nodes), make([]float64, p.Nodes)
	outside := 0.0
	for i, u := range p.Sources {
		v := p.Targets[i]
		degrees[u], degrees[v] = degrees[u]+1, degrees[v]+1
		if !together[int(u)*p.Nodes+int(v)] {
			leaving[u], leaving[v], outside = leaving[u]+1, leaving[v]+1, outside+1
		}
	}
	near(t, "the reported mixing", p.Mixing, outside/float64(len(p.Sources)), 1e-12)
	return degrees, leaving
}

func TestLFRHasWhatWasAskedFor(t *testing.T) {
	for name, change := range map[string]func(*LFROptions){
		"usual":             func(*LFROptions) {},
		"no mixing":         func(o *LFROptions) { o.Mixing = 0 },
		"only mixing":       func(o *LFROptions) { o.Mixing = 1 },
		"small communities": func(o *LFROptions) { o.Sizes, o.Mixing = Sizes{10, 50, 1}, 0.1 },
		"hubs":              func(o *LFROptions) { o.MaxDegree, o.Sizes = 200, Sizes{20, 400, 1} },
		"sparse":            func(o *LFROptions) { o.AverageDegree, o.DegreeExponent, o.Sizes = 5, 3, Sizes{10, 60, 2} },
		"regular":           func(o *LFROptions) { o.Nodes, o.AverageDegree, o.MaxDegree, o.Sizes = 128, 16, 16, Sizes{32, 32, 1} },
		"tiny":              func(o *LFROptions) { o.Nodes = 120 },
		"overlapping":       func(o *LFROptions) { o.OverlappingNodes, o.Memberships = 400, 4 },
		"all overlapping":   func(o *LFROptions) { o.OverlappingNodes = o.Nodes },
	} {
		t.Run(name, func(t *testing.T) {
			o := lfrOptions(change)
			p, err := LFR(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			degrees, leaving := inspect(t, p)
			mean, astray, overlapping := 2*float64(len(p.Sources))/float64(o.Nodes), 0.0, 0
			t.Logf("mixing %.4f, degree %.2f", p.Mixing, mean)
			near(t, "the mixing", p.Mixing, o.Mixing, 0.01)
			near(t, "the mean degree", mean, o.AverageDegree, 0.05*o.AverageDegree)
			near(t, "the highest degree", slices.Max(degrees), 0.9*float64(o.MaxDegree), 0.1*float64(o.MaxDegree)+1e-9)
			for v, homes := range p.Truth.Memberships(o.Nodes) {
				astray += math.Abs(leaving[v] - o.Mixing*degrees[v])
				if len(homes) == o.Memberships {
					overlapping++
				} else if len(homes) != 1 {
					t.Fatalf("node %d is in %v", v, homes)
				}
			}
			near(t, "a node's mean error in outer edges", astray/float64(o.Nodes), 0, 0.6)
			near(t, "the count of overlapping nodes", float64(overlapping), float64(o.OverlappingNodes), 0)
			for _, members := range p.Truth {
				if len(members) < o.MinCommunity || len(members) > o.MaxCommunity {
					t.Fatalf("a community has %d nodes", len(members))
				}
			}
		})
	}
}

func TestPowerLawsMatchTheirClosedForms(t *testing.T) {
	near(t, "the median at exponent 0", powerLaw{1, 9, 0}.quantile(0.5), 5, 1e-9)
	near(t, "the median at exponent 1", powerLaw{1, 9, 1}.quantile(0.5), 3, 1e-9)
	near(t, "the median at exponent 2", powerLaw{1, 9, 2}.quantile(0.5), 1.8, 1e-9)
	near(t, "the least value", powerLaw{1, 50, 2}.withMean(12.5*math.Log(5)).least, 10, 1e-9)
}

func TestGirvanNewmanHasItsExpectedDegrees(t *testing.T) {
	p, err := GirvanNewman(t.Context(), GirvanNewmanOptions{Communities: 60, Size: 32, AverageDegree: 16, Mixing: 0.25})
	if err != nil {
		t.Fatal(err)
	}
	inspect(t, p)
	near(t, "the mixing", p.Mixing, 0.25, 0.015)
	near(t, "the mean degree", 2*float64(len(p.Sources))/1920, 16, 0.4)
	p, _ = GirvanNewman(t.Context(), GirvanNewmanOptions{Communities: 3, Size: 5, AverageDegree: 4})
	near(t, "the edges of three cliques", float64(len(p.Sources)), 30, 0)
}

func TestAffiliationLinksWithEachSharedCommunity(t *testing.T) {
	o := AffiliationOptions{Nodes: 300, Communities: 12, Sizes: Sizes{40, 120, 1}, Probability: 0.3, BackgroundDegree: 15}
	p, err := Affiliation(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	inspect(t, p)
	g, _ := p.Graph()
	homes := p.Truth.Memberships(o.Nodes)
	var pairs, linked [13]float64
	for u := range uint32(o.Nodes) {
		for v := range u {
			shared := len(slices.DeleteFunc(slices.Clone(homes[u]), func(c uint32) bool { return !slices.Contains(homes[v], c) }))
			pairs[shared]++
			if slices.Contains(g.Neighbors(u), v) {
				linked[shared]++
			}
		}
	}
	for shared := range 3 {
		near(t, "the chance of a link", linked[shared]/pairs[shared], 1-(1-15.0/299)*math.Pow(0.7, float64(shared)), 0.025)
	}
}

func TestSeedsBudgetsAndCancellation(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, generate := range []func(context.Context, Common) (*Planted, error){
		func(ctx context.Context, c Common) (*Planted, error) {
			return LFR(ctx, lfrOptions(func(o *LFROptions) { o.Common = c }))
		},
		func(ctx context.Context, c Common) (*Planted, error) {
			return GirvanNewman(ctx, GirvanNewmanOptions{c, 4, 32, 16, 0.25})
		},
		func(ctx context.Context, c Common) (*Planted, error) {
			return Affiliation(ctx, AffiliationOptions{c, 200, 8, Sizes{20, 50, 1}, 0.3, 1})
		},
	} {
		first, _ := generate(t.Context(), Common{Seed: 1})
		again, _ := generate(t.Context(), Common{Seed: 1})
		if other, _ := generate(t.Context(), Common{Seed: 2}); !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
			t.Error("the seed does not decide the graph")
		}
		if _, err := generate(t.Context(), Common{Memory: 10_000}); !errors.Is(err, diag.Limit) {
			t.Errorf("a small budget gave %v", err)
		}
		if _, err := generate(cancelled, Common{}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling gave %v", err)
		}
	}
}

func TestImpossibleLFRGraphsAreRefused(t *testing.T) {
	for want, change := range map[string]func(*LFROptions){
		"below nodes":             func(o *LFROptions) { o.Nodes = 0 },
		"cannot exceed maxDegree": func(o *LFROptions) { o.AverageDegree = 51 },
		"must be at least 4.00":   func(o *LFROptions) { o.AverageDegree = 2 },
		"mixing must be":          func(o *LFROptions) { o.Mixing = math.NaN() },
		"must be at least 36":     func(o *LFROptions) { o.MaxCommunity = 30 },
		"add up to 2000":          func(o *LFROptions) { o.Sizes = Sizes{90, 90, 1} },
		"the mixing reached":      func(o *LFROptions) { o.Nodes, o.MinCommunity = 100, 100 },
		"too few communities can": func(o *LFROptions) { o.Nodes, o.Sizes = 200, Sizes{2, 100, 10} },
		"for a node to be in 9":   func(o *LFROptions) { o.Nodes, o.MinCommunity, o.OverlappingNodes, o.Memberships = 200, 50, 1, 9 },
	} {
		if _, err := LFR(t.Context(), lfrOptions(change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
