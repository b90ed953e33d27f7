package engine

import (
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
)

// A sweep visits a list of nodes in blocks. Block t sees its own moves at once, and the moves of all blocks up to
// t − lag, but no others. That rule fixes the answer whatever the threads do, and yet needs no barrier: each worker
// keeps its own view of the communities, and brings it up to date from the log before it starts a block.
const (
	lag          = 8
	fewestBlocks = 64 * lag // so that a block misses only a small share of the moves
	largestBlock = 512
	maxSweeps    = 50
)

type move struct{ node, to uint32 }

// block is the log entry of one block of a sweep.
type block struct {
	moves []move
	gain  float64
	done  atomic.Bool
}

// saved is what it takes to undo a move exactly, rounding included.
type saved[W weight] struct {
	from             uint32
	fromMass, toMass W
	fromSkew, toSkew float64
}

// moveNodes moves nodes to the neighbouring community that gains most, starting with the active ones, whose list it
// overwrites. It goes on with the neighbours of those that moved, until a sweep gains less than tolerance.
// It returns the whole gain.
func (e *engine[W]) moveNodes(l *level[W], label, active []uint32, tolerance float64) (float64, error) {
	if len(active) == 0 {
		return 0, nil
	}
	team := e.team(l.arcs)
	err := e.each(l.arcs, len(team), func(_ *worker[W], i int) { team[i].view(l, label, i == 0) })
	total := 0.0
	for sweep := 0; err == nil && sweep < maxSweeps && len(active) > 0; sweep++ {
		var gain float64
		// Early on nearly all nodes move, and it is cheaper to visit all again than to note which.
		wake := sweep > 0 || !e.fresh || l.arcs < serialArcs
		gain, err = e.sweep(l, team, active, wake)
		if total += gain; gain <= tolerance && (wake || gain == 0) {
			break
		}
		if wake {
			active = takeWoken(team, l.n(), active[:0])
		}
	}
	return total, err
}

// view sets up the worker's view of the communities. One worker works on the labels themselves.
func (w *worker[W]) view(l *level[W], label []uint32, inPlace bool) {
	if inPlace {
		w.label = label
	} else {
		w.label = append(resized(w.label, len(label))[:0], label...)
	}
	clear(w.woken[:words(l.n())])
	slots := w.slots[:l.n()]
	clear(slots)
	for v, c := range label {
		slots[c].mass += l.mass[v]
	}
	if l.skew != nil {
		clear(w.skew[:l.n()])
		for v, c := range label {
			w.skew[c] += l.skew[v]
		}
	}
}

func takeWoken[W weight](team []*worker[W], n int, active []uint32) []uint32 {
	for i := range words(n) {
		var word uint64
		for _, w := range team {
			word |= w.woken[i]
			w.woken[i] = 0
		}
		for ; word != 0; word &= word - 1 {
			active = append(active, uint32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return active
}

// sweep visits each active node once, and returns the gain that the moves expected.
func (e *engine[W]) sweep(l *level[W], team []*worker[W], active []uint32, wake bool) (float64, error) {
	work := len(active) * (l.arcs/l.n() + 1)
	size := min(len(active)/fewestBlocks+1, largestBlock)
	if l.n() <= cachedNodes {
		e.random.shuffle(active)
	}
	if work < serialArcs {
		size = len(active)
	}
	count := (len(active) + size - 1) / size
	e.order = identity(resized(e.order, count))
	e.random.shuffle(e.order)
	e.log = resized(e.log, count)
	log := e.log
	clear(log)
	for _, w := range team {
		w.applied = 0
	}

	err := e.each(min(work, l.arcs), count, func(w *worker[W], t int) {
		defer log[t].done.Store(true)
		for needed := t - lag; w.applied <= needed; w.applied++ {
			for !log[w.applied].done.Load() {
				if e.ctx.Err() != nil {
					return
				}
				runtime.Gosched()
			}
			w.apply(l, log[w.applied].moves)
		}
		from := int(e.order[t]) * size
		nodes := active[from:min(from+size, len(active))]
		log[t].moves, log[t].gain = w.visit(l, nodes, e.penalty, wake, e.moves[from:from])
	})
	if err != nil {
		return 0, err
	}
	gain := 0.0
	for t := range log {
		gain += log[t].gain
		for _, w := range team {
			if t >= w.applied {
				w.apply(l, log[t].moves)
			}
		}
	}
	return gain, nil
}

// visit finds the moves of one block and appends them to moves. It leaves the worker's view as it was.
func (w *worker[W]) visit(l *level[W], nodes []uint32, penalty float64, wake bool, moves []move) ([]move, float64) {
	gain, label := 0.0, w.label
	w.undo = w.undo[:0]
	for batch := range slices.Chunk(nodes, prefetchNodes) {
		w.prefetch(l, batch)
		w.prefetchSlots(l, batch)
		for _, v := range batch {
			own, mass, skew := label[v], l.mass[v], 0.0
			if l.skew != nil {
				skew = l.skew[v]
			}
			neighbors := l.neighbors(v)
			candidates := tally(w.slots, w.labelsOf(neighbors, label), l.arcWeights(v))
			best, stay := w.choose(candidates, own, mass, skew, penalty)
			if best.community == own {
				if stay >= -margin*float64(mass)*float64(mass)*penalty {
					continue
				}
				vacant, found := w.vacancy(v, l.n(), mass)
				if !found {
					continue
				}
				best.community = vacant
			}
			to := best.community
			before := saved[W]{from: own, fromMass: w.slots[own].mass, toMass: w.slots[to].mass}
			if l.skew != nil {
				before.fromSkew, before.toSkew = w.skew[own], w.skew[to]
			}
			w.undo, moves = append(w.undo, before), append(moves, move{v, to})
			w.apply(l, moves[len(moves)-1:])
			gain += best.gain
			if wake {
				for _, u := range neighbors {
					w.woken.add(u, label[u] != to)
				}
			}
		}
	}
	for i, m := range slices.Backward(moves) {
		before := &w.undo[i]
		label[m.node], w.slots[before.from].mass, w.slots[m.to].mass = before.from, before.fromMass, before.toMass
		if l.skew != nil {
			w.skew[before.from], w.skew[m.to] = before.fromSkew, before.toSkew
		}
	}
	return moves, gain
}

func (w *worker[W]) apply(l *level[W], moves []move) {
	for _, m := range moves {
		from, mass := w.label[m.node], l.mass[m.node]
		w.label[m.node] = m.to
		w.slots[from].mass -= mass
		w.slots[m.to].mass += mass
		if l.skew != nil {
			w.skew[from] -= l.skew[m.node]
			w.skew[m.to] += l.skew[m.node]
		}
	}
}
