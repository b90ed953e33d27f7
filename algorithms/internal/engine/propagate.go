package engine

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// restlessSweeps is how long a node may leave its label for one that only ties with it. Such moves let labels cross a
// plateau, but they could go on forever.
const restlessSweeps = 30

// Propagate gives each node the label that has most weight among its neighbours, until all have one. It returns the
// connected pieces of the labels.
func Propagate(ctx context.Context, g *graph.Graph, s Settings) (cluster.Partition, error) {
	if g.Weights == nil {
		return propagate(ctx, g, baseLevel[uint32](g, nil), s)
	}
	if total := arcTotal(g); total < 1/hugeTotal || total > hugeTotal {
		g = g.Rescaled()
	}
	return propagate(ctx, g, baseLevel(g, g.Weights), s)
}

func propagate[W weight](ctx context.Context, g *graph.Graph, l *level[W], settings Settings) (cluster.Partition, error) {
	e := newEngine(ctx, l, settings)
	l.mass = hugepage.Make[W](l.n())
	if l.n() == 0 {
		return nil, nil
	}
	team, err := e.look(l)
	s := sweep{active: identity(e.active), local: l.local(), vote: true}
	for i := 0; err == nil && len(s.active) > 0; i++ {
		s.wake, s.restless, s.salt = i > 0 || e.Start != nil, i < restlessSweeps && e.Start == nil, e.random.next()
		// Two neighbours that move at once can swap labels for ever. One at a time, every move gains.
		s.serial = i >= maxSweeps
		_, err = e.sweep(l, team, s)
		if e.report(); s.wake {
			s.active = takeMarks(team, l.n(), s.active[:0])
		}
	}
	if err != nil {
		return nil, err
	}
	return Split(ctx, g, l.label, len(team))
}

// vote returns a label of the greatest weight, drawn at random among equals. Unless restless, own wins a tie.
func (w *worker[W]) vote(own uint32, labels []uint32, weights []W, salt uint64, restless bool) uint32 {
	if weights == nil && len(labels) > 0 {
		// Most nodes soon have one label on most of their arcs, and counting it needs no tallies.
		likely, count := labels[len(labels)/2], uint32(0)
		for _, c := range labels {
			count += one(c == likely)
		}
		if 2*int(count) > len(labels) {
			return likely
		}
	}
	// The low bits of a weight are rounding noise, and make room for the draw.
	const drawBits = 1<<16 - 1
	slots := w.slots
	tally(slots, labels, weights)
	best, bar := own, uint64(drawBits)
	if !restless {
		bar |= math.Float64bits(float64(slots[own].tally) * (1 + margin))
	}
	for _, c := range labels {
		key := math.Float64bits(float64(slots[c].tally))&^drawBits | (uint64(c)+1)*salt>>48
		slots[c].tally = 0
		if key > bar {
			best, bar = c, key
		}
	}
	return best
}
