package engine

import "slices"

// refine cuts each of the count communities into connected pieces, writes them to l.parent and returns how many there
// are. All nodes start alone; in random order, each that is still alone joins the piece of its community that gains
// most, if any does. A community is one thread's work, and its pieces get neighbouring numbers, which keeps the
// next level's reads close together.
func (e *engine[W]) refine(l *level[W], label []uint32, count int) (int, error) {
	communities := e.groupBy(label, count)
	place := e.active[:l.n()]
	seed := e.random.next()
	err := e.eachGroupRun(l, communities, func(_ *worker[W], from, to int) {
		for c := from; c < to; c++ {
			order := random(seed + uint64(c))
			order.shuffle(communities.of(c))
		}
		for i := communities.first[from]; i < communities.first[to]; i++ {
			place[communities.members[i]] = i
		}
	})
	if err != nil {
		return 0, err
	}
	e.pieces = resized(e.pieces, l.n())
	err = e.eachGroupRun(l, communities, func(w *worker[W], from, to int) {
		for c := from; c < to; c++ {
			first, members := communities.first[c], communities.of(c)
			for i, piece := range w.refine(l, members, first, place, e.penalty) {
				e.pieces[first+uint32(i)] = first + piece
			}
		}
	})
	if err != nil {
		return 0, err
	}
	pieces := e.renumber(e.pieces)
	for v, i := range place {
		l.parent[v] = e.pieces[i]
	}
	return pieces, nil
}

// refine returns the piece of each member of one community. Member i has the place first+i, and a piece is known by
// the index of the member that the others joined.
func (w *worker[W]) refine(l *level[W], members []uint32, first uint32, place []uint32, penalty float64) []uint32 {
	outside := uint32(len(members)) // stands for every node of the other communities
	w.piece = identity(resized(w.piece, len(members)+1))
	piece, slots := w.piece, w.slots
	if len(members) == 1 {
		return piece[:1]
	}
	for i, v := range members {
		slots[i].mass = l.mass[v]
		if l.skew != nil {
			w.skew[i] = l.skew[v]
		}
	}
	slots[outside].mass = 0
	if l.skew != nil {
		w.skew[outside] = 0
	}
	joined := w.woken[:words(len(members))]
	clear(joined)
	var i uint32
	for batch := range slices.Chunk(members, prefetchNodes) {
		w.prefetch(l, batch)
		w.prefetchLabels(l, batch, place)
		for _, v := range batch {
			if !joined.has(i) {
				labels := w.labelsOf(l.neighbors(v), place)
				for j, at := range labels {
					labels[j] = min(at-first, outside)
				}
				for j, at := range labels {
					labels[j] = piece[at]
				}
				candidates := tally(slots, labels, l.arcWeights(v))
				slots[outside].tally = 0
				skew := 0.0
				if l.skew != nil {
					skew = l.skew[v]
				}
				if best, _ := w.choose(candidates, i, l.mass[v], skew, penalty); best.community != i {
					piece[i] = best.community
					joined.add(best.community, true)
					slots[best.community].mass += l.mass[v]
					if l.skew != nil {
						w.skew[best.community] += skew
					}
				}
			}
			i++
		}
	}
	return piece[:outside]
}
