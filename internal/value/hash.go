package value

import (
	"hash/maphash"
	"math"
)

var hashSeed = maphash.MakeSeed()

// MixHash adds a word to a hash.
func MixHash(hash, word uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hash = (hash ^ word) * golden
	return (hash ^ hash>>32) * golden
}

// Hash gives equivalent values the same word. It differs from one process to the next, so it must not be stored.
func Hash(v Value) uint64 {
	switch v.Kind() {
	case KindFloat:
		if f := v.Float(); math.IsNaN(f) {
			return 0
		} else if whole := int64(f); float64(whole) == f {
			return uint64(whole)
		}
	case KindString:
		return maphash.String(hashSeed, v.Text())
	case KindList, KindPath:
		hash := uint64(len(v.List()))
		for _, item := range v.List() {
			hash = MixHash(hash, Hash(item))
		}
		return hash
	case KindMap:
		var hash uint64
		for _, field := range v.Fields() {
			hash = MixHash(MixHash(hash, maphash.String(hashSeed, field.Key)), Hash(field.Value))
		}
		return hash
	case KindRel:
		return uint64(v.Rel().ID)
	case KindTime, KindLocalDateTime, KindDateTime:
		return MixHash(v.tag, v.bits)
	case KindDuration:
		d := v.Duration()
		return MixHash(MixHash(uint64(d.AverageSeconds()), uint64(d.Nanos)), uint64(d.Days))
	default:
	}
	return v.Bits()
}
