// Package balance splits a graph into parts of bounded mass with a small cut. It contracts the graph (coarsen.go),
// splits the smallest level by recursive bisection (halve.go), and at each level on the way back brings the parts
// within their limits (limits.go) and lowers the cut (refine.go).
package balance

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Solver holds the settings of a run.
type Solver struct {
	Ctx     context.Context
	Workers int
	Seed    uint64
}

// Split returns each node's part, of k, and the mass of the heaviest. That exceeds limit only if no packing was found.
// The graph needs at least k nodes and weights above 0. The result means nothing once Ctx is done.
func (s Solver) Split(g *graph.Graph, mass []float64, k int, limit float64) (parts []uint32, heaviest float64) {
	l := baseLevel(g, mass)
	r := s.solve(l, alloc.Filled[float64](k, limit), true)
	if r.excess() > 0 {
		r = newRefiner(s, l, pack(mass, k), r.limits)
		r.refine()
	}
	r.fillEmptyParts()
	return r.part, slices.Max(r.load)
}

// solve returns refined parts. Unless exact, they may exceed their limits by half a node, which a finer level puts right.
func (s Solver) solve(l *level, limits []float64, exact bool) *refiner {
	k := len(limits)
	smallest := 30 * k
	if k > 2 {
		smallest = max(smallest, 400)
	}
	var r *refiner
	if l.n() > smallest && s.Ctx.Err() == nil {
		if parent, count := s.cluster(l, 2*l.total/float64(smallest)); count < l.n()-l.n()/16 {
			coarse := s.contract(l, parent, count)
			const worthRetrying = 1500 // how the coarse levels fall decides much of the cut, and they are cheap
			tries := 1
			if k <= 16 && l.n() > worthRetrying && count <= worthRetrying {
				tries = 2
			}
			above := s.best(tries, func(s Solver, _ int) *refiner { return s.solve(coarse, limits, false) })
			for v, c := range parent {
				parent[v] = above.part[c]
			}
			r = newRefiner(s, l, parent, limits)
		}
	}
	switch {
	case r != nil:
	case k == 2 && s.Ctx.Err() == nil: // if cancelled, the level may still be large
		r = newRefiner(s, l, s.halve(l, limits), limits)
	default:
		r = newRefiner(s, l, s.bisect(l, limits), limits)
	}
	return r.improve(exact)
}

// each runs tasks side by side, each with a seed of its own. It starts them even when cancelled; they then end quickly.
func (s Solver) each(tasks int, do func(s Solver, task int)) {
	_ = parallel.For(context.WithoutCancel(s.Ctx), s.Workers, tasks, func(_, task int) error {
		do(Solver{s.Ctx, max(s.Workers/tasks, 1), rand.NewPCG(s.Seed, uint64(task)).Uint64()}, task)
		return nil
	})
}

func (s Solver) best(tries int, try func(Solver, int) *refiner) *refiner {
	results := alloc.Make[*refiner](tries)
	s.each(tries, func(s Solver, i int) { results[i] = try(s, i) })
	return slices.MinFunc(results, func(a, b *refiner) int {
		return cmp.Or(cmp.Compare(a.excess(), b.excess()), cmp.Compare(a.cut, b.cut))
	})
}

// bisect splits a level in two, then each side into its half of the parts.
func (s Solver) bisect(l *level, limits []float64) []uint32 {
	k := len(limits)
	if k == 1 || l.n() < 2 || s.Ctx.Err() != nil {
		return alloc.Make[uint32](l.n())
	}
	firsts := []int{0, k / 2, k}
	each := l.total / float64(k)
	each += max(limits[0]-each, 0) / 2 // the other half of the slack is kept for later splits
	side := s.solve(l, []float64{each * float64(k/2), each * float64(k-k/2)}, false).part
	part := alloc.Make[uint32](l.n())
	s.each(2, func(s Solver, i int) {
		half, members := l.induced(side, uint32(i))
		own := limits[firsts[i]:firsts[i+1]]
		for v, p := range s.bisect(half, own) {
			part[members[v]] = p + uint32(firsts[i])
		}
	})
	return part
}
