package greedy

import "math"

// A line is the gain of one pair as its owner grows: weight − strength·t, where t is the owner's share of all strength.
type line struct {
	weight   float64
	strength float64 // of the partner when the line was drawn. It can only have grown, so the line is an upper bound.
	pair     uint32
	version  uint32 // of the pair when the line was drawn
}

// at returns the gain. The conversion forbids a fused multiply-add, so that every caller gets the same bits.
func (l *line) at(t float64) float64 { return l.weight - float64(l.strength*t) }

// above orders lines at t. Of two that tie, the one that will fall more slowly is above.
func (l *line) above(other *line, t float64) bool {
	a, b := l.at(t), other.at(t)
	return a > b || a == b && l.strength < other.strength
}

// A kineticHeap keeps the highest line first while t grows. Each entry knows how long the order below it will hold,
// so a step in t costs only as much as the lines that cross, where a plain heap would have to be rebuilt.
type kineticHeap []struct {
	line
	holds float64
}

// advance restores the order at and below entry i for a new, greater t. The other methods need it to be in order.
func (h kineticHeap) advance(i int, t float64) {
	if i < len(h) && h[i].holds < t {
		h.advance(2*i+1, t)
		h.advance(2*i+2, t)
		h.certify(h.sink(i, t), i)
	}
}

func (h *kineticHeap) push(l line, t float64) {
	*h = append(*h, kineticHeap{{line: l}}...)
	entries, i := *h, len(*h)-1
	for ; i > 0 && l.above(&entries[(i-1)/2].line, t); i = (i - 1) / 2 {
		entries[i].line = entries[(i-1)/2].line
	}
	entries[i].line = l
	entries.certify(len(entries)-1, 0)
}

func (h *kineticHeap) pop(t float64) {
	last := len(*h) - 1
	(*h)[0].line = (*h)[last].line
	*h = (*h)[:last]
	if last > 0 {
		h.certify(h.sink(0, t), 0) // where the last entry was, holds may now be too low, which is harmless
	}
}

// sink moves the line at i down to its place, and returns that.
func (h kineticHeap) sink(i int, t float64) int {
	l := h[i].line
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1].above(&h[child].line, t) {
			child++
		}
		if !h[child].above(&l, t) {
			break
		}
		h[i].line, i = h[child].line, child
	}
	h[i].line = l
	return i
}

// certify works out holds afresh from entry i up to its ancestor top.
func (h kineticHeap) certify(i, top int) {
	for ; ; i = (i - 1) / 2 {
		parent, holds := &h[i], math.MaxFloat64
		for c := 2*i + 1; c < min(2*i+3, len(h)); c++ {
			child := &h[c]
			if child.holds < holds {
				holds = child.holds
			}
			if lead, closing := parent.weight-child.weight, parent.strength-child.strength; closing > 0 && lead < holds*closing {
				holds = lead / closing
			}
		}
		parent.holds = holds
		if i == top {
			return
		}
	}
}
