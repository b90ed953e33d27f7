package storage

import (
	"cmp"
	"context"
	"iter"
	"sort"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

const columnSlots = 4096

// field is one value of a column chunk. A null field stands for none, so a column needs no removals.
type field struct {
	slot  uint32
	value value.Value
}

// column maps numbers to values.
type column struct{ table[field, codec.Vector] }

func newColumn(header tableHeader) column { return column{newTable(columnLayout, header)} }

var columnLayout = &layout[field, codec.Vector]{
	compare: func(a, b field) int { return cmp.Compare(a.slot, b.slot) },
	slot:    func(f field) uint32 { return f.slot },
	appendBase: func(dst []byte, entries []edit[field]) []byte {
		loan := spareValues.Borrow(int(entries[len(entries)-1].entry.slot) + 1)
		defer loan.Return()
		values := loan.Items
		for _, e := range entries {
			values[e.entry.slot] = e.entry.value
		}
		for len(values) > 0 && values[len(values)-1].IsNull() {
			values = values[:len(values)-1]
		}
		if len(values) == 0 {
			return dst
		}
		return codec.AppendVector(dst, values)
	},
	readBase: func(r *varint.Reader) (codec.Vector, int) {
		values := codec.ReadVector(r, columnSlots)
		return values, values.Len()
	},
	unpack: func(dst []edit[field], values *codec.Vector) []edit[field] {
		for slot := range values.Len() {
			dst = append(dst, edit[field]{entry: field{uint32(slot), values.At(slot)}})
		}
		return dst
	},
	appendEntry: func(dst []byte, f field) []byte { return codec.AppendValue(varint.AppendUint(dst, f.slot), f.value) },
	readEntry:   func(r *varint.Reader) field { return field{uint32(r.Below(columnSlots)), codec.ReadValue(r)} },
}

func (t *column) get(tx *Tx, i uint32) value.Value {
	c, slot := t.chunk(tx, i/columnSlots), i%columnSlots
	if c.touches(slot) {
		return valueAt(c, slot)
	}
	return c.base.At(int(slot))
}

func valueAt(c *chunk[field, codec.Vector], slot uint32) value.Value {
	if n := len(c.patch); n > 0 && slot <= c.patch[n-1].entry.slot {
		if at := sort.Search(n, func(at int) bool { return c.patch[at].entry.slot >= slot }); c.patch[at].entry.slot == slot {
			return c.patch[at].entry.value
		}
	}
	return c.base.At(int(slot))
}

// isBlank reports whether a chunk has only nulls, without decoding a value.
func isBlank(c *chunk[field, codec.Vector]) bool {
	held := 0
	for slot := range c.size {
		if c.base.Has(slot) {
			held++
		}
	}
	for _, e := range c.patch {
		if !e.entry.value.IsNull() {
			return false
		}
		if c.base.Has(int(e.entry.slot)) {
			held--
		}
	}
	return held == 0
}

// set returns the value that was there.
func (t *column) set(tx *Tx, i uint32, v value.Value) value.Value {
	old := t.get(tx, i)
	if !value.Identical(old, v) {
		t.apply(tx, i/columnSlots, edit[field]{entry: field{i % columnSlots, v}})
		t.count += presence(v) - presence(old)
	}
	return old
}

func presence(v value.Value) int {
	if v.IsNull() {
		return 0
	}
	return 1
}

// chunkRuns returns the chunks of count places that rise strictly, and where the places of each start and end.
func chunkRuns(count int, place func(i int) uint32) (numbers []uint32, starts []int) {
	starts = []int{0}
	for from := 0; from < count; {
		number := place(from) / columnSlots
		from += sort.Search(min(count-from, columnSlots), func(i int) bool { return place(from+i)/columnSlots > number })
		numbers, starts = append(numbers, number), append(starts, from)
	}
	return numbers, starts
}

// setEach sets count values in parallel, at places that rise strictly, and returns how many differed.
func (t *column) setEach(ctx context.Context, tx *Tx, count int, place func(i int) uint32, at func(i int) value.Value) (int, error) {
	numbers, starts := chunkRuns(count, place)
	var changed, grown atomic.Int64
	err := t.applyEach(ctx, tx, numbers, func(_, run int, edits []edit[field]) ([]edit[field], error) {
		growth := 0
		for i := starts[run]; i < starts[run+1]; i++ {
			where, v := place(i), at(i)
			if old := t.get(tx, where); !value.Identical(old, v) {
				if err := checkStorable(v); err != nil {
					return nil, err
				}
				edits = append(edits, edit[field]{entry: field{where % columnSlots, v}})
				growth += presence(v) - presence(old)
			}
		}
		changed.Add(int64(len(edits)))
		grown.Add(int64(growth))
		return edits, nil
	})
	t.count += int(grown.Load())
	return int(changed.Load()), err
}

// placesFrom gives the places from first on.
func placesFrom(first uint32) func(i int) uint32 {
	return func(i int) uint32 { return first + uint32(i) }
}

// clear removes the values at places, which rise strictly.
func (t *column) clear(ctx context.Context, tx *Tx, places []uint32) error {
	within := sort.Search(len(places), func(i int) bool { return places[i]/columnSlots >= t.extent })
	_, err := t.setEach(ctx, tx, within, func(i int) uint32 { return places[i] }, func(int) value.Value { return value.Null })
	return err
}

// clearHeld is clear for places that are known to have values, which it therefore need not read.
func (t *column) clearHeld(ctx context.Context, tx *Tx, places []uint32) error {
	numbers, starts := chunkRuns(len(places), func(i int) uint32 { return places[i] })
	err := t.applyEach(ctx, tx, numbers, func(_, run int, edits []edit[field]) ([]edit[field], error) {
		for _, place := range places[starts[run]:starts[run+1]] {
			edits = append(edits, edit[field]{entry: field{slot: place % columnSlots}})
		}
		return edits, nil
	})
	t.count -= len(places)
	return err
}

// all yields each value that is not null, with its place.
func (t *column) all(tx *Tx) iter.Seq2[uint32, value.Value] {
	return eachInChunks(tx, t.extent, t.eachInChunk)
}

func eachInChunks(tx *Tx, extent uint32,
	each func(tx *Tx, number, from uint32, yield func(uint32, value.Value) bool) bool,
) iter.Seq2[uint32, value.Value] {
	return func(yield func(uint32, value.Value) bool) {
		for number := range extent {
			if !each(tx, number, 0, yield) {
				return
			}
		}
	}
}

// eachInChunk yields a chunk's values that are not null from a slot on, and reports whether more are wanted.
func (t *column) eachInChunk(tx *Tx, number, from uint32, yield func(uint32, value.Value) bool) bool {
	c := t.chunk(tx, number)
	end := uint32(c.size)
	if len(c.patch) > 0 {
		end = max(end, c.patch[len(c.patch)-1].entry.slot+1)
	}
	for slot := from; slot < end; slot++ {
		if v := valueAt(c, slot); !v.IsNull() && !yield(number*columnSlots+slot, v) {
			return false
		}
	}
	return true
}
