// Package codec turns integers and values into the bytes that the store keeps, in forms that can be read in place.
package codec

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// ErrMalformed is the error of a [Reader] whose bytes are not what was expected.
var ErrMalformed = errors.New("malformed record")

// Reader takes fields off the front of a record. After a failure it returns zero values, so check Err once at the end.
// What it returns points into the record, which must never change.
type Reader struct {
	rest   []byte
	failed bool
}

// NewReader starts at the front of record.
func NewReader(record []byte) *Reader { return &Reader{rest: record} }

// More reports whether any bytes are left.
func (r *Reader) More() bool { return len(r.rest) > 0 }

// Require fails the reader unless ok.
func (r *Reader) Require(ok bool) {
	if !ok {
		r.rest, r.failed = nil, true
	}
}

// Err reports whether a read failed or bytes are left over.
func (r *Reader) Err() error {
	if r.failed || r.More() {
		return ErrMalformed
	}
	return nil
}

// Bytes reads n bytes.
func (r *Reader) Bytes(n uint64) []byte {
	if r.Require(n <= uint64(len(r.rest))); r.failed {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Uint reads what [AppendUint] wrote.
func (r *Reader) Uint() uint64 {
	u, n := binary.Uvarint(r.rest)
	if r.Require(n > 0); r.failed {
		return 0
	}
	r.rest = r.rest[n:]
	return u
}

// Below reads a number that must be less than limit.
func (r *Reader) Below(limit uint64) uint64 {
	u := r.Uint()
	if r.Require(u < limit); r.failed {
		return 0
	}
	return u
}

// Uint32 reads a number that must fit 32 bits.
func (r *Reader) Uint32() uint32 { return uint32(r.Below(1 << 32)) }

// Bool reads what [AppendBool] wrote.
func (r *Reader) Bool() bool { return r.Below(2) == 1 }

// Text reads what [AppendText] wrote.
func (r *Reader) Text() string { return textOf(r.Bytes(r.Uint())) }

// ReadList reads what [AppendList] wrote. Every item must take at least one byte.
func ReadList[T any](r *Reader, read func() T) []T {
	items := make([]T, r.Below(uint64(len(r.rest))))
	for i := range items {
		items[i] = read()
	}
	return items
}

// AppendUint writes a number that is not negative, in as few bytes as it needs.
func AppendUint[T ~uint8 | ~uint32 | ~uint64 | ~int | ~int64](dst []byte, u T) []byte {
	return binary.AppendUvarint(dst, uint64(u))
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

func textOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
