package pagerank

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// solveUndirected solves (D − damping·A)y = restart by conjugate gradients, where D holds the strengths and is the
// preconditioner too. The visits are Dy. At the usual damping the error shrinks by at least 0.56 a step, where that of
// a simulated walk shrinks by 0.85.
func (w walk) solveUndirected(ctx context.Context) ([]float64, error) {
	const mostBlocks = 256
	n, edges := w.N(), &rows{w.Offsets, w.Targets, w.Weights}
	cuts, order := cut(w.Offsets, mostBlocks), alloc.Make[uint32](n)
	strength, visits, residual := alloc.Make[float64](n), alloc.Make[float64](n), alloc.Clone(w.restart)
	direction, product := hugepage.Make[float64](n), alloc.Make[float64](n)
	norm, off, err := w.eachBlock(ctx, cuts, func(from, to uint32) (sum, off float64) {
		edges.byLength(order[from:to], from)
		for v := from; v < to; v++ {
			if strength[v] = w.Strength(v); strength[v] < leastStrength {
				strength[v] = 1
			}
			direction[v] = residual[v] / strength[v]
			sum += float64(residual[v] * direction[v])
		}
		return sum, 1
	})
	var step, momentum float64
	multiply := func(from, to uint32) (sum, off float64) {
		for _, v := range order[from:to] {
			arriving := edges.dot(v, direction) + float64(2*w.Loop(v)*direction[v])
			product[v] = float64(strength[v]*direction[v]) - float64(w.damping*arriving)
			sum += float64(product[v] * direction[v])
		}
		return sum, 0
	}
	advance := func(from, to uint32) (sum, off float64) {
		for v := from; v < to; v++ {
			visits[v] += float64(step * direction[v] * strength[v])
			residual[v] -= float64(step * product[v])
			product[v] = residual[v] / strength[v] // for turn
			sum += float64(residual[v] * product[v])
			// Each node is held to the tolerance, since it may be scored within a small community.
			off += float64(bit.Of(math.Abs(residual[v]) > tolerance*(math.Abs(visits[v])+w.meanRestart)))
		}
		return sum, off
	}
	turn := func(from, to uint32) (sum, off float64) {
		for v := from; v < to; v++ {
			direction[v] = product[v] + float64(momentum*direction[v])
		}
		return 0, 0
	}
	for off > 0 && err == nil {
		// Only cancellation fails, and the last job reports it too.
		curvature, _, _ := w.eachBlock(ctx, cuts, multiply)
		step = norm / curvature
		before := norm
		norm, off, _ = w.eachBlock(ctx, cuts, advance)
		momentum = norm / before
		_, _, err = w.eachBlock(ctx, cuts, turn)
	}
	for v := range visits {
		visits[v] = max(visits[v], 0)
	}
	return visits, err
}
