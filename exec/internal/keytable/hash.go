package keytable

import (
	"github.com/cgdb/cgdb/internal/value"
)

// hash gives equivalent keys the same number.
func (t *Table) hash(key []value.Value) uint32 {
	const longList = 16
	if hash, ok := exactHash(key); ok {
		return hash
	}
	var hash uint64
	for i, v := range key {
		switch kind := v.Kind(); {
		case kind == value.KindInt || kind == value.KindNode:
			hash = value.MixHash(hash, v.Bits())
		case len(v.List()) < longList:
			hash = value.MixHash(hash, value.Hash(v))
		default:
			if t.long == nil {
				t.long = make([]hashedList, len(key))
			}
			if !value.Aliased(v, t.long[i].list) {
				t.long[i] = hashedList{v, value.Hash(v)}
			}
			hash = value.MixHash(hash, t.long[i].word)
		}
	}
	return uint32(hash>>32) &^ exactBit
}

// exactBit marks a hash that no other key has, which saves fetching the key to compare it.
const exactBit = 1 << 31

// exactHash packs a key of nodes and small whole numbers into 30 bits, and scrambles those in a way that can be undone.
func exactHash(key []value.Value) (hash uint32, ok bool) {
	width := [...]uint32{0, 30, 15, 10, 0}[min(len(key), 4)] // for a number and a bit that tells a node
	for _, v := range key {
		word, kind := v.Bits(), v.Kind()
		if kind == value.KindFloat && float64(uint32(v.Float())) == v.Float() {
			word, kind = uint64(v.Float()), value.KindInt
		}
		if kind != value.KindInt && kind != value.KindNode || word >= 1<<width/2 {
			return 0, false
		}
		hash = hash<<width | uint32(word)<<1
		if kind == value.KindNode {
			hash |= 1
		}
	}
	const odd = 0x2c1b3c6d
	hash = hash * odd &^ exactBit
	hash = (hash ^ hash>>15) * odd &^ exactBit
	return hash ^ hash>>16 | exactBit, true
}
