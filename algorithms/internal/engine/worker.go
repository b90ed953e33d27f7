package engine

// slot holds two figures of a community side by side, so that one cache miss fetches both.
type slot[W weight] struct {
	tally W // the weight of the arcs being looked at that end in the community; at most the floor between uses
	mass  W
}

// worker is the private memory of one thread.
type worker[W weight] struct {
	slots []slot[W]
	floor W         // stays 0 unless weights are whole
	skew  []float64 // for each community, if directed
	batch batch
	marks bitset
	// notes has a number for each node, and is all 0 between uses. Moving notes what may have changed for a neighbour,
	// and refining notes each member's piece.
	notes []uint32

	// For moving nodes.
	view
	undo []saved[W]

	// For refining and contracting.
	scratch []uint32
	targets []uint32
	weights []W

	_ [64]byte // keeps workers off each other's cache lines
}

func (w *worker[W]) clearTallies() {
	for c := range w.slots {
		w.slots[c].tally = 0
	}
	w.floor = 0
}

// resetSlots zeroes the first n slots. The others are not read until they are reset in turn.
func (w *worker[W]) resetSlots(n int) {
	w.slots = w.slots[:n]
	clear(w.slots)
	w.floor = 0
	if w.skew != nil {
		clear(w.skew[:n])
	}
}

// add counts a node as part of community c.
func (w *worker[W]) add(c uint32, l *level[W], v uint32) {
	w.slots[c].mass += l.mass[v]
	if w.skew != nil {
		w.skew[c] += l.skew[v]
	}
}

// cachedNodes is how many nodes or communities have figures that stay in the cache.
const cachedNodes = 1 << 17

// prefetch reads the labels of some nodes' neighbours, and their slots, in loops whose cache misses overlap.
func (w *worker[W]) prefetch(l *level[W], nodes, label []uint32) {
	gather(&w.batch, l, nodes, label)
	if len(w.slots) <= cachedNodes {
		return
	}
	var sink uint32
	slots := w.slots
	for _, c := range w.batch.labels {
		sink += one(slots[c].tally != 0)
	}
	w.batch.sink += sink
}
