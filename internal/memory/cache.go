package memory

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// caches is all the caches of a budget.
type caches struct {
	bytes atomic.Int64

	mu   sync.Mutex // is held while any is trimmed
	list []*Cache
}

// Cache is the account of one cache.
type Cache struct {
	budget *Budget
	bytes  atomic.Int64 // counted at the last trim, plus all that was added since
	most   int64
	trim   Trim
}

// Trim evicts until a cache holds at most so many bytes, and returns what it holds.
type Trim func(most int64) (held int64)

// NewCache opens an account, with a bound of its own unless most is 0. Any goroutine may call trim until the account is
// closed, but only one at a time.
func (b *Budget) NewCache(most int64, trim Trim) *Cache {
	c := &Cache{budget: b, most: cmp.Or(most, math.MaxInt64), trim: trim}
	b.caches.mu.Lock()
	defer b.caches.mu.Unlock()
	b.caches.list = append(b.caches.list, c)
	return c
}

// Close leaves the cache's share to the others.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	all := &c.budget.caches
	all.mu.Lock()
	defer all.mu.Unlock()
	all.list = slices.DeleteFunc(all.list, func(other *Cache) bool { return other == c })
	c.budget.recountCaches()
}

// Bytes returns about what the cache holds.
func (c *Cache) Bytes() int64 {
	if c == nil {
		return 0
	}
	return c.bytes.Load()
}

// Add counts bytes that the cache has gained. If the caches are then too large they are trimmed, this one by trim.
func (c *Cache) Add(bytes int64, trim Trim) {
	b := c.budget
	own, all := c.bytes.Add(bytes), b.caches.bytes.Add(bytes)
	if own > c.most || all > b.forCaches() {
		b.trimCaches(b.forCaches(), c, trim)
		process.look() // what was evicted is garbage now
	}
}

// forCaches is half of what is not claimed, since Go lets the heap grow to twice what is in use. They keep a little
// however much is claimed, or each read would load its chunk anew.
func (b *Budget) forCaches() int64 {
	least := max(b.limit, Least) / 32
	if process.squeezed.Load() {
		return least
	}
	return max((b.usable()-b.claimed.Load())/2, least)
}

func (b *Budget) fitCaches() {
	if most := b.forCaches(); b.caches.bytes.Load() > most {
		b.trimCaches(most, nil, nil)
	}
}

// trimCaches takes the same share from each cache, and a little more than is needed so that it is seldom called.
func (b *Budget) trimCaches(most int64, own *Cache, trimOwn Trim) {
	b.caches.mu.Lock()
	defer b.caches.mu.Unlock()
	share := float64(most) / float64(max(b.caches.bytes.Load(), most))
	for _, c := range b.caches.list {
		trim := c.trim
		if c == own {
			trim = trimOwn
		}
		held := c.bytes.Load()
		if allowed := min(int64(float64(held)*share), c.most); allowed < held {
			c.bytes.Store(trim(allowed / 8 * 7))
		}
	}
	b.recountCaches()
}

func (b *Budget) recountCaches() {
	var total int64
	for _, c := range b.caches.list {
		total += c.bytes.Load()
	}
	b.caches.bytes.Store(total)
}
