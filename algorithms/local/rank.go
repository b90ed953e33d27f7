package local

import (
	"context"
	"math/rand/v2"
	"slices"
)

// leastDegree is the degree that a node counts as having at least. With it, a node that has little rank can be passed
// over without being read.
const leastDegree = 16

// push sets the ranks to personalised PageRank, leaving less than tolerance·max(degree, leastDegree) at each node.
// Degrees rather than strengths keep it free of the weights' scale.
func (r *region) push(ctx context.Context, restart, tolerance float64) {
	due := func(v *node) bool { return v.residual >= tolerance*float64(max(len(v.arcs), leastDegree)) }
	queue := slices.Clone(r.nodes[:r.starts])
	for _, v := range queue {
		v.residual = 1 / float64(r.starts)
		v.queued = true
	}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		v := queue[0]
		r.read(v)
		v.queued = false
		if !due(v) {
			continue
		}
		// What goes round the node's loops comes straight back, so it is summed as a geometric series.
		staying := 1.0
		if len(v.arcs) > 0 {
			staying = 2 * v.loop / v.strength
		}
		passing := v.residual / (1 - (1-restart)*staying)
		v.rank += restart * passing
		v.residual = 0
		r.followAll(v)
		for _, a := range v.arcs {
			a.to.residual += (1 - restart) * passing * (a.weight / v.strength)
			if !a.to.queued && due(a.to) {
				a.to.queued, queue = true, append(queue, a.to)
			}
		}
	}
	for _, v := range r.nodes {
		v.rank += restart * v.residual
	}
}

// toleranceToLeaveStart returns a tolerance at which the start's neighbours get enough rank to be read.
func (r *region) toleranceToLeaveStart() float64 {
	return 1 / float64(4*leastDegree*len(r.nodes))
}

// walk estimates personalised PageRank from the visits of random walks. The first few walks to reach a node end there,
// so that the many nodes which only a stray walk reaches are never read.
func (r *region) walk(ctx context.Context, restart float64, walks int, random *rand.Rand) {
	const visitsToRead = 4
	sums := map[*node][]float64{} // of the weights up to each arc
	for i := 0; i < walks && ctx.Err() == nil; i++ {
		for v := r.nodes[i%r.starts]; ; {
			v.rank++
			if !v.read && v.rank < visitsToRead || random.Float64() < restart {
				break
			}
			r.read(v)
			upTo, known := sums[v]
			if !known {
				sum := 0.0
				for _, a := range v.arcs {
					sum += a.weight
					upTo = append(upTo, sum)
				}
				sums[v] = upTo
			}
			// A draw past the last arc falls on the loops.
			if next, _ := slices.BinarySearch(upTo, random.Float64()*v.strength); next < len(upTo) {
				v = r.follow(&v.arcs[next])
			}
		}
	}
	for _, v := range r.nodes {
		v.rank *= restart / float64(walks)
	}
}
