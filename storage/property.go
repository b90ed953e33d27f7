package storage

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/internal/value"
)

// property holds the values of one key, for the nodes or for the relationships. No place has both a small and a large one.
type property struct {
	small column
	large *largeValues // nil if there are none
	key   KeyID
	epoch epoch
	rare  bool // see [properties]
}

var noProperty = property{small: noColumn}

func (p *property) get(tx *Tx, place uint32) value.Value {
	v := p.small.get(tx, place)
	if p.large != nil && v.IsNull() {
		return p.large.get(tx, place)
	}
	return v
}

func (p *property) count() int {
	if p.large == nil {
		return p.small.count
	}
	return p.small.count + p.large.addresses.count
}

// extent is the number of the first chunk of places from which there are no values.
func (p *property) extent() uint32 {
	if p.large == nil {
		return p.small.extent
	}
	return max(p.small.extent, p.large.addresses.extent)
}

// set returns the value that was there.
func (p *property) set(tx *Tx, place uint32, v value.Value) value.Value {
	size := sizeOf(v)
	large := size >= largeBytes
	if !large && !p.large.has(tx, place) {
		return p.small.set(tx, place, v)
	}
	old := p.get(tx, place)
	switch {
	case value.Identical(old, v):
	case large:
		p.small.set(tx, place, value.Null)
		p.ownLarge().set(tx, place, v, size, old)
	default:
		p.large.remove(tx, place)
		p.small.set(tx, place, v)
	}
	return old
}

// ownLarge returns the large values of a property that may be changed.
func (p *property) ownLarge() *largeValues {
	if p.large == nil {
		p.large = &largeValues{addresses: noColumn, blocks: noColumn}
	}
	return p.large
}

// setEach is [column.setEach]. It may ask for a value twice.
func (p *property) setEach(ctx context.Context, tx *Tx, count int, place func(i int) uint32, at func(i int) value.Value) (int, error) {
	var mu sync.Mutex
	var later []int // those that set or replace a large value
	changed, err := p.small.setEach(ctx, tx, count, place, func(i int) value.Value {
		v := at(i)
		if (!v.Kind().HasContents() || sizeOf(v) < largeBytes) && (p.large == nil || !p.large.has(tx, place(i))) {
			return v
		}
		mu.Lock()
		later = append(later, i)
		mu.Unlock()
		return p.small.get(tx, place(i))
	})
	if err != nil {
		return 0, err
	}
	slices.Sort(later)
	for _, i := range later {
		v := at(i)
		if err := cmp.Or(ctx.Err(), checkStorable(v)); err != nil {
			return 0, err
		}
		if !value.Identical(p.set(tx, place(i), v), v) {
			changed++
		}
	}
	return changed, nil
}

// clear removes the values at places, which rise strictly. If all are known to have one, it need not read them.
func (p *property) clear(ctx context.Context, tx *Tx, places []uint32, allHeld bool) error {
	if p.large != nil {
		for _, place := range places {
			p.large.remove(tx, place)
		}
	} else if allHeld {
		return p.small.clearHeld(ctx, tx, places)
	}
	return p.small.clear(ctx, tx, places)
}

// eachInChunk is [column.eachInChunk].
func (p *property) eachInChunk(tx *Tx, number, from uint32, yield func(uint32, value.Value) bool) bool {
	if p.large == nil {
		return p.small.eachInChunk(tx, number, from, yield)
	}
	for slot := from; slot < columnSlots; slot++ {
		place := number*columnSlots + slot
		if v := p.get(tx, place); !v.IsNull() && !yield(place, v) {
			return false
		}
	}
	return true
}

// all yields each value with its place, in order.
func (p *property) all(tx *Tx) iter.Seq2[uint32, value.Value] {
	return eachInChunks(tx, p.extent(), p.eachInChunk)
}

// sample yields the values of a few chunks that are spread over the places, from one to the end and then from the start.
func (p *property) sample(tx *Tx, from uint32) iter.Seq2[uint32, value.Value] {
	const chunks = 16
	return func(yield func(uint32, value.Value) bool) {
		var step uint32
		extent := p.extent()
		note := func(place uint32, v value.Value) bool {
			step = extent/chunks + 1
			return yield(place, v)
		}
		for i := uint32(0); i <= extent && p.count() > 0; i += step {
			step = 1 // past a chunk that is empty
			number, slot := (from/columnSlots+i)%extent, uint32(0)
			if i == 0 {
				slot = from % columnSlots
			}
			if !p.eachInChunk(tx, number, slot, note) {
				return
			}
		}
	}
}
