package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// lanes is how many vectors one pass over the arcs serves. A node's entries fill a cache line.
const lanes = 8

type lane = [lanes]float64

// walk is the matrix P = D⁻¹A of a random walk on a graph.
type walk struct {
	*graph.Graph
	volume []float64 // D
}

// Volumes returns each node's strength. A node that has none counts as having a loop, and gets 1.
func Volumes(g *graph.Graph) []float64 {
	volume := alloc.Make[float64](g.N())
	for v := range volume {
		volume[v] = g.Strength(uint32(v))
		if volume[v] == 0 {
			volume[v] = 1
		}
	}
	return volume
}

// step sets y to a·Px + b·x − y.
func (w walk) step(y, x []lane, a, b float64) {
	for v := range y {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64 // not an array, which would not stay in registers
		targets, moving := w.Neighbors(uint32(v)), 0.0
		if w.Weights == nil {
			moving = float64(len(targets))
			for _, u := range targets {
				t := &x[u]
				s0, s1, s2, s3, s4, s5, s6, s7 = s0+t[0], s1+t[1], s2+t[2], s3+t[3], s4+t[4], s5+t[5], s6+t[6], s7+t[7]
			}
		} else {
			for i, c := range w.Weights[w.Offsets[v]:w.Offsets[v+1]] {
				t := &x[targets[i]]
				s0, s1, s2, s3 = s0+c*t[0], s1+c*t[1], s2+c*t[2], s3+c*t[3]
				s4, s5, s6, s7 = s4+c*t[4], s5+c*t[5], s6+c*t[6], s7+c*t[7]
				moving += c
			}
		}
		c := a / w.volume[v]
		own, t, r := a+b-c*moving, &x[v], &y[v] // the rest of the volume is loops
		r[0], r[1], r[2], r[3] = c*s0+own*t[0]-r[0], c*s1+own*t[1]-r[1], c*s2+own*t[2]-r[2], c*s3+own*t[3]-r[3]
		r[4], r[5], r[6], r[7] = c*s4+own*t[4]-r[4], c*s5+own*t[5]-r[5], c*s6+own*t[6]-r[6], c*s7+own*t[7]-r[7]
	}
}

// A filter makes the leading vector about e^growth times as large against the unwanted ones, with a polynomial of
// about maxDegree at most.
const growth, maxDegree = 4.0, 30

// filter applies to x's columns a Chebyshev polynomial of P that favours the eigenvalues above 1 − gap.
// It then sets lazy to (I + P)x. A gap of 0 leaves x as it is.
func (w walk) filter(ctx context.Context, x, lazy *mat.Dense, gap float64, workers int) error {
	degree := 0
	if gap > 0 {
		gap = min(max(gap, growth*growth/(2*maxDegree*maxDegree)), 1.5)
		degree = int(math.Ceil(growth / math.Acosh((2+gap)/(2-gap))))
	}
	a, b := 2/(2-gap), gap/(2-gap) // aP + b has the unwanted eigenvalues between -1 and 1
	_, width := x.Dims()
	rooms := make([][]lane, workers)
	return parallel.For(ctx, workers, width/lanes, func(worker, panel int) error {
		if rooms[worker] == nil {
			rooms[worker] = alloc.Make[lane](2 * w.N())
		}
		current, previous := rooms[worker][:w.N()], rooms[worker][w.N():]
		for v := range current {
			current[v], previous[v] = lane(x.RawRowView(v)[panel*lanes:]), lane{}
		}
		for i := 0; i < degree && ctx.Err() == nil; i++ {
			factor := float64(min(i+1, 2))
			w.step(previous, current, factor*a, factor*b)
			current, previous = previous, current
		}
		clear(previous)
		w.step(previous, current, 1, 1)
		for v := range current {
			copy(x.RawRowView(v)[panel*lanes:], current[v][:])
			copy(lazy.RawRowView(v)[panel*lanes:], previous[v][:])
		}
		return ctx.Err()
	})
}

// coarsen puts each node with the neighbour that it is most tied to for their volumes, or with its group.
// It returns the walk between the groups, and each node's group.
func (w walk) coarsen() (walk, []uint32, error) {
	const alone = math.MaxUint32
	group := alloc.Make[uint32](w.N())
	for v := range group {
		group[v] = alone
	}
	var volume []float64
	for v := range uint32(w.N()) {
		if group[v] != alone {
			continue
		}
		partner, tie := v, 0.0
		for arc := w.Offsets[v]; arc < w.Offsets[v+1]; arc++ {
			u := w.Targets[arc]
			size := w.volume[u]
			if group[u] != alone {
				size = volume[group[u]]
			}
			if t := w.Weight(arc) * (1/size + 1/w.volume[v]); t > tie {
				partner, tie = u, t
			}
		}
		if group[partner] == alone {
			group[partner], volume = uint32(len(volume)), append(volume, w.volume[partner])
		}
		if partner != v {
			group[v] = group[partner]
			volume[group[v]] += w.volume[v]
		}
	}
	coarse, err := w.Contracted(group, len(volume))
	return walk{coarse, volume}, group, err
}
