package records

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/spill"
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
	// Room holds the values, and may keep them in files. With none, they are on the heap.
	Room *spill.Room

	kinds []value.Kind
	bits  []uint64 // a flat value's bits; a string's place in text; a list's in items; any other value's index in boxes
	rows  []uint32 // the row of each entry, once most rows have none
	text  []byte
	items *Column // those of the lists, end to end, if there is a room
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
const boxed = value.KindMap

// boxBytes is about what a value takes that is kept whole.
const boxBytes = 128

// lengthBits is the room for a string's length beside its offset. No cell is longer than maxRecordBytes.
const lengthBits = 28

// stretch packs an offset and a length.
func stretch(offset, length int) uint64 {
	if offset >= 1<<(64-lengthBits) {
		spill.Check(diag.New(diag.Limit, "", "a column of one import can have at most 64 GiB of text").WithHint("import the rows in several commands"))
	}
	return uint64(offset)<<lengthBits | uint64(length)
}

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

// Seek is At for a loop that asks for rows in no order.
func (c *Column) Seek(row int) value.Value {
	c.Room.Jumped()
	return c.At(row)
}

func (c *Column) entry(i int) value.Value {
	kind, bits := c.kinds[i], c.bits[i]
	switch offset, length := int(bits>>lengthBits), int(bits&(1<<lengthBits-1)); kind {
	case value.KindString:
		text := AsString(c.text[offset:][:length])
		if c.Room.Spilled() { // the value may outlast the file
			text = strings.Clone(text)
		}
		return value.String(text)
	case value.KindList:
		items := make([]value.Value, length)
		for item := range items {
			items[item] = c.items.entry(offset + item)
		}
		return value.List(items)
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
	if isUniform && c.entry(0).IsFlat() {
		c.only = c.entry(0).Shape()
	}
}

// All yields the rows that have a value, in order.
func (c *Column) All() iter.Seq2[int, value.Value] {
	return func(yield func(int, value.Value) bool) {
		for row, i := range c.Rows() {
			if !yield(row, c.entry(i)) {
				return
			}
		}
	}
}

// Rows is All with the number of each entry in place of its value.
func (c *Column) Rows() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, kind := range c.kinds {
			row := i
			if c.rows != nil {
				row = int(c.rows[i])
			}
			if kind != value.KindNull && !yield(row, i) {
				return
			}
		}
	}
}

// Entries returns a number that is no less than that of the rows that have a value.
func (c *Column) Entries() int { return len(c.kinds) }

// Set gives a value to a row that is no earlier than any set before.
func (c *Column) Set(row int, v value.Value) {
	if v.IsNull() {
		return
	}
	kind, bits := v.Kind(), v.Bits()
	switch {
	case kind == value.KindString && bits < 1<<lengthBits:
		bits = stretch(len(c.text), len(v.Text()))
		c.text = append(spill.Grow(c.Room, c.text, len(v.Text())), v.Text()...)
	case kind == value.KindList && bits < 1<<lengthBits && c.Room != nil:
		bits = c.addItems(v.List())
	case !v.IsFlat():
		c.Room.Hold(boxBytes+int64(len(v.Text())), "the import")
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

func (c *Column) addItems(items []value.Value) (bits uint64) {
	if c.items == nil {
		c.items = &Column{Room: c.Room}
	}
	first := len(c.items.kinds)
	for i, item := range items {
		c.items.entryFor(first + i) // a null has one too
		c.items.Set(first+i, item)
	}
	return stretch(first, len(items))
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
		c.bits, c.kinds = spill.Grow(c.Room, c.bits, room-first), spill.Grow(c.Room, c.kinds, room-first)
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
	refs := spill.Make[Ref](c.Room, rows)
	for row, id := range c.bits {
		if id >= DirectRefs {
			spill.Free(c.Room, refs)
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
		c.shapes = spill.Push(c.Room, c.shapes, c.shape)
	}
	c.shapes[entry] = shape
}

// emptied returns a column that is described as c is, and has no values.
func (c *Column) emptied() Column {
	return Column{Name: c.Name, DeclaredText: c.DeclaredText, KeptAsText: c.KeptAsText, Times: c.Times, KeptAsTimes: c.KeptAsTimes, Room: c.Room}
}

// Free drops the values, and gives back their room.
func (c *Column) Free() {
	spill.Free(c.Room, c.kinds)
	spill.Free(c.Room, c.bits)
	spill.Free(c.Room, c.rows)
	spill.Free(c.Room, c.text)
	spill.Free(c.Room, c.shapes)
	if c.items != nil {
		c.items.Free()
	}
	*c = c.emptied()
}

// Keep drops all but some rows, and closes the gaps.
func (c *Column) Keep(rows []int) {
	kept := c.emptied()
	for row, old := range rows {
		kept.Set(row, c.At(old))
	}
	c.Free()
	*c = kept
}

// Replace gives each row that has a value the one that a function returns.
func (c *Column) Replace(with func(row int, old value.Value) value.Value) {
	replaced := c.emptied()
	for row, v := range c.All() {
		replaced.Set(row, with(row, v))
	}
	c.Free()
	*c = replaced
}

// Convert is Replace that loses nothing. It returns the first value for which there is no other, and then changes none.
func (c *Column) Convert(convert func(value.Value) value.Value) (misfit value.Value) {
	converted := c.emptied()
	for row, v := range c.All() {
		other := convert(v)
		if other.IsNull() {
			converted.Free()
			return v
		}
		converted.Set(row, other)
	}
	c.Free()
	*c = converted
	return value.Null
}

// Reserve makes room for rows that several goroutines will fill, and returns the room for their text.
// The caller sets Kinds afterwards.
func (c *Column) Reserve(rows, textBytes int) []byte {
	c.kinds, c.bits, c.text = spill.Make[value.Kind](c.Room, rows), spill.Make[uint64](c.Room, rows), spill.Make[byte](c.Room, textBytes)
	return c.text
}

// ReserveMoments lets the reserved rows take dates and times.
func (c *Column) ReserveMoments() { c.shapes = spill.Make[value.Shape](c.Room, len(c.kinds)) }

// Fill gives a reserved row null, or a flat value.
func (c *Column) Fill(row int, v value.Value) {
	c.kinds[row], c.bits[row] = v.Kind(), v.Bits()
	if c.shapes != nil {
		c.shapes[row] = v.Shape()
	}
}

// FillText gives a reserved row a part of the reserved text.
func (c *Column) FillText(row, offset, length int) {
	c.kinds[row], c.bits[row] = value.KindString, stretch(offset, length)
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
		c.rows = spill.Make[uint32](c.Room, len(c.kinds)+1)[:len(c.kinds)]
		for i := range c.rows {
			c.rows[i] = uint32(i)
		}
	}
	entry := row
	if c.rows != nil {
		if len(c.rows) == 0 || c.rows[len(c.rows)-1] != uint32(row) {
			c.rows = spill.Push(c.Room, c.rows, uint32(row))
		}
		entry = len(c.rows) - 1
	}
	for len(c.kinds) <= entry {
		c.kinds, c.bits = spill.Push(c.Room, c.kinds, value.KindNull), spill.Push(c.Room, c.bits, 0)
	}
	return entry
}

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
