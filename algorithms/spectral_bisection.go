package algorithms

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/linalg"
	"github.com/cgdb/cgdb/algorithms/internal/ncut"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// bisect is [Spectral] without a number of communities. Each round splits all the parts that are left, side by side.
func (o SpectralOptions) bisect(ctx context.Context, g *graph.Graph) (Result, error) {
	embedder := linalg.Embedder{K: 2, Seed: o.Seed, Workers: 1, Progress: func() {}}
	const roundsPerHalving = 4 // as splits are uneven
	if err := o.refuseIfTooLarge(g, embedder.Width(), roundsPerHalving*math.Log2(float64(g.N()+1))); err != nil {
		return Result{}, err
	}
	parts, _, err := subnetwork.ConnectedParts(ctx, g, o.workers())
	if err != nil {
		return Result{}, err
	}
	details := map[string]any{"parts": len(parts)}
	labels := alloc.Make[uint32](g.N())
	for settled := 0; len(parts) > 0; {
		o.report("bisecting", settled, g.N())
		pieces := alloc.Make[[]subnetwork.Part](len(parts))
		err := parallel.For(ctx, o.workers(), len(parts), func(_, i int) (err error) {
			pieces[i], err = o.split(ctx, parts[i], embedder)
			return err
		})
		if err != nil {
			return Result{}, err
		}
		for i, part := range parts {
			if pieces[i] == nil {
				part.Label(labels, nil)
				settled += part.N()
			}
		}
		parts = slices.Concat(pieces...)
	}
	partition := cluster.Renumber(labels)
	details["normalizedCut"] = ncut.Value(g, linalg.Volumes(g), partition)
	return Result{Partition: partition, Details: details}, nil
}

// split returns the connected pieces of the two sides of a part, or nil if the part stays whole.
func (o SpectralOptions) split(ctx context.Context, part subnetwork.Part, embedder linalg.Embedder) ([]subnetwork.Part, error) {
	if part.N() < 2 {
		return nil, nil
	}
	g := part.Positive() // on its own scale, as it may be far lighter than the rest
	vectors, err := embedder.Embed(ctx, g)
	if err != nil {
		return nil, err
	}
	sides, err := ncut.Bisect(ctx, g, linalg.Volumes(g), vectors, cmp.Or(o.Threshold, DefaultSpectralThreshold))
	if err != nil || sides == nil {
		return nil, err
	}
	pieces, err := engine.Components(ctx, g.Filtered(func(v, arc uint32) bool { return sides[v] == sides[g.Targets[arc]] }), 1)
	if err != nil {
		return nil, err
	}
	return part.Divide(pieces), nil
}
