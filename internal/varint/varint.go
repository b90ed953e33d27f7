// Package varint spells runs of numbers in few bytes, for the small records of a stored clustering.
package varint

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Append appends integers. Small ones that are not negative are the shortest.
func Append[T uint32 | int64](b []byte, numbers ...T) []byte {
	for _, number := range numbers {
		b = binary.AppendUvarint(b, uint64(number))
	}
	return b
}

// AppendFloats appends floats exactly. It reverses their bytes, so that round ones are short.
func AppendFloats(b []byte, numbers ...float64) []byte {
	for _, number := range numbers {
		b = binary.AppendUvarint(b, bits.ReverseBytes64(math.Float64bits(number)))
	}
	return b
}

// AppendList appends a list with its length. It keeps nil apart from an empty list.
func AppendList(b []byte, numbers []int64) []byte {
	if numbers == nil {
		return append(b, 0)
	}
	return Append(Append(b, int64(len(numbers))+1), numbers...)
}

// Reader takes numbers off the front of some bytes. Past their end it gives zeros.
type Reader []byte

// More reports whether any bytes are left.
func (r *Reader) More() bool { return len(*r) > 0 }

// Int reads an integer.
func (r *Reader) Int() int64 {
	number, size := binary.Uvarint(*r)
	if size <= 0 {
		size = len(*r)
	}
	*r = (*r)[size:]
	return int64(number)
}

// Uint32 reads an integer that fits 32 bits.
func (r *Reader) Uint32() uint32 { return uint32(r.Int()) }

// Float reads a float.
func (r *Reader) Float() float64 { return math.Float64frombits(bits.ReverseBytes64(uint64(r.Int()))) }

// List reads what [AppendList] wrote.
func (r *Reader) List() []int64 {
	count := r.Int()
	if count <= 0 {
		return nil
	}
	numbers := make([]int64, min(count-1, int64(len(*r))))
	for i := range numbers {
		numbers[i] = r.Int()
	}
	return numbers
}
