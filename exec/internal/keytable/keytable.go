// Package keytable is the hash table behind grouping, DISTINCT, joins and IN.
package keytable

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
)

// Table numbers distinct keys in the order of their arrival. Keys are the same if their values are equivalent.
type Table struct {
	charged.Rows
	// entries is open-addressed. Each holds a hash above a key's number plus one, or is 0.
	entries []uint64
	// long holds, for each column, the latest long list and its hash, since rows often share one.
	long    []hashedList
	fetched uint64 // keeps the compiler from dropping loads that only fill the cache
}

type hashedList struct {
	list value.Value
	word uint64
}

// New makes a table for keys of some number of values.
func New(b *charged.Budget, width int) Table { return Table{Rows: b.NewRows(width)} }

// Add returns a key's number, and whether the key is new.
func (t *Table) Add(key []value.Value) (number int, fresh bool) {
	return t.addHashed(key, t.hash(key))
}

// AddAll is add for keys that lie end to end. In a large table each costs two misses of the processor's cache. Loops
// that do nothing else can wait for many of those at once.
func (t *Table) AddAll(numbers []int32, keys []value.Value) {
	const fitsInCache = 1 << 12
	for i := range numbers {
		numbers[i] = int32(t.hash(keys[i*t.Width:][:t.Width]))
	}
	mask := uint32(len(t.entries) - 1)
	if t.Count > fitsInCache {
		var fetched uint64
		for _, hash := range numbers {
			fetched += t.entries[uint32(hash)&mask]
		}
		for _, hash := range numbers {
			if number := uint32(t.entries[uint32(hash)&mask]); uint32(hash)&exactBit == 0 && number > 0 {
				key := t.At(int(number - 1))
				fetched += key[0].Bits() + key[len(key)-1].Bits()
			}
		}
		t.fetched = fetched
	}
	for i, hash := range numbers {
		number, _ := t.addHashed(keys[i*t.Width:][:t.Width], uint32(hash))
		numbers[i] = int32(number)
	}
}

func (t *Table) addHashed(key []value.Value, hash uint32) (number int, fresh bool) {
	if 2*t.Count >= len(t.entries) {
		t.grow()
	}
	entry := t.locate(key, hash)
	if *entry != 0 {
		return int(uint32(*entry) - 1), false
	}
	t.Rows.Add(key)
	*entry = uint64(hash)<<32 | uint64(t.Count)
	return t.Count - 1, true
}

// Find returns a key's number, or -1.
func (t *Table) Find(key []value.Value) int {
	if t.Count == 0 {
		return -1
	}
	return int(uint32(*t.locate(key, t.hash(key)))) - 1
}

// locate returns the entry that has a key or, failing that, the one that would.
func (t *Table) locate(key []value.Value, hash uint32) *uint64 {
	mask := uint32(len(t.entries) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		entry := &t.entries[i]
		if *entry == 0 || uint32(*entry>>32) == hash && (hash&exactBit != 0 || SameKey(t.At(int(uint32(*entry)-1)), key)) {
			return entry
		}
	}
}

func (t *Table) grow() {
	const entryBytes, least = 8, 16
	old, size := t.entries, max(2*len(t.entries), least)
	t.Charge(int64(size) * entryBytes) // the old entries stay until they are collected
	t.entries = make([]uint64, size)
	mask := uint32(size - 1)
	for _, entry := range old {
		if entry != 0 {
			i := uint32(entry>>32) & mask
			for t.entries[i] != 0 {
				i = (i + 1) & mask
			}
			t.entries[i] = entry
		}
	}
}

// Free drops the keys and their charge.
func (t *Table) Free() {
	t.Rows.Free()
	t.entries, t.long = nil, nil
}

// SameKey reports whether two keys are equivalent.
func SameKey(a, b []value.Value) bool {
	for i, x := range a {
		y := b[i]
		if kind := x.Kind(); kind == y.Kind() && (kind == value.KindInt || kind == value.KindNode) {
			if x.Bits() != y.Bits() {
				return false
			}
		} else if !value.Aliased(x, y) && !value.Equivalent(x, y) {
			return false
		}
	}
	return true
}
