package algorithms_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// plainCut returns the normalised cut between two sets, in the graph of just their nodes.
func plainCut(g *graph.Graph, a, b uint) float64 {
	weight := func(from, to uint) (sum float64) {
		for v := range uint32(g.N()) {
			if holds(from&to, int(v)) {
				sum += 2 * g.Loop(v)
			}
			for i, u := range g.Neighbors(v) {
				if holds(from, int(v)) && holds(to, int(u)) {
					sum += g.Weight(g.Offsets[v] + uint32(i))
				}
			}
		}
		return sum
	}
	cut := weight(a, b)
	if cut == 0 {
		return 0
	}
	return cut/weight(a, a|b) + cut/weight(b, a|b)
}

// comeFromSplits reports whether some series of splits, none above the threshold, gives the communities.
func comeFromSplits(g *graph.Graph, communities []uint, threshold float64) bool {
	for choice := uint(1); choice < 1<<(len(communities)-1); choice++ {
		var sides [2][]uint
		var nodes [2]uint
		for i, members := range communities {
			sides[choice>>i&1] = append(sides[choice>>i&1], members)
			nodes[choice>>i&1] |= members
		}
		if plainCut(g, nodes[0], nodes[1]) <= threshold+1e-9 && comeFromSplits(g, sides[0], threshold) && comeFromSplits(g, sides[1], threshold) {
			return true
		}
	}
	return len(communities) == 1
}

func TestSpectralBisectionAgreesWithExhaustiveSearch(t *testing.T) {
	count, missed := 0, 0
	for seed := range uint64(200) {
		g := graphtest.Random(t, seed, 11, 12+int(seed%25), seed%2 == 0)
		threshold := 0.15 + float64(seed%7)/10 + 1e-6
		result, _ := scored(t, algorithms.Spectral, g, algorithms.SpectralOptions{Threshold: threshold})
		var communities []uint
		for _, members := range result.Partition.Cover() {
			set := maskOf(members)
			communities = append(communities, set)
			count++
			for side := (set - 1) & set; side > 0; side = (side - 1) & set {
				if plainCut(g, side, set&^side) <= threshold {
					missed++
					break
				}
			}
		}
		if !comeFromSplits(g, communities, threshold) || metric.Disconnected(g, result.Partition) > 0 {
			t.Fatalf("seed %d: no splits at %v give %v", seed, threshold, result.Partition)
		}
	}
	t.Logf("%d of %d communities could be split again", missed, count)
	if missed > count/50 { // finding the lowest cut is NP-hard
		t.Fail()
	}
}

func TestSpectralBisectionFindsPlantedGroupsOnAnyThreadCount(t *testing.T) {
	g, truth := graphtest.Planted(t, 1, 13, 60, 8, 1)
	all, _ := scored(t, algorithms.Spectral, g, algorithms.SpectralOptions{})
	one, _ := scored(t, algorithms.Spectral, g, algorithms.SpectralOptions{Common: algorithms.Common{Concurrency: 1}})
	if !slices.Equal(all.Partition, truth) || !reflect.DeepEqual(all, one) {
		t.Errorf("missed the planted groups, or differs on one thread: %v", all.Partition)
	}
	ctx, cancel := context.WithCancel(t.Context())
	o := algorithms.SpectralOptions{}
	o.Progress = func(string, int64, int64) { cancel() }
	if _, err := algorithms.Spectral(ctx, g, o); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

func TestSpectralBisectionStopsAtTheThreshold(t *testing.T) {
	g := graphtest.Parse(t, graphtest.Bridge+" 6") // the bridge's cut is 2/7
	for threshold, want := range map[float64]string{0.28: "012345|6", 0.29: "012|345|6", 2: "0|1|2|3|4|5|6"} {
		result, _ := scored(t, algorithms.Spectral, g, algorithms.SpectralOptions{Threshold: threshold})
		if got := graphtest.Format(result.Partition.Cover()); got != want {
			t.Errorf("at %v: got %s", threshold, got)
		}
		if cut := result.Details["normalizedCut"].(float64); threshold == 0.29 && math.Abs(cut-2.0/7) > 1e-12 {
			t.Errorf("the cut is %v", cut)
		}
	}
	_, err := algorithms.Spectral(t.Context(), g, algorithms.SpectralOptions{Communities: 2, Threshold: 0.3})
	if !strings.Contains(fmt.Sprint(err), "not both") {
		t.Errorf("got %v", err)
	}
}
