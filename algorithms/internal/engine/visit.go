package engine

import (
	"math/bits"
	"slices"
)

// saved is what it takes to undo a move exactly, rounding included.
type saved[W weight] struct {
	from             uint32
	fromMass, toMass W
	fromSkew, toSkew float64
}

// visit finds the moves of one block and appends them to made. It leaves the worker's view as it was.
func (w *worker[W]) visit(l *level[W], nodes []uint32, s sweep, penalty float64, made moves) (moves, float64) {
	w.made, w.undo = made, w.undo[:0]
	gain, label := 0.0, w.label
	var choices [batchNodes]uint32
	for ; len(nodes) > 0; nodes = nodes[min(batchNodes, len(nodes)):] {
		batch := nodes[:min(batchNodes, len(nodes))]
		gather(&w.batch, l, batch, label)
		if !s.local {
			w.warm(l.n())
		}
		var moving uint64 // a bit for each node of the batch
		for i, v := range batch {
			labels := w.batch.of(i)
			if s.local && moving != 0 {
				lookUp(labels, l.neighbors(v), label)
			}
			own := label[v]
			var to uint32
			if s.vote {
				to = w.vote(own, labels, l.arcWeights(v), mix(s.salt+uint64(v))|1, s.restless)
			} else {
				node := l.mover(v, own)
				var score, stay float64
				if to, score, stay = w.choose(node, labels, l.arcWeights(v), penalty, own); stay < 0 && to == own {
					to = w.vacancy(v, l.n(), node, stay, penalty)
				}
				gain += float64(float64(one(to != own)) * (score - stay))
			}
			leaves := one(to != own)
			choices[i], moving = to, moving|uint64(leaves)<<(i%64)
			if s.local && leaves != 0 {
				w.try(l, v, to, labels, &s)
			}
		}
		// Putting off the moves lets the processor work on several nodes at once.
		for ; !s.local && moving != 0; moving &= moving - 1 {
			i := bits.TrailingZeros64(moving)
			w.try(l, batch[i], choices[i], w.batch.of(i), &s)
		}
	}
	for i, v := range slices.Backward(w.made.nodes) {
		before, to := &w.undo[i], w.made.to[i]
		label[v], w.slots[before.from].mass, w.slots[to].mass = before.from, before.fromMass, before.toMass
		if l.skew != nil {
			w.skew[before.from], w.skew[to] = before.fromSkew, before.toSkew
		}
	}
	return w.made, gain
}

// try moves v in the worker's view until the end of the block. Labels are those of its neighbours.
func (w *worker[W]) try(l *level[W], v, to uint32, labels []uint32, s *sweep) {
	from, mass := w.label[v], l.mass[v]
	before := saved[W]{from: from, fromMass: w.slots[from].mass, toMass: w.slots[to].mass}
	w.label[v], w.slots[from].mass, w.slots[to].mass = to, before.fromMass-mass, before.toMass+mass
	if l.skew != nil {
		before.fromSkew, before.toSkew = w.skew[from], w.skew[to]
		w.skew[from] -= l.skew[v]
		w.skew[to] += l.skew[v]
	}
	w.undo, w.made.nodes, w.made.to = append(w.undo, before), append(w.made.nodes, v), append(w.made.to, to)
	if s.wake {
		marks := w.marks
		marks.add(v, s.vote) // a neighbour may be leaving the label unseen, and no later level would mend that
		for i, u := range l.neighbors(v) {
			marks.add(u, labels[i] != to)
		}
	}
}

func (w *worker[W]) apply(l *level[W], m moves) {
	for i, v := range m.nodes {
		from, to, mass := w.label[v], m.to[i], l.mass[v]
		w.label[v] = to
		w.slots[from].mass -= mass
		w.slots[to].mass += mass
		if l.skew != nil {
			w.skew[from] -= l.skew[v]
			w.skew[to] += l.skew[v]
		}
	}
}
