package sharded

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

type entry struct{ key, value uint64 }

// pairKey sorts by a and then by b.
func pairKey(a, b uint32) uint64 { return uint64(a)<<32 | uint64(b) }

func (e entry) pair() (a, b uint32) { return uint32(e.key >> 32), uint32(e.key) }

// sortEntries is a radix sort, which skips the bits that all keys share. It overwrites what it is given.
func sortEntries(entries []entry) []entry {
	const digitBits, digitMask = 11, 1<<11 - 1
	var varying uint64
	for _, e := range entries {
		varying |= e.key ^ entries[0].key
	}
	spare := make([]entry, len(entries))
	for varying != 0 {
		shift := bits.TrailingZeros64(varying) & 63
		var next [1 << digitBits]uint32
		for _, e := range entries {
			next[e.key>>shift&digitMask]++
		}
		sum := uint32(0)
		for digit, count := range next {
			next[digit], sum = sum, sum+count
		}
		for _, e := range entries {
			digit := e.key >> shift & digitMask
			spare[next[digit]] = e
			next[digit]++
		}
		entries, spare, varying = spare, entries, varying&^(digitMask<<shift)
	}
	return entries
}

// addUp sorts entries, and adds up those with one key. It overwrites what it is given.
func addUp(entries []entry) []entry {
	entries = sortEntries(entries)
	sums := entries[:0]
	for _, e := range entries {
		if last := len(sums) - 1; last >= 0 && sums[last].key == e.key {
			sums[last].value += e.value
		} else {
			sums = append(sums, e)
		}
	}
	return sums
}

// distinct returns the set of some keys in order, and the place of each key in it.
func distinct[T unsigned](keys []T) (set []T, places []uint32) {
	entries := make([]entry, len(keys))
	for i, key := range keys {
		entries[i] = entry{uint64(key), uint64(i)}
	}
	places = make([]uint32, len(keys))
	for _, e := range sortEntries(entries) {
		if len(set) == 0 || set[len(set)-1] != T(e.key) {
			set = append(set, T(e.key))
		}
		places[e.value] = uint32(len(set) - 1)
	}
	return set, places
}

// mix scrambles a number, as SplitMix64 does.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (t *task) hash(name string) uint64 { return mix(xxhash.Sum64String(name) ^ t.Seed) }

// shardOf gives each shard a range of the hashes, so that shards in order hold hashes in order.
func (t *task) shardOf(hash uint64) int {
	shard, _ := bits.Mul64(hash, uint64(t.shards))
	return int(shard)
}

// byShard lists the places below n that belong to each shard, given their hashes.
func (t *task) byShard(n int, hash func(place int) uint64) [][]uint32 {
	places := make([][]uint32, t.shards)
	for place := range n {
		shard := t.shardOf(hash(place))
		places[shard] = append(places[shard], uint32(place))
	}
	return places
}
