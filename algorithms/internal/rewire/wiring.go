package rewire

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/hugepage"
)

// wiring is where the edges are. Their weights and classes never change, and go by the same index.
type wiring struct {
	ends [][2]uint32
	// slots finds the edge between two nodes, by linear probing. Unlike a Go map's, they can be fetched ahead.
	slots []slot
}

// slot is empty if high is 0, since no edge is a loop.
type slot struct{ low, high, edge uint32 }

func newWiring(edges int) wiring {
	const slotsAnEdge = 3
	return wiring{hugepage.Make[[2]uint32](edges), hugepage.Make[slot](slotsAnEdge*edges + 1)}
}

func (w wiring) copyFrom(other wiring) {
	copy(w.ends, other.ends)
	copy(w.slots, other.slots)
}

// between returns the edge that joins two nodes, if there is one.
func (w wiring) between(u, v uint32) (edge uint32, found bool) {
	s := w.slots[w.find(u, v)]
	return s.edge, s.high != 0
}

// link puts an edge between two nodes, in place of any that is there.
func (w wiring) link(edge uint32, ends [2]uint32) {
	u, v := ends[0], ends[1]
	w.ends[edge] = ends
	w.slots[w.find(u, v)] = slot{min(u, v), max(u, v), edge}
}

// move keeps one end of an edge, and takes the other to another node. The caller unlinks or fills the old place.
func (w wiring) move(edge, kept, to uint32) {
	if w.ends[edge][0] == kept {
		w.link(edge, [2]uint32{kept, to})
	} else {
		w.link(edge, [2]uint32{to, kept})
	}
}

// unlink empties the slot of a pair, and pulls back the later ones that a search would then miss.
func (w wiring) unlink(u, v uint32) {
	gap := w.find(u, v)
	for i := w.after(gap); w.slots[i].high != 0; i = w.after(i) {
		if w.distance(w.home(w.slots[i].low, w.slots[i].high), i) >= w.distance(gap, i) {
			w.slots[gap] = w.slots[i]
			gap = i
		}
	}
	w.slots[gap] = slot{}
}

// find returns the slot of a pair, or the empty one where it would go.
func (w wiring) find(u, v uint32) int {
	low := min(u, v)
	high := max(u, v)
	i := w.home(low, high)
	for w.slots[i].high != 0 && (w.slots[i].low != low || w.slots[i].high != high) {
		i = w.after(i)
	}
	return i
}

func (w wiring) home(u, v uint32) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := (uint64(min(u, v))<<32 | uint64(max(u, v))) * goldenRatio
	home, _ := bits.Mul64((hash^hash>>32)*goldenRatio, uint64(len(w.slots)))
	return int(home)
}

func (w wiring) after(i int) int {
	if i+1 == len(w.slots) {
		return 0
	}
	return i + 1
}

func (w wiring) distance(from, to int) int {
	if to < from {
		return to + len(w.slots) - from
	}
	return to - from
}
