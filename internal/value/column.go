package value

import "slices"

// Column holds a value for each of many rows. Values that are all flat and of one kind are kept
// as words, on which a loop is several times as fast. The zero Column is empty.
type Column struct {
	// Kind is that of every value if they are in Words, and KindNull if they are in Values.
	Kind   Kind
	Words  []uint64
	Shapes []Shape // of each word, unless the kind packs
	Values []Value
	// Repeats may be set if all the values are the same.
	Repeats bool
}

// SetWords makes c a packed column, reusing its memory, and returns the words to be filled. Unless the kind packs,
// the Shapes must be filled too.
func (c *Column) SetWords(kind Kind, count int) []uint64 {
	c.Kind, c.Words, c.Repeats = kind, slices.Grow(c.Words[:0], count)[:count], false
	c.Shapes = c.Shapes[:0]
	if !kind.Packs() {
		c.Shapes = slices.Grow(c.Shapes, count)[:count]
	}
	return c.Words
}

// SetFlat gives a row of a packed column a flat value of the column's kind.
func (c *Column) SetFlat(row int, v Value) {
	c.Words[row] = v.bits
	if row < len(c.Shapes) {
		c.Shapes[row] = v.Shape()
	}
}

// SetValues is [Column.SetWords] for a column that is not packed.
func (c *Column) SetValues(count int) []Value {
	c.Kind, c.Values, c.Repeats = KindNull, slices.Grow(c.Values[:0], count)[:count], false
	return c.Values
}

// Pack turns the values into words, if they allow it.
func (c *Column) Pack() {
	kind := c.Values[0].Kind()
	if c.Values[0].IsFlat() && !slices.ContainsFunc(c.Values, func(v Value) bool { return v.Kind() != kind || v.ptr != nil }) {
		for row := range c.SetWords(kind, len(c.Values)) {
			c.SetFlat(row, c.Values[row])
		}
	}
}

// Len returns the number of rows.
func (c *Column) Len() int {
	if c.Kind == KindNull {
		return len(c.Values)
	}
	return len(c.Words)
}

// At returns a row's value.
func (c *Column) At(row int) Value {
	if c.Kind == KindNull {
		return c.Values[row]
	}
	if row < len(c.Shapes) {
		return c.Shapes[row].With(c.Words[row])
	}
	return FromBits(c.Kind, c.Words[row])
}
