// Package metric measures communities: each one (communities.go), all together (overall.go, modularity.go,
// connected.go), the edges between them (links.go), and one clustering against another (compare*.go).
package metric

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// nodesPerTask is fixed, so that sums of floats come out the same on any number of threads.
const nodesPerTask = 8192

// Modularity returns Σ_c [e_c/m − resolution·Kout_c·Kin_c/m²], where m is the total weight, e_c the weight inside
// community c, and Kout_c and Kin_c the weights that leave and reach its nodes (Leicht and Newman). An undirected edge
// counts half in each direction, which gives Newman's usual form. The result is NaN when nothing weighs anything.
// It uses at most concurrency threads; 0 means all cores.
//
// In a signed graph it is the modularity of the positive pairs less that of the negative ones, each times its share of
// all the weight (Gómez, Jensen and Arenas, 2009).
func Modularity(g *graph.Graph, p cluster.Partition, resolution float64, concurrency int) float64 {
	unit := g.Unit()
	q, weight := modularity(g, p, resolution, unit, concurrency)
	if g.Negative == nil {
		return q
	}
	negativeUnit := g.Negative.Unit()
	negativeQ, negativeWeight := modularity(g.Negative, p, resolution, negativeUnit, concurrency)
	switch {
	case negativeWeight == 0:
		return q
	case weight == 0:
		return -negativeQ
	}
	share := 1 / (1 + negativeWeight/weight*(negativeUnit/unit))
	return float64(share*q) - float64((1-share)*negativeQ)
}

// modularity scores the arcs of one sign, and also returns twice their weight in the given unit.
func modularity(g *graph.Graph, p cluster.Partition, resolution, unit float64, concurrency int) (q, weight float64) {
	n := g.N()
	count := p.Count()
	out, in := alloc.Make[float64](count), alloc.Make[float64](count)
	inside := alloc.Make[float64](n/nodesPerTask + 1)
	var twiceTotal, twiceInside, expected float64

	// Strengths are found in parallel and added up in order, a batch at a time to save memory.
	const tasksPerWorker = 8
	workers := parallel.Workers(concurrency)
	strength := alloc.Make[float64](min(n, workers*tasksPerWorker*nodesPerTask))
	for first := 0; first < n; first += len(strength) {
		batch := strength[:min(len(strength), n-first)]
		_ = parallel.Ranges(context.Background(), workers, len(batch), nodesPerTask, func(_, from, to int) error {
			sum := 0.0
			for i := from; i < to; i++ {
				v := uint32(first + i)
				all, own := arcWeights(g, p, v, unit)
				loop := 2 * (g.Loop(v) / unit)
				batch[i] = all + loop
				sum += own + loop
			}
			inside[(first+from)/nodesPerTask] = sum
			return nil
		})
		for i, total := range batch {
			v := uint32(first + i)
			leaving := total / 2
			if g.Directed() {
				leaving = g.Loop(v) / unit
				for _, weight := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
					leaving += weight / unit
				}
			}
			out[p[v]] += leaving
			in[p[v]] += total - leaving
			twiceTotal += total
		}
	}
	if twiceTotal == 0 {
		return math.NaN(), 0
	}
	for _, sum := range inside {
		twiceInside += sum
	}
	for c := range out {
		expected += out[c] * in[c]
	}
	return twiceInside/twiceTotal - resolution*(4*expected/(twiceTotal*twiceTotal)), twiceTotal
}

// arcWeights returns the weight of all v's arcs, and of those within its community, in the given unit.
func arcWeights(g *graph.Graph, p cluster.Partition, v uint32, unit float64) (all, own float64) {
	community := p[v]
	neighbors := g.Neighbors(v)
	if g.Weights == nil {
		count := 0
		for _, u := range neighbors {
			if p[u] == community {
				count++
			}
		}
		return float64(len(neighbors)) / unit, float64(count) / unit
	}
	for i, weight := range g.Weights[g.Offsets[v]:g.Offsets[v+1]] {
		weight /= unit
		all += weight
		if p[neighbors[i]] == community {
			own += weight
		}
	}
	return all, own
}
