package walktrap

import (
	"runtime"
	"sync"

	"github.com/cgdb/cgdb/internal/hugepage"
)

// A cache holds the vectors of communities within a number of bytes. It evicts by the clock rule: a vector that was
// used since the hand last passed it is spared once.
//
// Dense vectors are cut from large slabs and reused. Sparse ones are left to the garbage collector, though while there
// is room to spare they too come from slabs, which saves most page faults.
type cache struct {
	vectors []vector
	used    []bool
	hand    int
	limit   int64
	// bytes counts the sparse vectors held, and all that was ever cut from a slab.
	bytes int64
	// garbage counts the bytes let go since the last collection.
	garbage int64

	mu         sync.Mutex // guards bytes and the slabs
	slab       []float64
	sparseSlab vector
	free       [][]float64
}

// Left alone, the collector lets garbage grow as large as the live data, which would double the memory in use.
// So it is run once the garbage is one part in garbageShare of the limit, or leastGarbage if that is more.
const (
	garbageShare = 4
	leastGarbage = 16 << 20
	largestSlab  = 32 << 20
)

func newCache(n int, room int64) *cache {
	return &cache{vectors: make([]vector, n), used: make([]bool, n), limit: room / (garbageShare + 1) * garbageShare}
}

// newDense returns a dense vector whose values are left over from its last use. Any goroutine may call it.
func (c *cache) newDense() vector {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := len(c.vectors)
	if last := len(c.free) - 1; last >= 0 {
		values := c.free[last]
		c.free = c.free[:last]
		return vector{values: values}
	}
	if len(c.slab) == 0 {
		fit := int(min(largestSlab, c.limit/16) / int64(8*n))
		c.slab = hugepage.Reserve[float64](n * max(min(fit, n), 1))
	}
	values := c.slab[:n:n]
	c.slab, c.bytes = c.slab[n:], c.bytes+int64(8*n)
	return vector{values: values}
}

// cutSparse returns a sparse vector from a slab. Evicting it may free nothing, so its bytes are charged for good, besides
// those charged while it is held. Any goroutine may call it.
func (c *cache) cutSparse(count int) vector {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.sparseSlab.nodes) < count {
		n := int64(len(c.vectors))
		c.sparseSlab = newSparse(max(int(min(n*n/64, largestSlab/32, c.limit/1024)), count))
	}
	x := c.sparseSlab.part(0, count)
	c.sparseSlab, c.bytes = c.sparseSlab.part(count, len(c.sparseSlab.nodes)), c.bytes+x.sparseBytes()
	return x
}

// put stores a vector for a community that has none. Any goroutine may call it.
func (c *cache) put(community uint32, x vector) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.vectors[community], c.used[community] = x, true
	c.bytes += x.sparseBytes()
}

// use reports whether a vector is held, and spares it the next eviction.
func (c *cache) use(community uint32) bool {
	c.used[community] = true
	return !c.vectors[community].absent()
}

func (c *cache) evict(community uint32) {
	x := c.vectors[community]
	if x.dense() {
		c.free = append(c.free, x.values)
	}
	c.vectors[community] = vector{}
	c.bytes, c.garbage = c.bytes-x.sparseBytes(), c.garbage+x.sparseBytes()
}

// tight reports whether new vectors should reuse dense ones even if they could be sparse, for lack of other room.
func (c *cache) tight() bool {
	return len(c.free) > 0 && c.bytes+int64(8*lanes*len(c.vectors)) > c.limit
}

// makeRoom evicts vectors, but never those of a and b, until the given number of new ones fit or none is left.
func (c *cache) makeRoom(count int, a, b uint32) {
	n := len(c.vectors)
	for range 2 * n {
		if missing := count - len(c.free); missing <= 0 || c.bytes+int64(8*n*missing) <= c.limit {
			break
		}
		c.hand = (c.hand + 1) % n
		if at := uint32(c.hand); !c.used[at] && at != a && at != b {
			c.evict(at)
		}
		c.used[c.hand] = false
	}
	if c.garbage > max(c.limit/garbageShare, leastGarbage) {
		c.garbage = 0
		runtime.GC()
	}
}

// A sum turns dense once it has an entry for one node in denseFrom. It is then the quicker to add to and to compare.
const denseFrom = 8

// add moves the vector of one community onto that of another. If either is absent, so is the sum.
// The scratch has an entry for each node, and is all zero before and after.
func (c *cache) add(into, from uint32, scratch []float64, h *helper) {
	defer c.evict(from)
	x, y := &c.vectors[into], &c.vectors[from]
	if x.absent() || y.absent() {
		c.evict(into)
		return
	}
	if y.dense() || len(x.values) < len(y.values) {
		*x, *y = *y, *x
	}
	c.makeRoom(1, into, from)
	sparse := *x
	if !x.dense() && (denseFrom*len(x.values) > len(scratch) || c.tight()) {
		c.evict(into)
		*x = c.newDense()
		h.clear(x.values)
		h.add(sparse, x.values)
	}
	if x.dense() {
		h.add(*y, x.values)
		return
	}
	before := x.sparseBytes()
	x.add(*y, scratch)
	if after := x.sparseBytes(); after != before {
		c.bytes, c.garbage = c.bytes+after-before, c.garbage+before
	}
}
