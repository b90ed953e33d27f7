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
	w.undo = w.undo[:0]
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
			node := l.mover(v, own)
			to, score, stay := w.choose(node, labels, l.arcWeights(v), penalty, own)
			if stay < 0 && to == own {
				to = w.vacancy(v, l.n(), node, stay, penalty)
			}
			leaves := one(to != own)
			gain += float64(float64(leaves) * (score - stay))
			choices[i], moving = to, moving|uint64(leaves)<<(i%64)
			if s.local && leaves != 0 {
				w.try(l, v, to)
			}
		}
		for ; moving != 0; moving &= moving - 1 {
			i := bits.TrailingZeros64(moving)
			v, to := batch[i], choices[i]
			made.nodes, made.to = append(made.nodes, v), append(made.to, to)
			if s.wake {
				w.marks.addOutside(l.neighbors(v), w.batch.of(i), to)
			}
		}
	}
	for i, before := range slices.Backward(w.undo) {
		v, to := made.nodes[i], made.to[i]
		label[v], w.slots[before.from].mass, w.slots[to].mass = before.from, before.fromMass, before.toMass
		if l.skew != nil {
			w.skew[before.from], w.skew[to] = before.fromSkew, before.toSkew
		}
	}
	return made, gain
}

// try moves v in the worker's view until the end of the block.
func (w *worker[W]) try(l *level[W], v, to uint32) {
	from, mass := w.label[v], l.mass[v]
	before := saved[W]{from: from, fromMass: w.slots[from].mass, toMass: w.slots[to].mass}
	w.label[v], w.slots[from].mass, w.slots[to].mass = to, before.fromMass-mass, before.toMass+mass
	if l.skew != nil {
		before.fromSkew, before.toSkew = w.skew[from], w.skew[to]
		w.skew[from] -= l.skew[v]
		w.skew[to] += l.skew[v]
	}
	w.undo = append(w.undo, before)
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
