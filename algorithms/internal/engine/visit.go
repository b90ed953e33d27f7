package engine

import (
	"math"
	"slices"
)

// saved is what it takes to undo a move exactly, rounding included.
type saved[W weight] struct {
	from             uint32
	fromMass, toMass W
	fromSkew, toSkew float64
}

// visit moves each of some nodes where it gains most, appends the moves to made, and returns their gain.
func (w *worker[W]) visit(s *sweep[W], nodes []uint32, made *moves) (total float64) {
	l, label, penalty, leads := s.level, w.label, s.penalty, s.leads
	gathered := false // whether the batch's labels are still right
	for i, v := range nodes {
		if s.scattered && i%batchNodes == 0 {
			w.prefetch(l, nodes[i:min(i+batchNodes, len(nodes))], label)
			gathered = true
		}
		neighbors, labelOf := l.neighbors(v), label
		if gathered {
			neighbors, labelOf = w.batch.places(len(neighbors)), w.batch.of(i%batchNodes)
		}
		own, node := label[v], l.mover(v, penalty)
		var to uint32
		var gain, tie float64
		if len(s.mostHostile) > 0 && l.skew[v] > 0 {
			to, gain, tie = w.chooseWidely(node, neighbors, l.arcWeights(v), labelOf, own, s.mostHostile)
		} else {
			to, gain, tie = w.choose(node, neighbors, l.arcWeights(v), labelOf, own)
		}
		rest := float64(w.slots[own].mass - l.mass[v])
		stay := node.Gain(tie, rest)
		if l.skew != nil {
			stay = node.DirectedGain(tie, rest, w.skew[own]-l.skew[v])
		}
		if gain-stay <= rounding*(math.Abs(tie)+math.Abs(tie-stay)+node.Cost(float64(l.mass[v]))) {
			leads[v] = s.inUnits(stay - gain)
			continue
		}
		leads[v] = 0
		if to == own {
			if to = w.vacancy(l, v, own); to == own {
				continue
			}
		}
		total += gain - stay
		made.nodes, made.to = append(made.nodes, v), append(made.to, to)
		if !s.shared || s.near {
			if s.shared {
				w.save(l, own, to)
			}
			w.move(l, v, to)
			gathered = false
		}
		if s.wakes {
			w.disturb(s, v, own, to)
		}
	}
	return total
}

func (w *worker[W]) move(l *level[W], v, to uint32) {
	from, mass := w.label[v], l.mass[v]
	w.label[v] = to
	w.slots[from].mass -= mass
	w.slots[to].mass += mass
	if l.skew != nil {
		w.skew[from] -= l.skew[v]
		w.skew[to] += l.skew[v]
	}
}

func (w *worker[W]) save(l *level[W], from, to uint32) {
	before := saved[W]{from: from, fromMass: w.slots[from].mass, toMass: w.slots[to].mass}
	if l.skew != nil {
		before.fromSkew, before.toSkew = w.skew[from], w.skew[to]
	}
	w.undo = append(w.undo, before)
}

// takeBack undoes the moves of a block, which the worker's view may include only once its turn comes.
func (w *worker[W]) takeBack(l *level[W], made moves) {
	for i, before := range slices.Backward(w.undo) {
		v, to := made.nodes[i], made.to[i]
		w.label[v], w.slots[before.from].mass, w.slots[to].mass = before.from, before.fromMass, before.toMass
		if l.skew != nil {
			w.skew[before.from], w.skew[to] = before.fromSkew, before.toSkew
		}
	}
	w.undo = w.undo[:0]
}

// disturb notes, at each neighbour of a node that moved, how much of its lead the move may have cost it: twice the arc's
// weight if the node left its community, nothing if it joined it, and otherwise the weight. For a negative arc, the first
// two change places.
func (w *worker[W]) disturb(s *sweep[W], v, from, to uint32) {
	label, notes, marks, weights := w.label, w.notes, w.marks, s.arcWeights(v)
	for i, u := range s.neighbors(v) {
		loss := uint32(1)
		if label[u] == from {
			loss = 2
		}
		if label[u] == to {
			loss = 0
		}
		switch {
		case weights == nil:
			loss *= unitsPerArc
		case weights[i] < 0:
			loss = (2 - loss) * (s.inUnits(-float64(weights[i])) + 1)
		default:
			loss *= s.inUnits(float64(weights[i])) + 1
		}
		marks.add(u, loss != 0)
		notes[u] += loss
	}
}
