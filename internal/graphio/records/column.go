package records

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/value"
)

// Column holds one property's value for each row of a set, in nine bytes a row and with few pointers for the
// collector to follow.
type Column struct {
	Name  string
	Kinds value.Type // the kinds that occur, null aside
	// DeclaredText is set if a header or the user calls the column text, and KeptAsText if the user does.
	DeclaredText, KeptAsText bool
	// Times is what the file says of the column's text, and KeptAsTimes is set if the user calls it times.
	Times       Times
	KeptAsTimes bool

	kinds []value.Kind
	bits  []uint64 // a flat value's bits; a string's place in text; any other value's index in boxes
	rows  []uint32 // the row of each entry, once most rows have none
	text  []byte
	boxes []value.Value
	only  value.Shape // set by Settle if every entry is a flat value of this shape

	// The times and durations share one shape, or else shapes has one for each entry up to the last of them.
	shape  value.Shape
	shapes []value.Shape
}

// Times tells whether a column's text stands for dates, times or durations.
type Times uint8

const (
	NoTimes       Times = iota
	MaybeTimes          // the format cannot say, so the text is times if all of it looks so
	DeclaredTimes       // it must all be times, of one kind
	ExportedTimes       // an export wrote times, of any kinds and perhaps in lists, as this text
)

// boxed stands in kinds for every value that is kept whole.
const boxed = value.KindList

// lengthBits is the room for a string's length beside its offset. No cell is longer than maxRecordBytes.
const lengthBits = 28

// At returns a row's value. It may be called from several goroutines.
func (c *Column) At(row int) value.Value {
	if c.rows != nil {
		var found bool
		if row, found = slices.BinarySearch(c.rows, uint32(row)); !found {
			return value.Null
		}
	}
	if row >= len(c.kinds) {
		return value.Null
	}
	if c.only != 0 { // rows are asked for in no order, so this saves a cache miss
		return c.only.With(c.bits[row])
	}
	return c.entry(row)
}

func (c *Column) entry(i int) value.Value {
	switch kind, bits := c.kinds[i], c.bits[i]; kind {
	case value.KindString:
		return value.String(AsString(c.text[bits>>lengthBits:][:bits&(1<<lengthBits-1)]))
	case boxed:
		return c.boxes[bits]
	default:
		if !kind.IsTemporal() {
			return value.FromBits(kind, bits)
		}
		if c.shapes == nil {
			return c.shape.With(bits)
		}
		return c.shapes[i].With(bits)
	}
}

// Settle is called once the column is complete.
func (c *Column) Settle() {
	if i := slices.IndexFunc(c.shapes, func(s value.Shape) bool { return s != 0 }); i >= 0 {
		first := c.shapes[i]
		if !slices.ContainsFunc(c.shapes, func(s value.Shape) bool { return s != first && s != 0 }) {
			c.shape, c.shapes = first, nil
		}
	}
	isUniform := len(c.kinds) > 0 && c.shapes == nil && !slices.ContainsFunc(c.kinds, func(k value.Kind) bool { return k != c.kinds[0] })
	if isUniform && c.kinds[0] != boxed && c.entry(0).IsFlat() {
		c.only = c.entry(0).Shape()
	}
}

// All yields the rows that have a value, in order.
func (c *Column) All() iter.Seq2[int, value.Value] {
	return func(yield func(int, value.Value) bool) {
		for i, kind := range c.kinds {
			row := i
			if c.rows != nil {
				row = int(c.rows[i])
			}
			if kind != value.KindNull && !yield(row, c.entry(i)) {
				return
			}
		}
	}
}

// Set gives a value to a row that is no earlier than any set before.
func (c *Column) Set(row int, v value.Value) {
	if v.IsNull() {
		return
	}
	kind, bits := v.Kind(), v.Bits()
	switch {
	case kind == value.KindString && bits < 1<<lengthBits:
		bits |= uint64(len(c.text)) << lengthBits
		c.text = append(c.text, v.Text()...)
	case !v.IsFlat():
		kind, bits = boxed, uint64(len(c.boxes))
		c.boxes = append(c.boxes, v)
	}
	c.Kinds |= v.Kind().Type()
	i := c.entryFor(row)
	c.kinds[i], c.bits[i] = kind, bits
	if kind.IsTemporal() {
		c.setShape(i, v.Shape())
	}
}

// SetWords is Set for a run of rows, whose values are all of one kind that packs. expected is how many rows there are
// said to be in all, or 0.
func (c *Column) SetWords(first int, kind value.Kind, words []uint64, expected int) {
	if c.rows != nil || len(c.kinds) != first || len(words) == 0 {
		for i, word := range words {
			c.Set(first+i, value.FromBits(kind, word))
		}
		return
	}
	c.Kinds |= kind.Type()
	if rows := first + len(words); rows > min(cap(c.bits), cap(c.kinds)) {
		const mostGrowth = 32 // so that a false claim takes little memory
		room := 2 * rows
		if expected >= rows {
			room = min(expected, mostGrowth*rows)
		}
		c.bits, c.kinds = withRoom(c.bits, room), withRoom(c.kinds, room)
	}
	c.bits = append(c.bits, words...)
	for range words {
		c.kinds = append(c.kinds, kind)
	}
}

