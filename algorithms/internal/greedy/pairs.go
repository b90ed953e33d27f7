package greedy

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/alloc"
)

// A pair is two adjacent communities. Pair 0 is none.
type pair struct {
	low, high uint32  // equal once the pair is gone
	next      uint32  // in its bucket
	version   uint32  // grows whenever the pair's line is replaced
	weight    float64 // of the edges between the two
}

func (p *pair) gone() bool              { return p.low == p.high }
func (p *pair) other(end uint32) uint32 { return p.low ^ p.high ^ end }

// A pairTable finds pairs by their ends. The chains run through the pairs, which is several times as fast as a map.
type pairTable struct {
	pairs   []pair
	buckets []uint32
	shift   int
}

func newPairTable(count int) pairTable {
	size := bits.Len(uint(count))
	return pairTable{alloc.Make[pair](count + 1), alloc.Make[uint32](1 << size), 64 - size}
}

// find returns the place that holds the number of the pair of a and b, or 0 if there is none.
func (t *pairTable) find(a, b uint32) *uint32 {
	const golden = 0x9e3779b97f4a7c15
	low := min(a, b)
	high := max(a, b)
	place := &t.buckets[(uint64(low)<<32|uint64(high))*golden>>t.shift]
	for *place != 0 && (t.pairs[*place].low != low || t.pairs[*place].high != high) {
		place = &t.pairs[*place].next
	}
	return place
}

// add adds weight between a and b, and returns their pair. If they had none, the spare pair, which is gone, becomes it.
func (t *pairTable) add(a, b uint32, weight float64, spare uint32) uint32 {
	place := t.find(a, b)
	if *place == 0 {
		*place, t.pairs[spare] = spare, pair{low: min(a, b), high: max(a, b), version: t.pairs[spare].version}
	}
	t.pairs[*place].weight += weight
	return *place
}

func (t *pairTable) remove(id uint32) {
	p := &t.pairs[id]
	*t.find(p.low, p.high) = p.next
	p.high = p.low
	p.version++
}
