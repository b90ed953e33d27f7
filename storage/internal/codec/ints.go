// Package codec packs arrays of integers and of values into bytes that can be read in place.
package codec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/varint"
)

// Ints is a bit-packed array: item i is base + i*step + a field of width bits.
// With a step of 0 or 1, both constant and consecutive runs take no room at all.
type Ints struct {
	fields     []byte // followed by 8 spare bytes, so that any field can be read with one load
	base, step uint64
	width      uint64
	mask       uint64
}

// widestField is the most bits that one load yields at any alignment. Wider fields take a whole word.
const widestField = 56

// AppendInts packs items, which it reads as signed. The count is not written.
func AppendInts(dst []byte, items []uint64) []byte {
	var step uint64
	base, width := span(items, 0)
	if slopedBase, slopedWidth := span(items, 1); slopedWidth < width {
		base, width, step = slopedBase, slopedWidth, 1
	}
	dst = varint.Append(dst, base, step, width)
	if width == 0 {
		return dst
	}
	size := fieldBytes(len(items), width)
	dst = append(dst, make([]byte, size)...)
	fields := dst[len(dst)-int(size):]
	var word, used uint64
	for i, item := range items {
		field := item - base - uint64(i)*step
		word |= field << used
		used += width
		if used >= 64 {
			binary.LittleEndian.PutUint64(fields, word)
			fields, used = fields[8:], used-64
			word = field >> (width - used)
		}
	}
	binary.LittleEndian.PutUint64(fields, word)
	return dst
}

// span returns the base and width that hold every item under the given step.
func span(items []uint64, step uint64) (base, width uint64) {
	if len(items) == 0 {
		return 0, 0
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i, item := range items {
		level := int64(item - uint64(i)*step)
		low, high = min(low, level), max(high, level)
	}
	width = uint64(bits.Len64(uint64(high - low)))
	if width > widestField {
		width = 64
	}
	return uint64(low), width
}

func fieldBytes(count int, width uint64) uint64 { return uint64(count)*width/8 + 8 }

var noFields = make([]byte, 8)

// ReadInts reads count items that [AppendInts] wrote.
func ReadInts(r *varint.Reader, count int) Ints {
	p := Ints{fields: noFields, base: r.Uint(), step: r.Below(2), width: r.Below(65)}
	r.Require(p.width <= widestField || p.width == 64)
	if p.width > 0 {
		p.fields, p.mask = r.Bytes(fieldBytes(count, p.width)), 1<<p.width-1
	}
	if r.Failed() {
		return Ints{fields: noFields}
	}
	return p
}

// ReadOffsets reads count+1 items that rise from 0, and returns them with the last.
func ReadOffsets(r *varint.Reader, count int) (offsets Ints, end uint64) {
	offsets = ReadInts(r, count+1)
	rising := offsets.At(0) == 0
	for i := 1; i <= count; i++ {
		next := offsets.At(i)
		rising, end = rising && next >= end, next
	}
	r.Require(rising)
	return offsets, end
}

// At returns item i.
func (p *Ints) At(i int) uint64 {
	bit := uint64(i) * p.width
	return p.base + uint64(i)*p.step + binary.LittleEndian.Uint64(p.fields[bit/8:bit/8+8])>>(bit%8)&p.mask
}

// Search returns the first position from from up to to whose item is not below wanted, or to. They must be in order.
func (p *Ints) Search(from, to int, wanted uint64) int {
	for count := to - from; count > 0; count /= 2 {
		if p.At(from+count/2) < wanted {
			from += count - count/2
		}
	}
	return from
}

// Constant returns the value of every item, if they are all the same.
func (p *Ints) Constant() (uint64, bool) { return p.base, p.width == 0 && p.step == 0 }

// AppendRange appends items from up to to, which must fit 32 bits.
func (p *Ints) AppendRange(dst []uint32, from, to int) []uint32 {
	start := len(dst)
	dst = slices.Grow(dst, to-from)[:start+to-from]
	fields, width, mask, step := p.fields, p.width, p.mask, p.step
	bit, level := uint64(from)*width, p.base+uint64(from)*step
	out := dst[start:]
	if width == 0 {
		for i := range out {
			out[i] = uint32(level)
			level += step
		}
		return dst
	}
	for i := range out {
		out[i] = uint32(level + binary.LittleEndian.Uint64(fields[bit/8:bit/8+8])>>(bit%8)&mask)
		bit += width
		level += step
	}
	return dst
}
