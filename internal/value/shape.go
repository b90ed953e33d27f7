package value

// Shape is all of a flat value but its [Value.Bits]: the kind and, for a moment or a duration, such things as the zone.
// A column of values has few shapes, and mostly one, so it can be kept as an array of words. A shape must not be stored.
type Shape uint64

// IsFlat reports whether v is just its [Value.Shape] and its [Value.Bits]. That holds for the kinds that pack,
// for moments, and for all but immense durations.
func (v Value) IsFlat() bool { return v.Kind().Packs() || v.Kind().IsTemporal() && v.ptr == nil }

// Shape returns the shape of a flat value.
func (v Value) Shape() Shape { return Shape(v.tag) }

// Shape returns the one shape of a kind that packs.
func (k Kind) Shape() Shape { return Shape(k) }

// Kind returns the kind of the values that have the shape.
func (s Shape) Kind() Kind { return Kind(s) }

// With returns the value that has the shape and some bits.
func (s Shape) With(bits uint64) Value { return Value{bits: bits, tag: uint64(s)} }
