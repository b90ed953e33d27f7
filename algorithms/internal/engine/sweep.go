package engine

// sweep visits the active nodes in blocks, in random order. It returns the gain that the moves expected, and their number.
func (q *quadraticObjective[W]) sweep(s *sweep[W], team []*worker[W], least float64) (gain float64, moved int, err error) {
	size := len(s.active)/fewestBlocks + 1
	s.shared = s.effort >= serialWork
	if s.shared {
		size = max(size, leastBlockWork*len(s.active)/s.effort)
	}
	size = min(size, largestBlock)
	count := (len(s.active) + size - 1) / size
	q.order = identity(resized(q.order, count))
	q.random.shuffle(q.order)
	nodesOf := func(turn int) (nodes []uint32, from int) {
		from = int(q.order[turn]) * size
		return s.active[from:min(from+size, len(s.active))], from
	}
	for _, w := range team {
		w.view = view{label: w.label}
	}
	if !s.shared {
		made := moves{q.first[:0], q.members[:0]}
		for turn := range count {
			nodes, _ := nodesOf(turn)
			gain += team[0].visit(s, nodes, &made)
		}
		for _, w := range team[1:] {
			w.apply(s.level, made)
		}
		return gain, len(made.nodes), q.ctx.Err()
	}

	q.log = resized(q.log, count)
	clear(q.log)
	if s.effort < cachedWork {
		least = 0 // too short a sweep to judge by a part
	}
	if q.Fast { // a sweep that has begun is nearly paid for, so the usual rate judges it
		least = min(least, usualRate*q.total)
	}
	catchUp := func(worker, blocks int) { team[worker].catchUp(s.level, q.log, blocks, least) }
	run := func(worker, turn int) {
		if w, entry := team[worker], &q.log[turn]; !w.stopped {
			nodes, from := nodesOf(turn)
			made := moves{q.first[from:from], q.members[from:from]}
			entry.gain = w.visit(s, nodes, &made)
			entry.moves = made
			w.takeBack(s.level, made)
		}
	}
	err = q.threads.For(q.ctx, len(team), takeTurns(q.ctx, q.log, catchUp, run))
	for i := range q.log {
		moved += len(q.log[i].nodes)
	}
	return team[0].gain, moved, err
}

// catchUp brings the moves of the first so many blocks into the worker's view. The first blocks are a random sample, and
// stop the sweep if they promise less than half of the least gain.
func (w *worker[W]) catchUp(l *level[W], log []block, blocks int, least float64) {
	const sampleShare, smallPart = 12, 2
	for w.applied < blocks {
		entry := &log[w.applied]
		entry.wait()
		w.apply(l, entry.moves)
		w.applied++
		w.gain += entry.gain
		if w.applied == len(log)/sampleShare && w.gain*sampleShare < least/smallPart {
			w.stopped = true
		}
	}
}

func (w *worker[W]) apply(l *level[W], m moves) {
	for i, v := range m.nodes {
		w.move(l, v, m.to[i])
	}
}
