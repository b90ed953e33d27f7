// Package value defines the values that statements compute and the store keeps,
// and the four ways of relating two of them: [Equal], [Less], [Equivalent] and [Order].
//
// kind.go has the table of what each kind of value can do, and type.go the sets of kinds. temporal.go fits dates,
// times and durations into a value, and shape.go lets columns keep them as words. To add a kind, give it a row
// in that table, a constructor here and samples in package valuetest. The tests named TestEvery... and
// TestStoredTagsAreFixed then fail wherever it still needs code.
package value

import (
	"math"
	"unsafe"
)

// NodeID numbers a node. Numbers are dense and never reused. It is an alias so that
// neighbour lists pass from storage to the algorithms without a copy.
type NodeID = uint32

// RelID numbers a relationship within a transaction. A deleted one's number goes to a later one, so users are shown
// its serial instead, which the store gives.
type RelID = uint32

// TypeID numbers a relationship type. It is below 2^24.
type TypeID uint32

// Rel is a relationship. It carries its ends and type, so using them reads nothing.
type Rel struct {
	ID             RelID
	Source, Target NodeID
	Type           TypeID
}

// Other returns the end of r that is not node; for a loop, node itself.
func (r Rel) Other(node NodeID) NodeID { return r.Source ^ r.Target ^ node }

// Value is an immutable value of any [Kind]. The zero Value is null.
// It is three words, so it travels in registers, and no constructor of a scalar or string allocates, but for an immense duration.
// An accessor such as [Value.Int] may be called only on a value of its kind.
type Value struct {
	_    [0]func()      // == would compare addresses: use Equal or Equivalent
	ptr  unsafe.Pointer // a string's bytes; the first element of a list, path or map
	bits uint64         // a scalar; a length; a relationship's two ends
	tag  uint64         // the kind in the low byte; above it, a relationship's type and id, or see temporal.go
}

// Null is the missing value.
var Null Value

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Value{bits: 1, tag: uint64(KindBool)}
	}
	return Value{tag: uint64(KindBool)}
}

// Int makes an integer.
func Int(i int64) Value { return Value{bits: uint64(i), tag: uint64(KindInt)} }

// Float makes a float.
func Float(f float64) Value { return Value{bits: math.Float64bits(f), tag: uint64(KindFloat)} }

// String makes a string.
func String(s string) Value {
	return Value{ptr: unsafe.Pointer(unsafe.StringData(s)), bits: uint64(len(s)), tag: uint64(KindString)}
}

// List makes a list. The caller must not change items afterwards.
func List(items []Value) Value { return fromSlice(KindList, items) }

// Path makes a path from nodes and relationships in turn, with a node at each end.
func Path(steps []Value) Value { return fromSlice(KindPath, steps) }

// Node makes a reference to a node.
func Node(id NodeID) Value { return Value{bits: uint64(id), tag: uint64(KindNode)} }

// Relationship makes a reference to a relationship.
func Relationship(r Rel) Value {
	return Value{
		bits: uint64(r.Source)<<32 | uint64(r.Target),
		tag:  uint64(r.ID)<<32 | uint64(r.Type)<<8 | uint64(KindRel),
	}
}

// FromBits is the inverse of [Value.Bits].
func FromBits(kind Kind, bits uint64) Value { return Value{bits: bits, tag: uint64(kind)} }

func fromSlice[T any](kind Kind, items []T) Value {
	return Value{ptr: unsafe.Pointer(unsafe.SliceData(items)), bits: uint64(len(items)), tag: uint64(kind)}
}

// Kind tells which accessor applies.
func (v Value) Kind() Kind { return Kind(v.tag) }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.tag == uint64(KindNull) }

// IsNumber reports whether v is an integer or a float.
func (v Value) IsNumber() bool { return v.Kind() == KindInt || v.Kind() == KindFloat }

// Bits returns a value of a kind that packs as one word.
func (v Value) Bits() uint64 { return v.bits }

// Bool returns a boolean.
func (v Value) Bool() bool { return v.bits != 0 }

// Int returns an integer.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns a number of either kind as a float.
func (v Value) Float() float64 {
	if v.Kind() == KindInt {
		return float64(v.Int())
	}
	return math.Float64frombits(v.bits)
}

// Text returns a string's contents, or "" for any other kind.
func (v Value) Text() string {
	if v.Kind() != KindString {
		return ""
	}
	return unsafe.String((*byte)(v.ptr), v.bits)
}

// List returns a list's items or a path's steps, and nil for any other kind. The caller must not change them.
func (v Value) List() []Value {
	if v.Kind() != KindList && v.Kind() != KindPath {
		return nil
	}
	return unsafe.Slice((*Value)(v.ptr), v.bits)
}

// Node returns a node's number.
func (v Value) Node() NodeID { return NodeID(v.bits) }

// Rel returns a relationship.
func (v Value) Rel() Rel {
	return Rel{ID: RelID(v.tag >> 32), Source: NodeID(v.bits >> 32), Target: NodeID(v.bits), Type: TypeID(uint32(v.tag) >> 8)}
}

// ContentBytes returns the memory of a text, or of a list's items.
func (v Value) ContentBytes() int64 {
	bytes := int64(len(v.Text()))
	for _, item := range v.List() {
		bytes += int64(unsafe.Sizeof(item)) + item.ContentBytes()
	}
	return bytes
}
