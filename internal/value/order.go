package value

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// Order is the total order of ORDER BY and of indexes, as -1, 0 or 1. NaN follows the other numbers, and null comes last.
func Order(a, b Value) int {
	if a.Kind() == KindInt && b.Kind() == KindInt {
		return cmp.Compare(a.Int(), b.Int())
	}
	if ofOneEra(a, b) && (a.bits != b.bits || a.tag == b.tag) {
		return cmp.Compare(a.Int(), b.Int())
	}
	if a.Kind() == KindFloat && b.Kind() == KindFloat && (a.Float() < b.Float() || a.Float() > b.Float()) {
		return cmp.Compare(a.Float(), b.Float())
	}
	if byKind := cmp.Compare(kinds[a.Kind()].rank, kinds[b.Kind()].rank); byKind != 0 {
		return byKind
	}
	switch a.Kind() {
	case KindInt, KindFloat:
		return orderNumbers(a, b)
	case KindString:
		return strings.Compare(a.Text(), b.Text())
	case KindList, KindPath:
		return slices.CompareFunc(a.List(), b.List(), Order)
	case KindMap:
		return slices.CompareFunc(a.Fields(), b.Fields(), func(x, y Field) int {
			return cmp.Or(strings.Compare(x.Key, y.Key), Order(x.Value, y.Value))
		})
	case KindRel:
		return cmp.Compare(a.Rel().ID, b.Rel().ID)
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime:
		return orderMoments(a, b)
	case KindDuration:
		return a.Duration().Compare(b.Duration())
	default:
		return cmp.Compare(a.bits, b.bits)
	}
}

// orderNumbers compares two numbers, at least one a float, without rounding the integer.
func orderNumbers(a, b Value) int {
	if a.isNaN() || b.isNaN() {
		return -cmp.Compare(a.Float(), b.Float()) // cmp puts NaN first
	}
	if order := cmp.Compare(a.Float(), b.Float()); order != 0 || a.Kind() == b.Kind() {
		return order
	}
	if a.Kind() == KindFloat {
		return -orderNumbers(b, a)
	}
	if b.Float() >= 1<<63 {
		return -1
	}
	return cmp.Compare(a.Int(), int64(b.Float()))
}

// OrderPrefix returns a word that never contradicts [Order]. Its top two bits tell apart what comes before
// strings, strings, booleans and numbers, and null.
func OrderPrefix(v Value) uint64 {
	switch v.Kind() {
	case KindString:
		var head [8]byte
		copy(head[:], v.Text())
		return 1<<62 | binary.BigEndian.Uint64(head[:])>>2
	case KindBool:
		return 2 << 62
	case KindInt, KindFloat:
		f := v.Float()
		if math.IsNaN(f) {
			f = math.Inf(1)
		}
		bits := math.Float64bits(math.Abs(f)) | 1<<63
		if f < 0 {
			bits = ^bits
		}
		return 2<<62 | bits>>2
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		return temporalPrefix(v)
	case KindNull:
		return 3 << 62
	default:
		return 0
	}
}

// LeastLike returns the first value that can be compared with v, or null if none can.
func LeastLike(v Value) Value {
	switch v.Kind() {
	case KindInt, KindFloat:
		return Float(math.Inf(-1))
	case KindString:
		return String("")
	case KindBool:
		return Bool(false)
	case KindList:
		return List(nil)
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime:
		return leastMoment(v.Kind())
	default:
		return Null
	}
}