// DirectRefs returns a ref for each of the first rows if each is an id that is its own ref, and otherwise nil.
func (c *Column) DirectRefs(rows int) []Ref {
	if c.Kinds != value.TypeInt || c.rows != nil || len(c.kinds) != rows || slices.Contains(c.kinds, value.KindNull) {
		return nil
	}
	refs := hugepage.Make[Ref](rows)
	for row, id := range c.bits {
		if id >= DirectRefs {
			return nil
		}
		refs[row] = Ref(id)
	}
	return refs
}

func (c *Column) setShape(entry int, shape value.Shape) {
	if c.shapes == nil && (c.shape == 0 || c.shape == shape) {
		c.shape = shape
		return
	}
	for len(c.shapes) <= entry {
		c.shapes = push(c.shapes, c.shape)
	}
	c.shapes[entry] = shape
}

// emptied returns a column that is described as c is, and has no values.
func (c *Column) emptied() Column {
	return Column{Name: c.Name, DeclaredText: c.DeclaredText, KeptAsText: c.KeptAsText, Times: c.Times, KeptAsTimes: c.KeptAsTimes}
}

// Keep drops all but some rows, and closes the gaps.
func (c *Column) Keep(rows []int) {
	kept := c.emptied()
	for row, old := range rows {
		kept.Set(row, c.At(old))
	}
	*c = kept
}

// Replace gives each row that has a value the one that a function returns.
func (c *Column) Replace(with func(row int, old value.Value) value.Value) {
	replaced := c.emptied()
	for row, v := range c.All() {
		replaced.Set(row, with(row, v))
	}
	*c = replaced
}

// Convert is Replace that loses nothing. It returns the first value for which there is no other, and then changes none.
func (c *Column) Convert(convert func(value.Value) value.Value) (misfit value.Value) {
	converted := c.emptied()
	for row, v := range c.All() {
		other := convert(v)
		if other.IsNull() {
			return v
		}
		converted.Set(row, other)
	}
	*c = converted
	return value.Null
}

// Reserve makes room for rows that several goroutines will fill, and returns the room for their text.
// The caller sets Kinds afterwards.
func (c *Column) Reserve(rows, textBytes int) []byte {
	c.kinds, c.bits, c.text = hugepage.Make[value.Kind](rows), hugepage.Make[uint64](rows), hugepage.Make[byte](textBytes)
	return c.text
}

// ReserveMoments lets the reserved rows take dates and times.
func (c *Column) ReserveMoments() { c.shapes = hugepage.Make[value.Shape](len(c.kinds)) }

// Fill gives a reserved row null, or a flat value.
func (c *Column) Fill(row int, v value.Value) {
	c.kinds[row], c.bits[row] = v.Kind(), v.Bits()
	if c.shapes != nil {
		c.shapes[row] = v.Shape()
	}
}

// FillText gives a reserved row a part of the reserved text.
func (c *Column) FillText(row, offset, length int) {
	c.kinds[row], c.bits[row] = value.KindString, uint64(offset)<<lengthBits|uint64(length)
}

// WidenIntegers turns the integers that stand beside floats into floats, where that is exact.
func (c *Column) WidenIntegers() {
	if c.Kinds != value.TypeNumber {
		return
	}
	c.Kinds = value.TypeFloat
	for row, kind := range c.kinds {
		if n := int64(c.bits[row]); kind == value.KindInt && max(n, -n-1) < 1<<53 {
			c.Fill(row, value.Float(float64(n)))
		} else if kind == value.KindInt {
			c.Kinds = value.TypeNumber
		}
	}
}

// entryFor makes room for a row. A column with long gaps lists its rows, so that rare keys cost little.
func (c *Column) entryFor(row int) int {
	const longestGap = 32
	if c.rows == nil && row > len(c.kinds)+longestGap {
		c.rows = make([]uint32, len(c.kinds), len(c.kinds)+1)
		for i := range c.rows {
			c.rows[i] = uint32(i)
		}
	}
	entry := row
	if c.rows != nil {
		if len(c.rows) == 0 || c.rows[len(c.rows)-1] != uint32(row) {
			c.rows = append(c.rows, uint32(row))
		}
		entry = len(c.rows) - 1
	}
	for len(c.kinds) <= entry {
		c.kinds, c.bits = push(c.kinds, value.KindNull), push(c.bits, 0)
	}
	return entry
}

// push is append, but it doubles the room. A long column is otherwise copied five times over as it grows.
func push[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = withRoom(items, 2*len(items)+1)
	}
	return append(items, item)
}

func withRoom[T any](items []T, room int) []T { return append(hugepage.Reserve[T](room)[:0], items...) }

// AsString views bytes that will not change while the string is in use.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// SoleKind returns the one kind in which values of some kinds can all be written: their own, float or string.
func SoleKind(kinds value.Type) value.Kind {
	if kinds == value.TypeNumber {
		return value.KindFloat
	}
	for kind := range value.Kinds() {
		if kinds == kind.Type() && kind != value.KindNull && kind.IsStorable() {
			return kind
		}
	}
	return value.KindString
}
