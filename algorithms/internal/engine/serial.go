package engine

import "slices"

// sweepInTurn moves nodes on one thread, for an objective under which neighbours must move one at a time. It visits the
// active nodes in batches, shuffled or in order, and then those that the visits marked, while a sweep gains more than least.
// It returns the gain.
func (e *engine[W]) sweepInTurn(
	l *level[W], active []uint32, shuffled bool, least float64, visit func(w *worker[W], batch []uint32) float64,
) (float64, error) {
	w, total := e.workers[0], 0.0
	marks := w.marks[:words(l.n())]
	clear(marks)
	for i := 0; i < maxSweeps && len(active) > 0; i++ {
		if shuffled {
			e.random.shuffle(active)
		}
		gain := 0.0
		for batch := range slices.Chunk(active, batchNodes) {
			if err := e.ctx.Err(); err != nil {
				return 0, err
			}
			if l.work() >= cachedWork {
				gather(&w.batch, l, batch, l.label) // only to warm the cache: labels must be fresh
			}
			gain += visit(w, batch)
		}
		total += gain
		if gain <= least {
			break
		}
		active = marks.appendTo(active[:0])
		clear(marks)
	}
	return total, nil
}

// ties returns the weight of v's arcs together with its leak, and that of its arcs inside its community.
func (l *level[W]) ties(v uint32) (cut, inner float64) {
	if l.leak != nil {
		cut = l.leak[v]
	}
	own, weights := l.label[v], l.arcWeights(v)
	for i, u := range l.neighbors(v) {
		weight := float64(weightAt(weights, i))
		cut += weight
		inner += float64(weight * float64(one(l.label[u] == own)))
	}
	return cut, inner
}
