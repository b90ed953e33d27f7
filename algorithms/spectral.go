package algorithms

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/linalg"
	"github.com/cgdb/cgdb/algorithms/internal/ncut"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// DefaultSpectralThreshold is the default of [SpectralOptions.Threshold]: half the cut of a split made at random.
const DefaultSpectralThreshold = 0.5

// SpectralOptions are the options of [Spectral].
type SpectralOptions struct {
	Common
	// Communities is how many to find; 0 leaves that to Threshold.
	Communities int
	// Threshold is the highest normalised cut, up to 2, at which a part is split in two. It excludes Communities.
	Threshold float64
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// Spectral finds k communities of low normalised cut, Σ_c cut_c/K_c (Shi and Malik, 2000). It places the nodes by the
// leading eigenvectors of the random walk, groups them by k-means, and then moves nodes while that lowers the cut.
// The time grows as edges × k + nodes × k².
//
// A graph in k or more unconnected parts needs no cut: the k − 1 heaviest are a community each and the rest share one.
//
// Without k, it splits each connected part in two, again and again, while it finds a split whose cut within that part
// is at most the threshold. The communities are then connected.
//
// Weights count, a loop adds twice its weight to its node's strength, and directions are ignored.
// The details give the "normalizedCut" and the number of connected "parts".
func Spectral(ctx context.Context, g *graph.Graph, o SpectralOptions) (Result, error) {
	k := o.Communities
	if k < 0 || k > g.N() && g.N() > 0 {
		return Result{}, diag.BadOption("communities must be from 1 to the number of nodes, %d, not %d", g.N(), k)
	}
	if !(o.Threshold >= 0 && o.Threshold <= 2) {
		return Result{}, diag.BadOption("threshold must be above 0 and at most 2, not %v", o.Threshold)
	}
	if k > 0 && o.Threshold > 0 {
		return Result{}, diag.BadOption("spectral takes communities or threshold, not both")
	}
	g = g.Positive()
	if k == 0 {
		return o.bisect(ctx, g)
	}
	parts, err := engine.Components(ctx, g, o.workers())
	if err != nil {
		return Result{}, err
	}
	details := map[string]any{"parts": parts.Count(), "normalizedCut": 0.0}
	if parts.Count() >= k || g.N() == 0 {
		return Result{Partition: heaviestApart(g, parts, k), Details: details}, nil
	}
	rounds := 0
	embedder := linalg.Embedder{K: k, Seed: o.Seed, Workers: o.workers(), Progress: func() {
		o.report("finding eigenvectors", rounds, 0)
		rounds++
	}}
	if err := o.refuseIfTooLarge(g, embedder.Width(), 1); err != nil {
		return Result{}, err
	}
	points, err := embedder.Embed(ctx, g)
	if err != nil {
		return Result{}, err
	}
	labels, cut, err := o.group(ctx, g, points, k)
	if err != nil {
		return Result{}, err
	}
	details["normalizedCut"] = cut
	return Result{Partition: cluster.Renumber(labels), Details: details}, nil
}

// group returns the best k communities that it finds from the points, and their cut. k-means alone is easily misled, so
// it also asks for more groups, by more vectors, and merges those down to k.
func (o SpectralOptions) group(ctx context.Context, g *graph.Graph, points *mat.Dense, k int) ([]uint32, float64, error) {
	n, most := points.Dims()
	counts := slices.Compact([]int{k, most})
	if n*k+len(g.Targets) < 10_000 { // small enough to try every count
		counts = counts[:0]
		for count := k; count <= most; count++ {
			counts = append(counts, count)
		}
	}
	volumes := linalg.Volumes(g)
	found := alloc.Make[[]uint32](len(counts))
	cuts := alloc.Make[float64](len(counts))
	o.report("grouping", 0, 0)
	err := parallel.For(ctx, o.workers(), len(counts), func(_, i int) (err error) {
		if found[i], err = linalg.KMeans(ctx, points.Slice(0, n, 0, counts[i]).(*mat.Dense), volumes, o.workers()); err == nil {
			cuts[i], err = ncut.Lower(ctx, g, volumes, found[i], k)
		}
		return err
	})
	best := floats.MinIdx(cuts)
	return found[best], cuts[best], err
}

// refuseIfTooLarge refuses if finding a block of vectors so many times would take too long or too much memory.
func (o SpectralOptions) refuseIfTooLarge(g *graph.Graph, vectors int, times float64) error {
	n, width := float64(g.N()), float64(vectors)
	steps := 30*width*float64(len(g.Targets)) + 20*n*width*width + 100*width*width*width
	return cmp.Or(refuseIfTooSlow(o.Force, times*steps, "spectral", "leiden"), o.refuseIfOverBudget(o.Force, 24*n*width, "spectral", "leiden"))
}

// heaviestApart merges all but the k − 1 heaviest parts.
func heaviestApart(g *graph.Graph, parts cluster.Partition, k int) cluster.Partition {
	volumes := alloc.Make[float64](parts.Count())
	order, ranks := alloc.Make[uint32](len(volumes)), alloc.Make[uint32](len(volumes))
	for v, c := range parts {
		volumes[c] += g.Strength(uint32(v))
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(volumes[b], volumes[a]) })
	for rank, c := range order {
		ranks[c] = uint32(min(rank, k-1))
	}
	for v, c := range parts {
		parts[v] = ranks[c]
	}
	return cluster.Renumber(parts)
}
