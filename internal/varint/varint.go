// Package varint writes and reads the fields of stored records: numbers in as few bytes as they need, and texts and
// lists behind their lengths.
package varint

import (
	"encoding/binary"
	"math"
	"math/bits"
)

type integer interface {
	~uint8 | ~uint32 | ~uint64 | ~int | ~int64
}

// AppendUint writes an integer. Small ones that are not negative are the shortest.
func AppendUint[T integer](dst []byte, number T) []byte {
	return binary.AppendUvarint(dst, uint64(number))
}

// Append is [AppendUint] for each of numbers.
func Append[T integer](dst []byte, numbers ...T) []byte {
	for _, number := range numbers {
		dst = AppendUint(dst, number)
	}
	return dst
}

// AppendFloats writes floats exactly. It reverses their bytes, so that round ones are short.
func AppendFloats(dst []byte, numbers ...float64) []byte {
	for _, number := range numbers {
		dst = AppendUint(dst, bits.ReverseBytes64(math.Float64bits(number)))
	}
	return dst
}

// AppendBool writes one byte.
func AppendBool(dst []byte, b bool) []byte {
	if b {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// AppendText writes a length and the bytes.
func AppendText(dst []byte, s string) []byte { return append(AppendUint(dst, len(s)), s...) }

// AppendList writes a count and the items.
func AppendList[T any](dst []byte, items []T, write func([]byte, T) []byte) []byte {
	dst = AppendUint(dst, len(items))
	for _, item := range items {
		dst = write(dst, item)
	}
	return dst
}

// AppendIDs writes a list of integers in a way that keeps nil apart from an empty list.
func AppendIDs(dst []byte, ids []int64) []byte {
	if ids == nil {
		return append(dst, 0)
	}
	return Append(AppendUint(dst, len(ids)+1), ids...)
}
