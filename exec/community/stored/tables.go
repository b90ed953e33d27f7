package stored

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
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

// piece is the most bytes of a long run that one entry holds.
const piece = 1 << 20

// putBytes makes an array hold one run of bytes of any length.
func putBytes(array storage.Array, b []byte) {
	for i, old := 0, array.Len(); i < old || len(b) > 0; i++ {
		size := min(len(b), piece)
		texts{array}.Set(uint32(i), string(b[:size]))
		b = b[size:]
	}
}

// readBytes reads all of an array's entries as one run of bytes.
func readBytes(array storage.Array) *varint.Reader {
	var all []byte
	for i := range uint32(array.Len()) {
		all = append(all, array.Get(i).Text()...)
	}
	return varint.NewReader(all)
}
