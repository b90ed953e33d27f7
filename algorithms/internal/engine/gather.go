package engine

import "github.com/cgdb/cgdb/internal/alloc"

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
	counting []uint32
	sink     uint32 // takes reads that only warm the cache, so that the compiler keeps them
}

// of returns the labels of the neighbours of the batch's node i.
func (b *batch) of(i int) []uint32 { return b.labels[b.from[i]:b.to[i]] }

// places returns the numbers from 0 up to n. As neighbours, they let a loop that looks labels up read those of a batch.
func (b *batch) places(n int) []uint32 {
	if n > len(b.counting) {
		b.counting = identity(alloc.Make[uint32](2 * n))
	}
	return b.counting[:n]
}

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
	l.prefetchArcs(b, nodes)
	b.labels = resized(b.labels, int(arcs))
	var used uint32
	for i := range from {
		start := used
		used += uint32(copy(b.labels[used:], l.targets[from[i]:to[i]]))
		from[i], to[i] = start, used
	}
	lookUp(b.labels, b.labels, label)
}

// prefetchArcs reads both ends of some nodes' arcs, in loops whose cache misses overlap.
func (l *level[W]) prefetchArcs(b *batch, nodes []uint32) {
	if len(l.targets) == 0 {
		return
	}
	sink, last := b.sink, uint32(len(l.targets)-1)
	for _, v := range nodes {
		sink += l.targets[min(l.start[v], last)] + l.targets[min(l.end[v]-1, last)]
	}
	if l.weights != nil {
		for _, v := range nodes {
			sink += one(l.weights[min(l.start[v], last)] == l.weights[min(l.end[v]-1, last)])
		}
	}
	b.sink = sink
}

// lookUp sets each out[i] to table[keys[i]]. Inlined in a large function, the loop would lose its registers.
//
//go:noinline
func lookUp(out, keys, table []uint32) {
	out = out[:len(keys)]
	i := 0
	for ; i+4 <= len(keys); i += 4 { // four loads before any store are nearly twice as fast
		from, to := keys[i:i+4:i+4], out[i:i+4:i+4]
		to[0], to[1], to[2], to[3] = table[from[0]], table[from[1]], table[from[2]], table[from[3]]
	}
	for ; i < len(keys); i++ {
		out[i] = table[keys[i]]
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
