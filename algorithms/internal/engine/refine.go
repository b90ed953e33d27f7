package engine

// refine cuts each of the count communities into connected pieces, writes them to l.parent and returns how many there
// are. All nodes start alone; in turn, each that is still alone joins the piece of its community that gains
// most, if any does. A community is one thread's work, and its pieces get neighbouring numbers, which keeps the
// next level's reads close together.
func (e *engine[W]) refine(l *level[W], count int) (int, error) {
	communities, err := e.groupBy(l.label, count)
	if err != nil {
		return 0, err
	}
	seed, scattered := e.random.next(), l.isScattered()
	err = e.eachGroupRun(l, communities, func(w *worker[W], from, to int) {
		for c := from; c < to; c++ {
			first, members := communities.first[c], communities.of(c)
			if l.work() < cachedWork {
				r := random(seed + uint64(c))
				r.shuffle(members)
			}
			w.refine(l, members, e.penalty, scattered)
			for _, v := range members {
				l.parent[v] = first + w.notes[v] - 1
				w.notes[v] = 0
			}
		}
	})
	if err != nil {
		return 0, err
	}
	return e.renumber(l.parent)
}

// refine notes the piece of each member of one community. Pieces count from 1, by the member that the others joined,
// so that 0 stands for every node of the other communities.
func (w *worker[W]) refine(l *level[W], members []uint32, penalty float64, scattered bool) {
	const outside = 0
	piece := w.notes
	if len(members) == 1 {
		piece[members[0]] = 1
		return
	}
	w.resetSlots(len(members) + 1)
	for i, v := range members {
		piece[v] = uint32(i + 1)
		w.add(uint32(i+1), l, v)
	}
	joined := w.marks[:words(len(members)+1)]
	clear(joined)
	for i, v := range members {
		if scattered && i%batchNodes == 0 {
			gather(&w.batch, l, members[i:min(i+batchNodes, len(members))], piece) // only to warm the cache: pieces must be fresh
		}
		if joined.has(uint32(i + 1)) {
			continue
		}
		best, _, _ := w.choose(l.mover(v, penalty), l.neighbors(v), l.arcWeights(v), piece, outside)
		if best != outside {
			piece[v] = best
			joined.add(best, true)
			w.add(best, l, v)
		}
	}
}
