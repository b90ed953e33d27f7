package generate

import (
	"context"
	"math/rand/v2"
	"slices"
)

// wiring makes random edges of given degrees. It is the configuration model, but a node takes all its partners in one
// turn, the hubs first. No loop or repeat can then arise, and hubs are served while there is still a choice.
type wiring struct {
	ctx    context.Context
	random *rand.Rand
	edges  []pair
	stubs  []uint32 // a member for each free end; those of members that have had their turn are dropped when drawn
	ends   []end
}

// end is a member's state.
type end struct {
	node, wanted uint32
	partner      uint32 // one above the last member that took it
}

// connect meets nearly all of some demands, which come fewest first. Given each node's communities, it links only nodes
// that share none.
func (w *wiring) connect(members []demand, homes [][]uint32) error {
	w.stubs, w.ends = w.stubs[:0], w.ends[:0]
	for i, d := range members {
		w.ends = append(w.ends, end{node: d.node(), wanted: uint32(d.edges())})
		for range d.edges() {
			w.stubs = append(w.stubs, uint32(i))
		}
	}
	for i := range slices.Backward(members) {
		if err := poll(w.ctx, i); err != nil {
			return err
		}
		w.serve(uint32(i), homes)
	}
	return nil
}

func (w *wiring) serve(member uint32, homes [][]uint32) {
	const patience = 64 // unsuitable draws for each edge wanted
	self := w.ends[member]
	stubs := w.stubs
	refused := 0
	w.ends[member].wanted = 0
	for limit := patience * int(self.wanted); self.wanted > 0 && refused < min(len(stubs), limit); {
		pick := refused + w.random.IntN(len(stubs)-refused)
		if other := &w.ends[stubs[pick]]; other.wanted > 0 {
			if other.partner == member+1 || homes != nil && shareCommunity(homes[self.node], homes[other.node]) {
				stubs[pick], stubs[refused] = stubs[refused], stubs[pick]
				refused++
				continue
			}
			w.edges = append(w.edges, pairOf(self.node, other.node))
			self.wanted, other.wanted, other.partner = self.wanted-1, other.wanted-1, member+1
		}
		stubs[pick] = stubs[len(stubs)-1]
		stubs = stubs[:len(stubs)-1]
	}
	w.stubs = stubs
}
