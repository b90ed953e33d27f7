package walktrap

import (
	"sync"

	"github.com/cgdb/cgdb/internal/alloc"
)

// A cache holds the vectors of communities within a number of bytes. It evicts by the clock rule: a vector that was
// used since the hand last passed it is spared once.
type cache struct {
	vectors []vector
	used    []bool
	hand    int
	limit   int64
	// bytes counts the sparse vectors held, and all the dense ones that were ever made.
	bytes int64
	// garbage counts the bytes of the sparse vectors let go since the arena was last compacted.
	garbage int64

	mu    sync.Mutex // guards bytes, the arena and free
	arena arena
	free  [][]float64 // dense vectors that were let go
}

// The arena is compacted once the garbage is one part in garbageShare of the bytes in use.
const garbageShare = 4

func newCache(n int, room int64) *cache {
	limit := room / (garbageShare + 1) * garbageShare
	return &cache{vectors: alloc.Make[vector](n), used: alloc.Make[bool](n), limit: limit, arena: newArena(n, limit)}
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
	c.bytes += int64(8 * n)
	return c.arena.cutDense(n)
}

// newSparse returns a sparse vector whose entries are left over from others. Any goroutine may call it.
func (c *cache) newSparse(count int) vector {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.arena.cutSparse(count, count)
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
// It may move the sparse vectors, so no copy of one outlasts it.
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
	if c.garbage > max(c.bytes/garbageShare, int64(8*c.arena.slabWords)) {
		c.garbage = 0
		c.arena.compact(c.vectors)
	}
}

// A sum turns dense once it has an entry for one node in denseFrom. It is then the quicker to add to and to compare.
const denseFrom = 8

// add moves the vector of one community onto that of another. If either is absent, so is the sum.
// The scratch has an entry for each node, and is all zero before and after.
func (c *cache) add(into, from uint32, scratch []float64, h *secondCore) {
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
	rest := x.addShared(*y, scratch)
	c.reserve(x, len(x.values)+len(rest.values))
	x.nodes = append(x.nodes, rest.nodes...)
	x.values = append(x.values, rest.values...)
}

// reserve moves a sparse vector that has no room for count entries to where it has that and some more.
func (c *cache) reserve(x *vector, count int) {
	if count <= cap(x.values) {
		return
	}
	grown := c.arena.cutSparse(len(x.values), min(count+count/4, len(c.vectors)))
	copy(grown.nodes, x.nodes)
	copy(grown.values, x.values)
	c.bytes += grown.sparseBytes() - x.sparseBytes()
	c.garbage += x.sparseBytes()
	*x = grown
}
