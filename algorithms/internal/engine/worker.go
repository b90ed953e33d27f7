package engine

import "math/bits"

// slot holds two figures of a community side by side, so that one cache miss fetches both.
type slot[W weight] struct {
	tally W // the weight of the arcs being looked at that end in the community; 0 between uses
	mass  W
}

// worker is the private memory of one thread.
type worker[W weight] struct {
	slots []slot[W]
	skew  []float64 // for each community, if directed
	batch batch
	marks bitset

	// For moving nodes.
	view
	undo []saved[W]

	// For refining and contracting.
	scratch []uint32
	targets []uint32
	weights []W
	sums    [64]W

	_ [64]byte // keeps workers off each other's cache lines
}

type bitset []uint64

func words(n int) int { return (n + 63) / 64 }

// add adds v if the condition holds.
func (b bitset) add(v uint32, condition bool) { b[v/64] |= uint64(one(condition)) << (v % 64) }

// addOutside adds the nodes whose labels are not c.
func (b bitset) addOutside(nodes, labels []uint32, c uint32) {
	for i, v := range nodes {
		b.add(v, labels[i] != c)
	}
}

func (b bitset) has(v uint32) bool { return b[v/64]>>(v%64)&1 != 0 }

func (b bitset) appendTo(list []uint32) []uint32 {
	for i, word := range b {
		list = appendBits(list, uint32(64*i), word)
	}
	return list
}

// appendBits appends first+i for each bit i that is set in word.
func appendBits(list []uint32, first uint32, word uint64) []uint32 {
	for ; word != 0; word &= word - 1 {
		list = append(list, first+uint32(bits.TrailingZeros64(word)))
	}
	return list
}

// takeMarks appends the nodes below n that any of the workers has marked, and clears the marks.
func takeMarks[W weight](team []*worker[W], n int, nodes []uint32) []uint32 {
	for i := range words(n) {
		var word uint64
		for _, w := range team {
			word |= w.marks[i]
			w.marks[i] = 0
		}
		nodes = appendBits(nodes, uint32(64*i), word)
	}
	return nodes
}

// cachedNodes is how many nodes or communities have figures that stay in the cache.
const cachedNodes = 1 << 17

// warm reads the slots of the batch's labels, of which there are count in all, unless so few stay in the cache anyway.
func (w *worker[W]) warm(count int) {
	if count <= cachedNodes {
		return
	}
	var sink uint32
	slots := w.slots
	for _, c := range w.batch.labels {
		sink += one(slots[c].tally != 0)
	}
	w.batch.sink += sink
}
