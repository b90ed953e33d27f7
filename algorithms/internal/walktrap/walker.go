package walktrap

import (
	"context"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// lanes is how many walks share a pass over the graph: their values at a node fill one cache line.
const lanes = 8

type row [lanes]float64

// A walker multiplies eight vectors by Pᵗ. Its cost follows the part of the graph that the walks have reached.
type walker struct {
	*chain
	rows, spare []row    // both are zero outside reached
	reached     []uint32 // every node that has a value, and perhaps others
	isReached   []uint8  // 0 or 1, to count without a branch
	expanded    int      // how many of the reached nodes are known to have all their neighbours reached
}

func newWalker(c *chain) *walker {
	n := c.N()
	return &walker{
		chain: c, rows: hugepage.Make[row](n), spare: hugepage.Make[row](n),
		reached: alloc.Make[uint32](n + 1)[:0], isReached: alloc.Make[uint8](n),
	}
}

// walkerBytes is the memory that a walker takes for each node.
const walkerBytes = 2*8*lanes + 4 + 1

// reset makes all the vectors zero.
func (w *walker) reset() {
	if 2*len(w.reached) > w.N() {
		clear(w.rows)
		clear(w.spare)
		clear(w.isReached)
	} else {
		for _, v := range w.reached {
			w.rows[v] = row{}
			w.spare[v] = row{}
			w.isReached[v] = 0
		}
	}
	w.reached = w.reached[:0]
	w.expanded = 0
}

// reach must be called for nodes before they are given values.
func (w *walker) reach(nodes ...uint32) {
	reached, count, isReached := w.reached[:cap(w.reached)], len(w.reached), w.isReached
	for _, v := range nodes {
		reached[count] = v
		count += int(1 - isReached[v])
		isReached[v] = 1
	}
	w.reached = reached[:count]
}

func (w *walker) reachAll() {
	w.reached, w.expanded = w.reached[:w.N()], w.N()
	for v := range w.reached {
		w.isReached[v] = 1
		w.reached[v] = uint32(v)
	}
}

// volume returns the number of arcs at the reached nodes.
func (w *walker) volume() (arcs int) {
	if len(w.reached) == w.N() {
		return len(w.Targets)
	}
	for _, v := range w.reached {
		arcs += w.Degree(v)
	}
	return arcs
}

// walk takes all the steps, and returns how many arcs it read.
func (w *walker) walk(ctx context.Context) (arcs int, err error) {
	for range w.steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		// Pushing along an arc costs about twice what pulling does, but pulling reads them all.
		if volume := w.volume(); 2*volume > len(w.Targets) {
			if w.expanded < w.N() {
				w.reachAll()
			}
			arcs += len(w.Targets)
			w.pull()
		} else {
			arcs += volume
			w.push(volume)
		}
		w.rows, w.spare = w.spare, w.rows
	}
	w.sortReached()
	return arcs, nil
}

func (w *walker) push(volume int) {
	sources := w.reached
	for _, v := range sources {
		w.spare[v].setScaled(&w.rows[v], w.stay[v])
	}
	for _, v := range sources {
		if w.Weights == nil {
			addTo(w.spare, w.Neighbors(v), &w.rows[v])
		} else {
			addWeightedTo(w.spare, w.Neighbors(v), w.Weights[w.Offsets[v]:], &w.rows[v])
		}
	}
	if volume > 3*w.N() { // so many arcs lead nearly everywhere
		w.reachAll()
	} else {
		for _, v := range sources[w.expanded:] {
			w.reach(w.Neighbors(v)...)
		}
		w.expanded = len(sources)
	}
	for _, v := range w.reached {
		w.spare[v].setScaled(&w.spare[v], w.inverse[v])
	}
}

func (w *walker) pull() {
	for v := range uint32(w.N()) {
		if w.Weights == nil {
			w.spare[v].setSum(&w.rows[v], w.stay[v], w.inverse[v], w.rows, w.Neighbors(v))
		} else {
			w.spare[v].setWeightedSum(&w.rows[v], w.stay[v], w.inverse[v], w.rows, w.Neighbors(v), w.Weights[w.Offsets[v]:])
		}
	}
}

// sortReached puts the reached nodes in order, if they are so many that a scan of all nodes pays: whatever follows
// the list then reads memory in one direction.
func (w *walker) sortReached() {
	const fewest = 32
	if fewest*len(w.reached) < w.N() || w.expanded == w.N() {
		return
	}
	reached := w.reached[:cap(w.reached)]
	count := 0
	for v, is := range w.isReached {
		reached[count] = uint32(v)
		count += int(is)
	}
	w.expanded = 0
}
