package betweenness

import (
	"math"
	"slices"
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
}

type step struct {
	from uint32
	arc
}

func (s *search) fit(c *core) {
	n := len(c.masses)
	s.core, s.unseen, s.queue = c, zeroed(s.unseen, n), zeroed(s.queue, n+1)
	s.paths, s.loads = zeroed(s.paths, n), zeroed(s.loads, n)
	s.steps = slices.Grow(s.steps[:0], len(c.arcs)/2+1)[:len(c.arcs)/2+1]
}

// from adds to each edge's sum the mass of the pairs that start at source and pass along it.
func (s *search) from(source uint32, sums []float64) {
	steps := s.explore(source)
	paths := s.paths
	loads := s.loads
	const mostPaths = 1e250
	for _, v := range s.queue[:s.size] {
		if paths[v] > mostPaths {
			s.spreadInLogarithms(source, steps, sums)
			return
		}
		loads[v] = s.masses[source] * s.masses[v] / paths[v]
	}
	for i := len(steps) - 1; i >= 0; i-- {
		step := steps[i]
		load := loads[step.target]
		sums[step.edge] += paths[step.from] * load
		loads[step.from] += load
	}
}

func (s *search) explore(source uint32) []step {
	for v := range s.unseen {
		s.unseen[v] = 1
	}
	clear(s.paths)
	s.queue[0] = source
	s.unseen[source] = 0
	s.paths[source] = 1
	for level, queued, taken := 0, 1, 0; ; {
		if queued == s.size {
			return s.steps[:taken]
		}
		first := taken
		for _, v := range s.queue[level:queued] {
			taken = stepsFrom(v, s.arcs[s.offsets[v]:s.offsets[v+1]], s.unseen, s.steps, taken)
		}
		level, queued = queued, s.take(s.steps[first:taken], queued)
	}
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
func (s *search) spreadInLogarithms(source uint32, steps []step, sums []float64) {
	logs, loads := s.paths, s.loads
	for v := range logs {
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
		sums[step.edge] += flow
		loads[step.from] += flow
	}
}
