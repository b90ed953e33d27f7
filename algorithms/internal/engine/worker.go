package engine

// slot holds two figures of a community side by side, so that one cache miss fetches both.
type slot[W weight] struct {
	tally W // the weight of the arcs being looked at that end in the community; 0 between uses
	mass  W
}

// worker is the private memory of one thread.
type worker[W weight] struct {
	slots []slot[W]
	skew  []float64 // for each community, if directed
	met   []uint32  // room for the communities being tallied

	// For moving nodes.
	label   []uint32 // this worker's view of each node's community
	applied int      // how many blocks' moves the view includes
	woken   bitset
	undo    []saved[W]

	// For refining and contracting.
	piece   []uint32
	targets []uint32
	weights []W

	sink uint32   // takes what prefetch reads, so that the compiler keeps the reads
	_    [64]byte // keeps workers off each other's cache lines
}

// labelsOf returns the label of each of the nodes, in w.met.
func (w *worker[W]) labelsOf(nodes, label []uint32) []uint32 {
	if len(nodes) > len(w.met) {
		w.met = make([]uint32, 2*len(nodes)+64)
	}
	labels := w.met[:len(nodes)]
	for i, u := range nodes {
		labels[i] = label[u]
	}
	return labels
}

// tally adds each weight (1 if weights is nil) to the slot of its label, and cuts labels down to those whose slots
// were empty. A label with no weight may be listed twice. The caller must zero the tallies again.
func tally[W weight](slots []slot[W], labels []uint32, weights []W) []uint32 {
	var count uint32
	if weights == nil {
		for _, c := range labels {
			before := slots[c].tally
			slots[c].tally = before + 1
			labels[count] = c
			count += one(before == 0)
		}
		return labels[:count]
	}
	weights = weights[:len(labels)]
	for i, c := range labels {
		before := slots[c].tally
		slots[c].tally = before + weights[i]
		labels[count] = c
		count += one(before == 0)
	}
	return labels[:count]
}

const (
	// cachedNodes is the size up to which a level's labels stay in the processor's cache.
	cachedNodes = 1 << 15
	// prefetchNodes is how many nodes to prefetch for at a time.
	prefetchNodes = 32
)

// prefetch reads the start and end of the nodes' arcs. A loop this tight has many cache misses in flight at once,
// where the real work on each node would wait for them one by one.
func (w *worker[W]) prefetch(l *level[W], nodes []uint32) {
	if l.n() <= cachedNodes {
		return
	}
	sum, last := w.sink, uint32(len(l.targets)-1)
	for _, v := range nodes {
		from, to := min(l.start[v], last), min(l.end[v]-1, last)
		sum += l.targets[from] + l.targets[to] + uint32(l.mass[v])
		if l.weights != nil {
			sum += uint32(l.weights[from] + l.weights[to])
		}
	}
	w.sink = sum
}

// prefetchLabels reads the labels of the nodes' neighbours.
func (w *worker[W]) prefetchLabels(l *level[W], nodes, label []uint32) {
	if l.n() <= cachedNodes*4 {
		return
	}
	sum := w.sink
	for _, v := range nodes {
		for _, u := range l.neighbors(v) {
			sum += label[u]
		}
	}
	w.sink = sum
}

// prefetchSlots reads the slots of the communities of the nodes' neighbours.
func (w *worker[W]) prefetchSlots(l *level[W], nodes []uint32) {
	if l.n() <= cachedNodes*4 {
		return
	}
	var sum W
	slots, label := w.slots, w.label
	for _, v := range nodes {
		for _, u := range l.neighbors(v) {
			sum += slots[label[u]].mass
		}
	}
	w.sink += uint32(sum)
}

type bitset []uint64

func (b bitset) add(v uint32, condition bool) { b[v/64] |= uint64(one(condition)) << (v % 64) }

func (b bitset) has(v uint32) bool { return b[v/64]>>(v%64)&1 != 0 }

func words(n int) int { return (n + 63) / 64 }
