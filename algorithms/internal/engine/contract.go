package engine

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// contract returns the level that has one node for each of the count values of l.parent.
func (e *engine[W]) contract(l *level[W], count int) (*level[W], error) {
	next := &level[W]{start: e.numbers.take(count), end: e.numbers.take(count), mass: e.masses.take(count)}
	clear(next.mass)
	for v, c := range l.parent {
		next.mass[c] += l.mass[v]
	}
	next.skew, next.leak = cluster.Partition(l.parent).Sums(l.skew), cluster.Partition(l.parent).Sums(l.leak)

	children := e.groupBy(l.parent, count)
	for room := int(min(uint64(l.likelyCrossing()), uint64(count)*uint64(count))); ; room = next.arcs {
		targets, keepTargets := e.targets.reserve(room)
		weights, keepWeights := e.weights.reserve(room)
		// Runs are laid out as they finish. Only the places of the arcs depend on that, and no result does.
		var used atomic.Uint32
		err := e.eachGroupRun(l, children, func(w *worker[W], from, to int) {
			w.mergeArcs(l, next, children, from, to)
			size := uint32(len(w.targets))
			base := used.Add(size) - size
			copy(targets[min(int(base), room):], w.targets)
			copy(weights[min(int(base), room):], w.weights)
			for c := from; c < to; c++ {
				next.start[c] += base
				next.end[c] += base
			}
		})
		if err != nil {
			return nil, err
		}
		next.arcs = int(used.Load())
		if next.arcs <= room { // if not, the guess was low, but now the size is known
			next.targets, next.weights = targets[:next.arcs], weights[:next.arcs]
			keepTargets(next.arcs)
			keepWeights(next.arcs)
			return next, nil
		}
	}
}

// likelyCrossing guesses from a sample, on the high side, how many arcs join nodes of different parents.
func (l *level[W]) likelyCrossing() int {
	const samples = 1024
	if l.arcs < smallArcs {
		return l.arcs
	}
	all, crossing := 1.0, 1.0
	for i := range uint64(samples) {
		v := uint32(mix(i) % uint64(l.n()))
		if neighbors := l.neighbors(v); len(neighbors) > 0 {
			u := neighbors[mix(samples+i)%uint64(len(neighbors))]
			all += float64(len(neighbors))
			crossing += float64(len(neighbors)) * float64(one(l.parent[u] != l.parent[v]))
		}
	}
	return int(min(crossing/all+0.1, 1) * float64(l.arcs))
}

// mergeArcs fills in the nodes from up to to of the next level, with their arcs in the worker's buffers.
func (w *worker[W]) mergeArcs(l, next *level[W], children groups, from, to int) {
	w.targets, w.weights = w.targets[:0], w.weights[:0]
	gathered, last := children.first[from], children.first[to]
	var base uint32 // the first member in the batch
	for c := from; c < to; c++ {
		met := w.scratch[:0]
		for i := children.first[c]; i < children.first[c+1]; i++ {
			if i == gathered {
				base, gathered = i, min(i+batchNodes, last)
				gather(&w.batch, l, children.members[base:gathered], l.parent)
				w.warm(next.n())
			}
			labels := w.batch.of(int(i - base))
			tally(w.slots, labels, l.arcWeights(children.members[i]))
			if len(met) < next.n() {
				met = append(met, labels...)
			}
		}
		if len(met) >= next.n() {
			met = identity(met[:next.n()])
		}
		w.slots[c].tally = 0
		next.start[c] = uint32(len(w.targets))
		w.emit(met)
		next.end[c], w.scratch = uint32(len(w.targets)), met
	}
}

// emit appends an arc to the worker's buffers for each of the labels that has a tally, and zeroes the tallies.
func (w *worker[W]) emit(labels []uint32) {
	slots, count := w.slots, len(w.targets)
	targets := slices.Grow(w.targets, len(labels))[:count+len(labels)]
	weights := slices.Grow(w.weights, len(labels))[:len(targets)]
	sums := &w.sums
	for len(labels) > 0 {
		some := labels[:min(len(labels), 64)]
		var kept uint64
		for i, c := range some {
			sum := slots[c].tally
			slots[c].tally, sums[i%64] = 0, sum
			kept |= uint64(one(sum != 0)) << (i % 64)
		}
		for ; kept != 0; kept &= kept - 1 {
			i := bits.TrailingZeros64(kept)
			targets[count], weights[count] = some[i], sums[i%64]
			count++
		}
		labels = labels[len(some):]
	}
	w.targets, w.weights = targets[:count], weights[:count]
}
