package exec

import (
	"hash/maphash"
	"math"

	"github.com/cgdb/cgdb/internal/value"
)

// hash gives equivalent keys the same number.
func (t *keyTable) hash(key []value.Value) uint32 {
	const longList = 16
	if hash, ok := exactHash(key); ok {
		return hash
	}
	var hash uint64
	for i, v := range key {
		switch kind := v.Kind(); {
		case kind == value.KindInt || kind == value.KindNode:
			hash = mix(hash, v.Bits())
		case len(v.List()) < longList:
			hash = mix(hash, hashWord(v))
		default:
			if t.long == nil {
				t.long = make([]hashedList, len(key))
			}
			if !value.Aliased(v, t.long[i].list) {
				t.long[i] = hashedList{v, hashWord(v)}
			}
			hash = mix(hash, t.long[i].word)
		}
	}
	return uint32(hash>>32) &^ exact
}

// exact marks a hash that no other key has, which saves fetching the key to compare it.
const exact = 1 << 31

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
	hash = hash * odd &^ exact
	hash = (hash ^ hash>>15) * odd &^ exact
	return hash ^ hash>>16 | exact, true
}

var hashSeed = maphash.MakeSeed()

func mix(hash, word uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hash = (hash ^ word) * golden
	return (hash ^ hash>>32) * golden
}

// hashWord gives equivalent values the same word.
func hashWord(v value.Value) uint64 {
	switch v.Kind() {
	case value.KindFloat:
		if f := v.Float(); math.IsNaN(f) {
			return 0
		} else if whole := int64(f); float64(whole) == f {
			return uint64(whole)
		}
	case value.KindString:
		return maphash.String(hashSeed, v.Text())
	case value.KindList, value.KindPath:
		hash := uint64(len(v.List()))
		for _, item := range v.List() {
			hash = mix(hash, hashWord(item))
		}
		return hash
	case value.KindMap:
		var hash uint64
		for _, field := range v.Fields() {
			hash = mix(mix(hash, maphash.String(hashSeed, field.Key)), hashWord(field.Value))
		}
		return hash
	case value.KindRel:
		return uint64(v.Rel().ID)
	default:
	}
	return v.Bits()
}
