package engine

// refine cuts each of the count communities into connected pieces, writes them to l.parent and returns how many there
// are. All nodes start alone; in turn, each that is still alone joins the piece of its community that gains
// most, if any does. A community is one thread's work, and its pieces get neighbouring numbers, which keeps the
// next level's reads close together.
func (e *engine[W]) refine(l *level[W], count int) (int, error) {
	communities := e.groupBy(l.label, count)
	place := communities.place
	if l.arcs < smallArcs {
		for c := range count {
			e.random.shuffle(communities.of(c))
		}
		for i, v := range communities.members {
			place[v] = uint32(i)
		}
	}
	e.pieces = resized(e.pieces, l.n())
	err := e.eachGroupRun(l, communities, func(w *worker[W], from, to int) {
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
	lookUp(l.parent, place, e.pieces)
	return pieces, nil
}

// refine returns the piece of each member of one community. Member i has the place first+i, and a piece is known by
// the index of the member that the others joined.
func (w *worker[W]) refine(l *level[W], members []uint32, first uint32, place []uint32, penalty float64) []uint32 {
	outside := uint32(len(members)) // stands for every node of the other communities
	w.scratch = identity(resized(w.scratch, len(members)+1))
	piece, slots := w.scratch, w.slots
	if len(members) == 1 {
		return piece[:1]
	}
	total := 0.0
	for i, v := range members {
		slots[i].mass = l.mass[v]
		total += float64(l.mass[v])
		if l.skew != nil {
			w.skew[i] = l.skew[v]
		}
	}
	slots[outside].mass = 0
	if l.skew != nil {
		w.skew[outside] = 0
	}
	// The penalty breaks ties in favour of light pieces, which in a dense graph leaves pairs that keep nearly all the
	// arcs. In a small community it does little else, so there it is only checked afterwards.
	eager := l.weights == nil && l.skew == nil && l.arcs >= max(smallArcs, denseDegree*l.n()) && penalty*total < 0.01
	tieBreak := penalty * float64(one(!eager))
	joined := w.marks[:words(len(members))]
	clear(joined)
	for base := 0; base < len(members); base += batchNodes {
		batch := members[base:min(base+batchNodes, len(members))]
		gather(&w.batch, l, batch, place)
		for j, at := range w.batch.labels {
			w.batch.labels[j] = min(at-first, outside)
		}
		for j, v := range batch {
			i := uint32(base + j)
			if joined.has(i) {
				continue
			}
			labels := w.batch.of(j)
			lookUp(labels, labels, piece)
			node := w.alone(i)
			best, score, _ := w.choose(node, labels, l.arcWeights(v), tieBreak, outside)
			if eager && score <= 2*penalty*float64(node.mass)*float64(slots[best].mass) {
				best, _, _ = w.choose(node, labels, l.arcWeights(v), penalty, outside)
			}
			if best != i {
				piece[i] = best
				joined.add(best, true)
				w.add(best, node)
			}
		}
	}
	return piece[:outside]
}
