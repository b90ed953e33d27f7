package engine

// batchNodes is how many nodes have their neighbours' labels read in one go.
const batchNodes = 32

// batch holds the labels of the neighbours of a few nodes.
//
// Reading labels is where the time goes, since most reads miss the cache. Misses overlap only in a loop whose stores
// go to addresses known in advance, so all of a batch's labels are read before any is tallied. For the same reason,
// the hot loops of this package avoid storing at an index that comes from a value just loaded.
type batch struct {
	labels   []uint32
	from, to [batchNodes]uint32 // the part of labels that belongs to each node
	sink     uint32             // takes reads that only warm the cache, so that the compiler keeps them
}

// of returns the labels of the neighbours of the batch's node i.
func (b *batch) of(i int) []uint32 { return b.labels[b.from[i]:b.to[i]] }

// gather fills the batch for at most batchNodes nodes.
func gather[W weight](b *batch, l *level[W], nodes, label []uint32) {
	if len(nodes) == 0 {
		return
	}
	from, to := b.from[:len(nodes)], b.to[:len(nodes)]
	lowest, highest, arcs := ^uint32(0), uint32(0), uint32(0)
	for i, v := range nodes {
		start, end := l.start[v], l.end[v]
		from[i], to[i] = start, end
		lowest, highest, arcs = min(lowest, start), max(highest, end), arcs+end-start
	}
	if span := highest - lowest; span/2 <= arcs-arcs/4 { // the arcs are nearly side by side
		b.labels = resized(b.labels, int(span))
		lookUp(b.labels, l.targets[lowest:highest], label)
		for i := range from {
			from[i] -= lowest
			to[i] -= lowest
		}
		return
	}
	sink, last := b.sink, uint32(len(l.targets)-1)
	for i := range from {
		sink += l.targets[min(from[i], last)] + l.targets[min(to[i]-1, last)]
	}
	if l.weights != nil {
		for i := range from {
			sink += one(l.weights[min(from[i], last)] == l.weights[min(to[i]-1, last)])
		}
	}
	b.sink, b.labels = sink, resized(b.labels, int(arcs))
	var used uint32
	for i := range from {
		start := used
		used += uint32(copy(b.labels[used:], l.targets[from[i]:to[i]]))
		from[i], to[i] = start, used
	}
	lookUp(b.labels, b.labels, label)
}

// lookUp sets each out[i] to table[keys[i]]. Inlined in a large function, the loop would lose its registers.
//
//go:noinline
func lookUp(out, keys, table []uint32) {
	out = out[:len(keys)]
	for i, key := range keys {
		out[i] = table[key]
	}
}

// tally adds each weight, or 1 if weights is nil, to the slot of its label. The caller must zero the tallies again.
func tally[W weight](slots []slot[W], labels []uint32, weights []W) {
	if weights == nil {
		for _, c := range labels {
			slots[c].tally++
		}
		return
	}
	weights = weights[:len(labels)]
	for i, c := range labels {
		slots[c].tally += weights[i]
	}
}
