package engine

import (
	"slices"
	"sync/atomic"
)

// contract returns the level that has one node for each of the count values of l.parent.
func (e *engine[W]) contract(l *level[W], count int) (*level[W], error) {
	children := e.groupBy(l.parent, count)
	most := int(min(uint64(l.arcs), uint64(count)*uint64(count)))
	targets, keepTargets := e.targets.reserve(most)
	weights, keepWeights := e.weights.reserve(most)
	next := &level[W]{start: e.numbers.take(count), end: e.numbers.take(count), mass: e.masses.take(count)}
	if l.skew != nil {
		next.skew = make([]float64, count)
		for v, c := range l.parent {
			next.skew[c] += l.skew[v]
		}
	}

	// Runs are laid out as they finish. Only the places of the arcs depend on that, and no result does.
	var used atomic.Uint32
	err := e.eachGroupRun(l, children, func(w *worker[W], from, to int) {
		w.mergeArcs(l, next, children, from, to)
		size := uint32(len(w.targets))
		base := used.Add(size) - size
		copy(targets[base:], w.targets)
		copy(weights[base:], w.weights)
		for c := from; c < to; c++ {
			next.start[c] += base
			next.end[c] += base
		}
	})
	next.arcs = int(used.Load())
	next.targets, next.weights = targets[:next.arcs], weights[:next.arcs]
	keepTargets(next.arcs)
	keepWeights(next.arcs)
	return next, err
}

// mergeArcs fills in the nodes from up to to of the next level, with their arcs in the worker's buffers.
func (w *worker[W]) mergeArcs(l, next *level[W], children groups, from, to int) {
	targets, weights, slots := w.targets[:0], w.weights[:0], w.slots
	last := children.first[to]
	prefetched := children.first[from]
	for c := from; c < to; c++ {
		start := len(targets)
		var mass W
		for i := children.first[c]; i < children.first[c+1]; i++ {
			if i == prefetched {
				prefetched = min(i+prefetchNodes, last)
				w.prefetch(l, children.members[i:prefetched])
				w.prefetchLabels(l, children.members[i:prefetched], l.parent)
			}
			v := children.members[i]
			mass += l.mass[v]
			neighbors := l.neighbors(v)
			targets = slices.Grow(targets, len(neighbors))
			labels := targets[len(targets):][:len(neighbors)]
			for j, u := range neighbors {
				labels[j] = l.parent[u]
			}
			targets = targets[:len(targets)+len(tally(slots, labels, l.arcWeights(v)))]
		}
		slots[c].tally = 0
		weights = slices.Grow(weights, len(targets)-start)[:len(targets)]
		end := start
		for _, target := range targets[start:] {
			sum := slots[target].tally
			slots[target].tally = 0
			targets[end], weights[end] = target, sum
			end += int(one(sum != 0))
		}
		targets, weights = targets[:end], weights[:end]
		next.start[c], next.end[c], next.mass[c] = uint32(start), uint32(end), mass
	}
	w.targets, w.weights = targets, weights
}
