package betweenness

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
)

// A search follows the shortest paths from one node. Its inner loops have no branches: they write every candidate and
// move on only past those that count, since which ones do is too random to predict.
type search struct {
	*core
	unseen []uint8 // 1 until the node is queued
	queue  []uint32
	steps  []step    // the arcs that lie on shortest paths, nearest first
	paths  []float64 // how many shortest paths lead to each node
	loads  []float64 // the mass at and beyond each node, for each of its paths

	// For arcs that have lengths.
	distances  []float64
	waiting    heap.Indexed
	candidates []uint32
}

type step struct {
	from uint32
	arc
}

func (s *search) fit(c *core) {
	n := len(c.masses)
	s.core, s.unseen, s.queue = c, zeroed(s.unseen, n), zeroed(s.queue, n+1)
	s.paths, s.loads = zeroed(s.paths, n), zeroed(s.loads, n)
	s.steps = slices.Grow(s.steps[:0], c.pairs+1)[:c.pairs+1]
	for v := range s.unseen {
		s.unseen[v] = 1
	}
	if len(c.lengths) > 0 {
		s.distances, s.candidates = zeroed(s.distances, n), zeroed(s.candidates, n)
		s.waiting.Fit(n)
		floats.AddConst(math.Inf(1), s.distances)
	}
}

// from adds to the sum of each edge, or of each node, the mass of the pairs that start at source and pass through it.
func (s *search) from(source uint32, sums []float64, ofNodes bool) {
	explore := s.byHops
	if len(s.lengths) > 0 {
		explore = s.byLengths
	}
	reached, steps := explore(source)
	paths, loads, masses := s.paths, s.loads, s.masses
	const mostPaths = 1e250
	tooMany := false
	for _, v := range reached {
		tooMany = tooMany || paths[v] > mostPaths
		loads[v] = masses[source] * masses[v] / paths[v]
	}
	switch {
	case tooMany:
		s.spreadInLogarithms(reached, steps, sums, ofNodes)
	case ofNodes:
		for _, step := range slices.Backward(steps) {
			loads[step.from] += loads[step.target]
		}
		for _, v := range reached[1:] { // less the paths that end there
			sums[v] += paths[v] * (loads[v] - masses[source]*masses[v]/paths[v])
		}
	default:
		for _, step := range slices.Backward(steps) {
			load := loads[step.target]
			sums[step.edge] += paths[step.from] * load
			loads[step.from] += load
		}
	}
	for _, v := range reached {
		s.unseen[v], paths[v] = 1, 0
	}
}

// byHops counts the shortest paths from source. It returns the nodes that they reach and their steps, nearest first.
func (s *search) byHops(source uint32) (reached []uint32, steps []step) {
	s.queue[0] = source
	s.unseen[source] = 0
	s.paths[source] = 1
	queued, taken := 1, 0
	for level := 0; level < queued && queued < s.size; {
		first := taken
		for _, v := range s.queue[level:queued] {
			taken = stepsFrom(v, s.arcs[s.offsets[v]:s.offsets[v+1]], s.unseen, s.steps, taken)
		}
		level, queued = queued, s.take(s.steps[first:taken], queued)
	}
	return s.queue[:queued], s.steps[:taken]
}

// stepsFrom appends the arcs that lead to unseen nodes to the first count steps, and returns the new count.
//
//go:noinline
func stepsFrom(v uint32, arcs []arc, unseen []uint8, steps []step, count int) int {
	for _, a := range arcs {
		steps[count] = step{v, a}
		count += int(unseen[a.target])
	}
	return count
}

// take counts the paths that one level's steps extend, queues their targets, and returns the queue's new length.
func (s *search) take(steps []step, queued int) int {
	queue, unseen, paths := s.queue, s.unseen, s.paths
	for _, step := range steps {
		queue[queued] = step.target
		queued += int(unseen[step.target])
		unseen[step.target] = 0
		paths[step.target] += paths[step.from]
	}
	return queued
}

// spreadInLogarithms does the work of from where there are too many paths for a float, as across a large grid.
func (s *search) spreadInLogarithms(reached []uint32, steps []step, sums []float64, ofNodes bool) {
	logs, loads, source := s.paths, s.loads, reached[0]
	for _, v := range reached {
		logs[v], loads[v] = math.Inf(-1), s.masses[source]*s.masses[v]
	}
	logs[source] = 0
	for _, step := range steps {
		high := max(logs[step.from], logs[step.target])
		low := min(logs[step.from], logs[step.target])
		logs[step.target] = high + math.Log1p(math.Exp(low-high))
	}
	for _, step := range slices.Backward(steps) {
		flow := loads[step.target] * math.Exp(logs[step.from]-logs[step.target])
		if !ofNodes {
			sums[step.edge] += flow
		} else if step.from != source {
			sums[step.from] += flow
		}
		loads[step.from] += flow
	}
}
