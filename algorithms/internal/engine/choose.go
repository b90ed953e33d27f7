package engine

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
)

// rounding is the share of a node's tie and penalty by which a move must win, so that rounding never breaks a tie.
const rounding = 1e-10

// choose finds the community that a node gains most by joining, other than the barred one, among those that label gives
// its neighbours. If none gains anything it returns the barred one and 0. It also returns the node's tie to the barred one.
func (w *worker[W]) choose(node quadratic.Mover, neighbors []uint32, weights []W, label []uint32, barred uint32) (best uint32, gain, tie float64) {
	if w.skew != nil || !isInteger[W]() {
		return w.chooseAndClear(node, neighbors, weights, label, barred)
	}
	floor, slots := w.floor, w.slots
	var bits int64
	if weights == nil {
		best, bits = bestByCount(slots, neighbors, label, node, floor, barred)
		w.floor += W(len(neighbors))
	} else {
		best, bits, w.floor = bestByWeight(slots, neighbors, label, weights, node, floor, barred)
	}
	tie = float64(max(slots[barred].tally, floor) - floor)
	if w.floor > math.MaxInt32 {
		w.clearTallies()
	}
	return best, math.Float64frombits(uint64(bits)), tie
}

// The two loops below take most of a search's time. Each tallies and scores in one pass, as a community's gain only rises
// while its tally does. Tallies count up from a floor that then rises above them, so they need no clearing. Gains above
// zero order as their bits do, and integers are compared without a branch. As functions of their own, the loops keep all
// their values in registers.

//go:noinline
func bestByCount[W weight](slots []slot[W], neighbors, label []uint32, node quadratic.Mover, floor W, barred uint32) (best uint32, bar int64) {
	best = barred
	for _, u := range neighbors {
		c := label[u]
		s := &slots[c]
		tally := max(s.tally, floor) + 1
		s.tally = tally
		bits := int64(math.Float64bits(node.Gain(float64(tally-floor), float64(s.mass))))
		if c == barred {
			bits = 0
		}
		if bits > bar {
			best, bar = c, bits
		}
	}
	return best, bar
}

//go:noinline
func bestByWeight[W weight](slots []slot[W], neighbors, label []uint32, weights []W, node quadratic.Mover, floor W, barred uint32) (best uint32, bar int64, top W) {
	best, top, weights = barred, floor, weights[:len(neighbors)]
	for i, u := range neighbors {
		c := label[u]
		s := &slots[c]
		tally := max(s.tally, floor) + weights[i]
		s.tally = tally
		top += weights[i]
		bits := int64(math.Float64bits(node.Gain(float64(tally-floor), float64(s.mass))))
		if c == barred {
			bits = 0
		}
		if bits > bar {
			best, bar = c, bits
		}
	}
	return best, bar, top
}

// chooseAndClear is choose for weights that are not whole, which would lose their precision on a floor.
func (w *worker[W]) chooseAndClear(node quadratic.Mover, neighbors []uint32, weights []W, label []uint32, barred uint32) (best uint32, gain, tie float64) {
	w.scratch = resized(w.scratch, len(neighbors))
	labels, slots, skew := w.scratch, w.slots, w.skew
	lookUp(labels, neighbors, label)
	tally(slots, labels, weights)
	tie, slots[barred].tally = float64(slots[barred].tally), 0
	if skew == nil {
		best, bits := bestAndClear(slots, labels, node, barred)
		return best, math.Float64frombits(uint64(bits)), tie
	}
	best = barred
	for _, c := range labels {
		s := &slots[c]
		if g := node.DirectedGain(float64(s.tally), float64(s.mass), skew[c]); g > gain && s.tally > 0 {
			best, gain = c, g
		}
		s.tally = 0
	}
	return best, gain, tie
}

// bestAndClear zeroes the tallies. A label that comes again then has no weight, and cannot win.
//
//go:noinline
func bestAndClear[W weight](slots []slot[W], labels []uint32, node quadratic.Mover, best uint32) (uint32, int64) {
	var bar int64
	for _, c := range labels {
		s := &slots[c]
		bits := int64(math.Float64bits(node.Gain(float64(s.tally), float64(s.mass))))
		s.tally = 0
		if bits > bar {
			best, bar = c, bits
		}
	}
	return best, bar
}

// vacancy returns a community with no mass or skew, for a node that is better off alone. If it finds none it
// returns the node's own. Few probes are needed unless nearly every node is alone already.
func (w *worker[W]) vacancy(l *level[W], v, own uint32) uint32 {
	const probes = 16
	n, little := l.n(), rounding*float64(l.mass[v])
	if l.skew != nil {
		little = max(little, rounding*l.skew[v])
	}
	for probe := range uint64(probes) {
		c := uint32(mix(uint64(v)*probes+probe) % uint64(n))
		if n <= probes {
			c = (v + uint32(probe)) % uint32(n)
		}
		if float64(w.slots[c].mass) < little && (l.skew == nil || w.skew[c] < little) {
			return c
		}
	}
	return own
}
