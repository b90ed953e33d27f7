package varint

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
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

// Failed reports whether a read has failed.
func (r *Reader) Failed() bool { return r.failed }

// Err reports whether a read failed or bytes are left over.
func (r *Reader) Err() error {
	if r.failed || r.More() {
		return ErrMalformed
	}
	return nil
}

// Bytes reads n bytes.
func (r *Reader) Bytes(n uint64) []byte {
	r.Require(n <= uint64(len(r.rest)))
	if r.failed {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Uint reads what [AppendUint] wrote.
func (r *Reader) Uint() uint64 {
	u, n := binary.Uvarint(r.rest)
	r.Require(n > 0)
	if r.failed {
		return 0
	}
	r.rest = r.rest[n:]
	return u
}

// Below reads a number that must be less than limit.
func (r *Reader) Below(limit uint64) uint64 {
	u := r.Uint()
	r.Require(u < limit)
	if r.failed {
		return 0
	}
	return u
}

// Uint32 reads a number that must fit 32 bits.
func (r *Reader) Uint32() uint32 { return uint32(r.Below(1 << 32)) }

// Int reads a number that may be negative.
func (r *Reader) Int() int64 { return int64(r.Uint()) }

// Float reads one of what [AppendFloats] wrote.
func (r *Reader) Float() float64 { return math.Float64frombits(bits.ReverseBytes64(r.Uint())) }

// Bool reads what [AppendBool] wrote.
func (r *Reader) Bool() bool { return r.Below(2) == 1 }

// Text reads what [AppendText] wrote.
func (r *Reader) Text() string {
	text := r.Bytes(r.Uint())
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// IDs reads what [AppendIDs] wrote.
func (r *Reader) IDs() []int64 {
	count := r.Below(uint64(len(r.rest)) + 1)
	if count == 0 {
		return nil
	}
	ids := make([]int64, count-1)
	for i := range ids {
		ids[i] = r.Int()
	}
	return ids
}

// ReadList reads what [AppendList] wrote. Every item must take at least one byte.
func ReadList[T any](r *Reader, read func() T) []T {
	items := make([]T, r.Below(uint64(len(r.rest))))
	for i := range items {
		items[i] = read()
	}
	return items
}
