package algorithms_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
)

// blockGraph draws rates[r][s] edges from group r to group s for each node of a group. Node v is in group v % groups.
func blockGraph(t *testing.T, seed uint64, size int, rates [][]float64, directed bool) *graph.Graph {
	random := rand.New(rand.NewPCG(seed, 0))
	member := func(group int) uint32 { return uint32(random.IntN(size)*len(rates) + group) }
	var edges []graph.Edge
	for r, row := range rates {
		for s, rate := range row {
			for range int(rate * float64(size)) {
				edges = append(edges, graph.Edge{Source: member(r), Target: member(s), Weight: 1})
			}
		}
	}
	return graphtest.Build(t, size*len(rates), edges, directed)
}

func fitBlocks(t *testing.T, g *graph.Graph, o algorithms.BlockModelOptions) (cluster.Partition, float64) {
	t.Helper()
	result, err := algorithms.BlockModel(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	length := result.Details["descriptionLength"].(float64)
	if one := result.Details["oneGroupDescriptionLength"].(float64); !(length <= one) || (length == one) != (result.Partition.Count() <= 1) {
		t.Fatalf("%d groups take %v nats, and one takes %v", result.Partition.Count(), length, one)
	}
	return result.Partition, length
}

func TestBlockModelFindsEachKindOfGroup(t *testing.T) {
	for name, c := range map[string]struct {
		rates    [][]float64
		directed bool
	}{
		"noise":              {[][]float64{{5}}, false},
		"directed noise":     {[][]float64{{5}}, true},
		"communities":        {[][]float64{{6, .5, .5}, {0, 6, .5}, {0, 0, 6}}, false},
		"two sparse modes":   {[][]float64{{0, 5}, {0, 0}}, false},
		"two pairs of modes": {[][]float64{{0, 8, 0, .5}, {0, 0, .5, 0}, {0, 0, 0, 8}, {0, 0, 0, 0}}, false},
		"core and periphery": {[][]float64{{12, 6}, {0, 0}}, false},
		"a chain of flows":   {[][]float64{{0, 6, 0}, {0, 0, 6}, {0, 0, 0}}, true},
		"a cycle of flows":   {[][]float64{{3, 6, 0}, {0, 3, 6}, {6, 0, 3}}, true}, // noise, without its directions
	} {
		for seed := range uint64(2) {
			const size = 300
			found, _ := fitBlocks(t, blockGraph(t, seed, size, c.rates, c.directed), algorithms.BlockModelOptions{Trials: 1})
			right := 0
			for _, members := range found.Cover() {
				counts := make([]int, len(c.rates))
				for _, v := range members {
					counts[int(v)%len(counts)]++
				}
				right += slices.Max(counts)
			}
			if found.Count() != len(c.rates) || right < len(found)*95/100 {
				t.Errorf("%s, seed %d: %d groups, with %d of %d nodes right", name, seed, found.Count(), right, len(found))
			}
		}
	}
}

func TestBlockModelOnDegenerateGraphs(t *testing.T) {
	star := graphtest.Where(t, 500, func(u, v uint32) bool { return min(u, v) == 0 })
	for text, want := range map[string]int{"": 0, "0": 1, "3000": 1, "0-0:5": 1, "0-1": 1, "0>1": 1, "0-1:0 1-2:0": 1, "0-0:100 1-1:100": 2, "0>1:1e9": 1} {
		if found, _ := fitBlocks(t, graphtest.Parse(t, text), algorithms.BlockModelOptions{}); found.Count() != want {
			t.Errorf("%q has %d groups, want %d", text, found.Count(), want)
		}
	}
	if found, _ := fitBlocks(t, star, algorithms.BlockModelOptions{}); found.Count() != 2 || len(found.Cover()[0]) != 1 {
		t.Errorf("a star has the groups %v", found)
	}
}

func TestBlockModelRefusesWeightsThatAreNotCounts(t *testing.T) {
	for text, want := range map[string]string{
		"0-1 1-2:0.25": "weigh 0.25", "0-1 1-1:1.5": "weigh 1.5", "0>1:0.5 1>0:0.5": "weigh 0.5",
		"0-1:6e8 1-1:6e8": "add up to 1.2e+09", "0-1:1e308 1-2:1e308": "add up to",
	} {
		if _, err := algorithms.BlockModel(t.Context(), graphtest.Parse(t, text), algorithms.BlockModelOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestBlockModelTrialsAreNoWorseOnAnyThreads(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 20, 20, 3, 1)
	_, once := fitBlocks(t, g, algorithms.BlockModelOptions{Trials: 1})
	want, best := fitBlocks(t, g, algorithms.BlockModelOptions{Trials: 4, Common: algorithms.Common{Concurrency: 1}})
	if got, _ := fitBlocks(t, g, algorithms.BlockModelOptions{Trials: 4}); best > once || !slices.Equal(got, want) {
		t.Errorf("one trial gives %v and four %v; the same on any threads: %v", once, best, slices.Equal(got, want))
	}
}

func TestBlockModelStopsInEveryStage(t *testing.T) {
	g, _ := graphtest.Planted(t, 1, 4, 100, 5, 1)
	for _, stage := range []string{"merging nodes", "merging groups", "splitting groups", "moving pieces"} {
		ctx, cancel := context.WithCancel(t.Context())
		progress := func(now string, _, _ int64) {
			if ctx.Err() != nil {
				t.Errorf("%s began after a cancellation in %s", now, stage)
			}
			if now == stage {
				cancel()
			}
		}
		if _, err := algorithms.BlockModel(ctx, g, algorithms.BlockModelOptions{Trials: 1, Common: algorithms.Common{Progress: progress}}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", stage, err)
		}
		cancel()
	}
}

// The figures are from single runs of minimize_blockmodel_dl, in graph-tool 2.98.
func TestBlockModelIsAsShortAsGraphToolsOnRealGraphs(t *testing.T) {
	for name, theirs := range map[string]float64{"polblogs": 51309.4, "pgp": 153267.6, "email-Eu-core": 46381.4} {
		if _, ours := fitBlocks(t, graphtest.Shared(t, name), algorithms.BlockModelOptions{}); ours > 1.005*theirs {
			t.Errorf("%s takes %v nats, against %v", name, ours, theirs)
		}
	}
}
