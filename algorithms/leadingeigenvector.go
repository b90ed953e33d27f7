package algorithms

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/algorithms/internal/linalg"
	"github.com/cgdb/cgdb/algorithms/internal/subnetwork"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// LeadingEigenvectorOptions are the options of [LeadingEigenvector].
type LeadingEigenvectorOptions struct {
	Common
	// Communities, if set, stops the splitting at so many. Unconnected parts are apart whatever it is.
	Communities int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// LeadingEigenvector splits each connected part in two by the signs of the leading eigenvector of its modularity matrix,
// and each half again, for as long as a split raises modularity (Newman, 2006). The signs can strand nodes away from
// the rest of their community. Unless Communities is set, each such piece then joins a neighbour or stands alone, which
// only raises modularity; there is no other tuning. Each round of splits reads the edges tens to hundreds of times.
//
// Weights count, a loop adds twice its weight to its node's strength, and directions are ignored.
// The details give the number of "splits".
func LeadingEigenvector(ctx context.Context, g *graph.Graph, o LeadingEigenvectorOptions) (Result, error) {
	if o.Communities < 0 {
		return Result{}, diag.BadOption("communities must be at least 1, not %d", o.Communities)
	}
	const stepsPerArc = 2000
	if err := refuseIfTooSlow(o.Force, stepsPerArc*float64(len(g.Targets)+4*g.N()), "leadingEigenvector", "leiden"); err != nil {
		return Result{}, err
	}
	const tinyArcs = 1 << 14 // done before a second thread would have woken
	g = g.Positive()
	if len(g.Targets) < tinyArcs {
		o.Concurrency = 1
	}
	open, volume, err := subnetwork.ConnectedParts(ctx, g, o.workers())
	if err != nil {
		return Result{}, err
	}
	solvers := slices.Repeat([]linalg.Lanczos{{Memory: o.memory() / 8}}, o.workers())
	labels := alloc.Make[uint32](g.N())
	parts := len(open)
	splits := 0
	settled := 0
	wantsMore := func() bool { return o.Communities == 0 || parts+splits < o.Communities }
	for len(open) > 0 {
		o.report("splitting", settled, g.N())
		halves := alloc.Make[[]subnetwork.Part](len(open))
		err := parallel.For(ctx, o.workers(), len(open), func(worker, i int) (err error) {
			if wantsMore() && open[i].N() > 1 {
				halves[i], err = o.bisect(ctx, open[i], volume, &solvers[worker])
			}
			return err
		})
		if err != nil {
			return Result{}, err
		}
		var next []subnetwork.Part
		for i, s := range open {
			if halves[i] != nil && wantsMore() {
				next = append(next, halves[i]...)
				splits++
			} else {
				s.Label(labels, nil)
				settled += s.N()
			}
		}
		open = next
	}
	if o.Communities == 0 {
		if labels, err = reassignPieces(ctx, g, labels, volume, o.workers()); err != nil {
			return Result{}, err
		}
	}
	return Result{Partition: cluster.Renumber(labels), Details: map[string]any{"splits": splits}}, nil
}

// bisect returns the halves of s, or nil if they would not raise the modularity of a graph of the given volume.
func (o LeadingEigenvectorOptions) bisect(ctx context.Context, s subnetwork.Part, volume float64, solver *linalg.Lanczos) ([]subnetwork.Part, error) {
	// The matrix is A − kkᵀ/2m, less each row's sum on the diagonal. Loops cancel out.
	diagonal := alloc.Make[float64](s.N())
	for v := range uint32(s.N()) {
		diagonal[v] = s.Strengths[v]*s.Volume/volume - (s.Strength(v) - 2*s.Loop(v))
	}
	multiply := func(y, x []float64) error {
		floats.AddScaled(floats.MulTo(y, diagonal, x), -floats.Dot(s.Strengths, x)/volume, s.Strengths)
		return linalg.AddAdjacency(ctx, s.Graph, y, x, o.workers())
	}
	vector, err := solver.Leading(s.N(), o.Seed, multiply)
	if err != nil {
		return nil, err
	}
	// Entries too small to have a sign go with the first that has one.
	const noise = 1e-8
	sign := math.Copysign(1, vector[slices.IndexFunc(vector, func(x float64) bool { return math.Abs(x) > noise })])
	side := cluster.Partition(alloc.Make[uint32](s.N()))
	second := 0.0
	var cut float64
	for v := range uint32(s.N()) {
		if sign*vector[v] < -noise {
			side[v], second = 1, second+s.Strengths[v]
		}
		for arc := s.Offsets[v]; arc < s.Offsets[v+1] && s.Targets[arc] < v; arc++ {
			cut += float64(side[v]^side[s.Targets[arc]]) * s.Weight(arc)
		}
	}
	if expected := second * (s.Volume - second) / volume; expected <= cut*(1+1e-12) {
		return nil, nil
	}
	return s.Divide(side), nil
}

// reassignPieces cuts communities into connected pieces. Each piece but the heaviest of its community joins the
// neighbouring piece with which it gains most, if it gains with any.
func reassignPieces(ctx context.Context, g *graph.Graph, labels []uint32, volume float64, workers int) (cluster.Partition, error) {
	pieces, err := engine.Split(ctx, g, labels, workers)
	if err != nil {
		return nil, err
	}
	cover := pieces.Cover()
	masses, heaviest := alloc.Make[float64](len(cover)), alloc.Make[float64](g.N())
	for v, piece := range pieces {
		masses[piece] += g.Strength(uint32(v))
		heaviest[labels[v]] = max(heaviest[labels[v]], masses[piece])
	}
	joined := cluster.NewUnionFind(len(cover))
	grown := alloc.Make[bool](len(cover))
	for piece, members := range cover {
		if grown[piece] || masses[piece] == heaviest[labels[members[0]]] {
			continue
		}
		own := uint32(piece)
		links := map[uint32]float64{}
		best, bestGain, partner := own, 0.0, own
		for _, v := range members {
			for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
				neighbour := pieces[g.Targets[arc]]
				other := joined.Find(neighbour)
				links[other] += g.Weight(arc)
				if gain := links[other] - masses[own]*masses[other]/volume; other != own && gain > bestGain {
					best, bestGain, partner = other, gain, neighbour
				}
			}
		}
		if joined.Union(own, best) {
			masses[min(own, best)] = masses[own] + masses[best]
			grown[partner] = true
		}
	}
	for v, piece := range pieces {
		pieces[v] = joined.Find(piece)
	}
	return pieces, nil
}
