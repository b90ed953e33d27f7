package records

import (
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// Bytes returns about what the values take.
func (c *Column) Bytes() int {
	bytes := len(c.kinds) + 8*len(c.bits) + 4*len(c.rows) + len(c.text) + 8*len(c.shapes)
	if c.items != nil {
		bytes += c.items.Bytes()
	}
	for _, box := range c.boxes {
		bytes += int(box.ContentBytes())
	}
	return bytes
}

// Split is [spill.Split] for a column.
func (c *Column) Split(parts *spill.Parts, keys []uint32) []*Column {
	columns, rows := make([]*Column, len(parts.Sizes)), make([]int, len(parts.Sizes))
	c.Room.Scatter(func() {
		for i, size := range parts.Sizes {
			columns[i] = new(c.emptied())
			if c.rows == nil {
				columns[i].kinds, columns[i].bits = spill.Reserve[value.Kind](c.Room, size), spill.Reserve[uint64](c.Room, size)
			}
		}
		counted := 0
		for row, v := range c.All() {
			for ; counted < row; counted++ {
				rows[parts.Of(keys[counted])]++
			}
			part := parts.Of(keys[row])
			columns[part].Set(rows[part], v)
		}
	})
	for _, column := range columns {
		column.Settle()
	}
	return columns
}

// IsSparse reports whether the column lists the rows that have a value.
func (c *Column) IsSparse() bool { return c.rows != nil }

// Moved is the function [Moved] for a column that is not sparse. The copy shares text with c, so it is not to be freed.
func (c *Column) Moved(places []uint32) *Column {
	moved := *c
	moved.bits = Moved(c.bits, places)
	if c.only == 0 || len(c.kinds) < len(places) {
		moved.kinds, moved.only = Moved(c.kinds, places), 0
	}
	moved.shapes = Moved(c.shapes, places)
	return &moved
}

// Moved returns a copy on the heap, in which each item has its place. That of nil is nil.
func Moved[T any](items []T, places []uint32) []T {
	if items == nil {
		return nil
	}
	moved := make([]T, len(places))
	for row, item := range items {
		moved[places[row]] = item
	}
	return moved
}
