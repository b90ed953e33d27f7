package engine

// checkpoints is how many times a long sweep asks whether it is worth going on.
const checkpoints = 12

// view is one worker's idea of where the nodes are. The masses that go with it are in the worker's slots.
type view struct {
	label   []uint32
	applied int // how many blocks it includes, with how many moves, of what gain
	moved   int
	gain    float64
	stopped bool // whether, at a checkpoint, that promised less than half of what the sweep must gain
}

// sweep describes one visit to each of the active nodes.
type sweep struct {
	active []uint32
	// wake marks the neighbours that a move may have given a reason to move.
	wake bool
	// local says that neighbours often have near numbers, so that the nodes of a block must see each other's moves.
	local bool
	// least is the gain that makes the sweep worth finishing.
	least float64
}

// moveNodes moves nodes to the neighbouring community that gains most, starting with the active ones, whose list it
// overwrites. It goes on with the neighbours of those that moved, while that pays. It returns the gain.
// Alone says that every node is in a community of its own.
func (e *engine[W]) moveNodes(l *level[W], active []uint32, alone bool) (float64, error) {
	if e.coder != nil {
		return e.coder.moveNodes(any(l).(*level[float64]), active)
	}
	if len(active) == 0 {
		return 0, nil
	}
	team, err := e.look(l)
	s, total := sweep{active: active, local: l.local()}, 0.0
	for i := 0; err == nil && i < maxSweeps && len(s.active) > 0; i++ {
		// While most nodes move, it is cheaper to visit all again than to note which.
		s.wake = !alone || l.arcs < serialArcs || i > 0 && (l.arcs < smallArcs || team[0].moved < l.n()/2)
		if i > 0 || !alone {
			var worthwhile bool
			s.least, worthwhile = e.leastGain(l, total)
			if !worthwhile {
				break
			}
		}
		var gain float64
		gain, err = e.sweep(l, team, s)
		total += gain
		if gain <= s.least || team[0].stopped {
			break
		}
		if s.wake {
			s.active = takeMarks(team, l.n(), s.active[:0])
		}
	}
	return total, err
}

// look returns the workers for a level, each with a view of it.
func (e *engine[W]) look(l *level[W]) ([]*worker[W], error) {
	team := e.team(l.arcs)
	return team, e.each(l.arcs, len(team), func(_ *worker[W], i int) { team[i].look(l, i == 0) })
}

// look sets up the worker's view. One worker works on the labels themselves.
func (w *worker[W]) look(l *level[W], inPlace bool) {
	label := l.label
	if inPlace {
		w.label = label
	} else {
		w.label = resized(w.label, len(label))
		copy(w.label, label)
	}
	clear(w.marks[:words(l.n())])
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

// sweep returns the gain that the moves expected.
func (e *engine[W]) sweep(l *level[W], team []*worker[W], s sweep) (float64, error) {
	if l.arcs < smallArcs { // a large level is read in order within each block
		e.random.shuffle(s.active)
	}
	work := len(s.active) * (l.arcs/l.n() + 1)
	size := min(len(s.active)/fewestBlocks+1, largestBlock)
	if work < serialArcs {
		size, s.local = len(s.active), true
	}
	if work < smallArcs {
		s.least = 0 // too short a sweep to judge by a part
	}
	count := (len(s.active) + size - 1) / size
	e.order = identity(resized(e.order, count))
	e.random.shuffle(e.order)
	e.log = resized(e.log, count)
	clear(e.log)
	for _, w := range team {
		w.view = view{label: w.label}
	}
	catchUp := func(worker, blocks int) { team[worker].catchUp(l, e.log, blocks, s.least) }
	err := runBlocks(e.ctx, len(e.team(min(work, l.arcs))), e.log, catchUp, func(worker, t int) {
		if w, from := team[worker], int(e.order[t])*size; !w.stopped {
			room := moves{e.first[from:from], e.members[from:from]}
			e.log[t].moves, e.log[t].gain = w.visit(l, s.active[from:min(from+size, len(s.active))], s, e.penalty, room)
		}
	})
	if err != nil {
		return 0, err
	}
	for _, w := range team { // those that had no part in a short sweep too
		w.catchUp(l, e.log, count, s.least)
	}
	return team[0].gain, nil
}

// catchUp brings the moves of the first so many blocks into the worker's view.
func (w *worker[W]) catchUp(l *level[W], log []block, blocks int, least float64) {
	for w.applied < blocks {
		entry := &log[w.applied]
		entry.wait()
		w.apply(l, entry.moves)
		w.applied++
		w.moved, w.gain = w.moved+len(entry.nodes), w.gain+entry.gain
		if w.applied%(len(log)/checkpoints+1) == 0 && 2*w.gain*float64(len(log)) < least*float64(w.applied) {
			w.stopped = true
		}
	}
}
