package stored

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// store is an [incremental.Store] on the arrays whose names have a prefix.
type store struct {
	tx     *storage.Tx
	prefix string
}

func (s store) Numbers(name string) incremental.Table[int64] {
	return numbers{s.tx.Array(s.prefix + name)}
}
func (s store) Texts(name string) incremental.Table[string] {
	return texts{s.tx.Array(s.prefix + name)}
}
func (s store) Clear() { s.tx.DropTables(s.prefix) }

type numbers struct{ array storage.Array }

func (t numbers) Get(i uint32) int64    { return int64(t.array.Get(i).Bits()) }
func (t numbers) Set(i uint32, v int64) { t.array.Set(i, nullIfZero(v, value.Int(v))) }
func (t numbers) Fill(ctx context.Context, count int, at func(int) int64) error {
	return t.array.Fill(ctx, 0, count, func(i int) value.Value {
		v := at(i)
		return nullIfZero(v, value.Int(v))
	})
}

type texts struct{ array storage.Array }

func (t texts) Get(i uint32) string    { return t.array.Get(i).Text() }
func (t texts) Set(i uint32, v string) { t.array.Set(i, nullIfZero(v, value.String(v))) }
func (t texts) Fill(ctx context.Context, count int, at func(int) string) error {
	return t.array.Fill(ctx, 0, count, func(i int) value.Value {
		v := at(i)
		return nullIfZero(v, value.String(v))
	})
}

func nullIfZero[T cmp.Ordered](plain T, v value.Value) value.Value {
	var zero T
	if plain == zero {
		return value.Null
	}
	return v
}

// putBytes makes an array hold one run of bytes of any length.
func putBytes(array storage.Array, b []byte) {
	const piece = 1 << 20
	for i, old := 0, array.Len(); i < old || len(b) > 0; i++ {
		size := min(len(b), piece)
		texts{array}.Set(uint32(i), string(b[:size]))
		b = b[size:]
	}
}

// readBytes reads all of an array's entries as one run of bytes.
func readBytes(array storage.Array) *reader {
	var r reader
	for i := range uint32(array.Len()) {
		r = append(r, array.Get(i).Text()...)
	}
	return &r
}

// reader takes varints off the front of some bytes. Past their end it gives zeros.
type reader []byte

func (r *reader) more() bool { return len(*r) > 0 }

func (r *reader) uint() uint64 {
	number, size := binary.Uvarint(*r)
	if size <= 0 {
		size = len(*r)
	}
	*r = (*r)[size:]
	return number
}

func (r *reader) node() uint32 { return uint32(r.uint()) }

func (r *reader) float() float64 { return math.Float64frombits(bits.ReverseBytes64(r.uint())) }

// ids reads what appendIDs wrote.
func (r *reader) ids() []int64 {
	count := r.uint()
	if count == 0 {
		return nil
	}
	ids := make([]int64, min(count-1, uint64(len(*r))))
	for i := range ids {
		ids[i] = int64(r.uint())
	}
	return ids
}

func appendUints[T uint32 | int64](b []byte, numbers ...T) []byte {
	for _, number := range numbers {
		b = binary.AppendUvarint(b, uint64(number))
	}
	return b
}

// appendFloat reverses the bytes, so that a round number is short.
func appendFloat(b []byte, f float64) []byte {
	return binary.AppendUvarint(b, bits.ReverseBytes64(math.Float64bits(f)))
}

// appendIDs keeps nil apart from an empty list.
func appendIDs(b []byte, ids []int64) []byte {
	if ids == nil {
		return append(b, 0)
	}
	return appendUints(appendUints(b, int64(len(ids))+1), ids...)
}
