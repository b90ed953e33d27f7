package value

import "iter"

// Kind is the run-time type of a value. Nothing may rely on the kinds' numbers or order, except that null is 0:
// ask a kind what it can do.
type Kind uint8

// The kinds.
const (
	KindNull Kind = iota
	KindBool
	KindInt
	KindFloat
	KindString
	KindList
	KindMap
	KindNode
	KindRel
	KindPath
	KindDate
	KindLocalTime
	KindTime
	KindLocalDateTime
	KindDateTime
	KindDuration
	kindCount
)

// ability is a set of things that hold for every value of a kind. Each has a method of [Kind] that explains it.
type ability uint8

const (
	packs ability = 1 << iota
	hasContents
	storable
	ordered
	unquoted
)

// kinds describes each kind. Indexes are stored in the order of the ranks, so storable kinds must keep their order.
var kinds = [kindCount]struct {
	name string
	rank int8 // the kind's place in ORDER BY; kinds that compare with each other share one
	can  ability
}{
	KindMap:           {"map", 0, hasContents},
	KindNode:          {"node", 1, packs},
	KindRel:           {"relationship", 2, 0},
	KindList:          {"list", 3, hasContents | storable | ordered},
	KindPath:          {"path", 4, hasContents},
	KindDateTime:      {"datetime", 5, storable | ordered},
	KindLocalDateTime: {"localdatetime", 6, storable | ordered},
	KindDate:          {"date", 7, packs | storable | ordered},
	KindTime:          {"time", 8, storable | ordered},
	KindLocalTime:     {"localtime", 9, packs | storable | ordered},
	KindDuration:      {"duration", 10, storable},
	KindString:        {"string", 11, hasContents | storable | ordered},
	KindBool:          {"boolean", 12, packs | storable | ordered | unquoted},
	KindInt:           {"integer", 13, packs | storable | ordered | unquoted},
	KindFloat:         {"float", 13, packs | storable | ordered | unquoted},
	KindNull:          {"null", 14, storable | unquoted},
}

// Kinds yields every kind, null included.
func Kinds() iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for k := range kindCount {
			if !yield(k) {
				return
			}
		}
	}
}

func (k Kind) String() string { return kinds[k].name }

// Packs reports whether a value of the kind is just its [Value.Bits], so that many can be kept as an array of words.
// Null does not pack. See also [Value.IsFlat].
func (k Kind) Packs() bool { return kinds[k].can&packs != 0 }

// HasContents reports whether a value of the kind refers to memory of its own, which may be of any size.
func (k Kind) HasContents() bool { return kinds[k].can&hasContents != 0 }

// IsStorable reports whether the store can keep a value of the kind. A list's items must be storable too.
func (k Kind) IsStorable() bool { return kinds[k].can&storable != 0 }

// IsOrdered reports whether the < operator compares values of the kind. [Order] sorts all kinds.
func (k Kind) IsOrdered() bool { return kinds[k].can&ordered != 0 }

// IsUnquoted reports whether a value of the kind is spelt as a word or a number, which no file needs to quote or escape.
func (k Kind) IsUnquoted() bool { return kinds[k].can&unquoted != 0 }
