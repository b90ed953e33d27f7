package engine

import (
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// contract returns the level that has one node for each of the count values of l.parent, in its children's community.
func (e *engine[W]) contract(l *level[W], count int) (*level[W], error) {
	next := &level[W]{start: e.numbers.take(count), end: e.numbers.take(count), mass: e.masses.take(count), label: e.numbers.take(count)}
	for _, w := range e.workers {
		w.slots = w.slots[:0]
	}
	next.skew, next.leak = cluster.Partition(l.parent).Sums(l.skew), cluster.Partition(l.parent).Sums(l.leak)
	next.size = cluster.Partition(l.parent).Sums(l.size)

	children, err := e.groupBy(l.parent, count)
	if err != nil {
		return nil, err
	}
	scattered := l.isScattered()
	for room := int(min(uint64(l.likelyCrossing()), uint64(count)*uint64(count))); ; room = next.arcs {
		targets, keepTargets := e.targets.reserve(room)
		weights, keepWeights := e.weights.reserve(room)
		// Runs are laid out as they finish. Only the places of the arcs depend on that, and no result does.
		var used atomic.Uint32
		err := e.eachGroupRun(l, children, func(w *worker[W], from, to int) {
			w.mergeArcs(l, next, children, from, to, scattered)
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
	if l.work() < cachedWork {
		return l.arcs
	}
	all, crossing := 1.0, 1.0
	for v, i := range l.sampleArcs(samples) {
		neighbors := l.neighbors(v)
		all += float64(len(neighbors))
		crossing += float64(len(neighbors)) * float64(one(l.parent[neighbors[i]] != l.parent[v]))
	}
	return int(min(crossing/all+0.1, 1) * float64(l.arcs))
}

// mergeArcs fills in the nodes from up to to of the next level, with their arcs in the worker's buffers.
func (w *worker[W]) mergeArcs(l, next *level[W], children groups, from, to int, scattered bool) {
	if len(w.slots) == 0 {
		w.resetSlots(next.n())
	}
	targets, weights, slots := w.targets[:0], w.weights[:0], w.slots
	last := children.first[to]
	// In a loop of their own, these cache misses overlap.
	clear(next.mass[from:to])
	for _, v := range children.members[children.first[from]:last] {
		c := l.parent[v]
		next.mass[c] += l.mass[v]
		next.label[c] = l.label[v]
	}
	for c := from; c < to; c++ {
		first := len(targets)
		for i := children.first[c]; i < children.first[c+1]; i++ {
			if (i-children.first[from])%batchNodes == 0 {
				if coming := children.members[i:min(i+batchNodes, last)]; scattered {
					w.prefetch(l, coming, l.parent)
				} else if l.arcs > cachedNodes {
					l.prefetchArcs(&w.batch, coming)
				}
			}
			v := children.members[i]
			neighbors, parentOf := l.neighbors(v), l.parent
			if scattered {
				neighbors, parentOf = w.batch.places(len(neighbors)), w.batch.of(int(i-children.first[from])%batchNodes)
			}
			targets = meet(slots, slices.Grow(targets, len(neighbors)), neighbors, parentOf, l.arcWeights(v))
		}
		slots[c].tally = 0
		weights = slices.Grow(weights, len(targets)-first)[:len(targets)]
		count := first
		for _, other := range targets[first:] {
			sum := slots[other].tally
			slots[other].tally = 0
			targets[count], weights[count] = other, sum
			count += int(one(sum != 0))
		}
		targets, weights = targets[:count], weights[:count]
		next.start[c], next.end[c] = uint32(first), uint32(count)
	}
	w.targets, w.weights = targets, weights
}

// meet tallies some arcs by the parents of their ends, and appends the parents that had no tally to met, which has room.
//
//go:noinline
func meet[W weight](slots []slot[W], met, neighbors, parent []uint32, weights []W) []uint32 {
	count := len(met)
	met = met[:cap(met)]
	if weights == nil {
		for _, u := range neighbors {
			c := parent[u]
			tally := slots[c].tally
			slots[c].tally, met[count] = tally+1, c
			count += int(one(tally == 0))
		}
		return met[:count]
	}
	weights = weights[:len(neighbors)]
	for i, u := range neighbors {
		c := parent[u]
		tally := slots[c].tally
		slots[c].tally, met[count] = tally+weights[i], c
		count += int(one(tally == 0))
	}
	return met[:count]
}
