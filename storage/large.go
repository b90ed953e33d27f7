package storage

import (
	"math/bits"

	"github.com/cgdb/cgdb/internal/value"
)

const (
	// largeBytes is the size from which a property's value leaves its column, so that no chunk of that passes 1 MiB.
	largeBytes = 256
	// blockBytes is how much is put into a block. That is enough for a scan not to notice the cost of finding each.
	blockBytes = 48 << 10
	blockSlots = 256
)

// sizeOf is about the room that v takes, or 0 if it is a scalar or cannot be stored.
func sizeOf(v value.Value) int {
	room := MaxValueBytes
	if !v.Kind().HasContents() || checkNested(v, 0, &room) != nil {
		return 0
	}
	return MaxValueBytes - room
}

// largeValues maps places to values such as embeddings and long texts. Those that were written one after another share
// a block, which is a chunk that is filled by bytes and not by places.
type largeValues struct {
	addresses column // for each place, its block's number times blockSlots, plus its slot
	blocks    column
	// free is one more than the number of a block that is not in use, or 0. That block holds the next in the same form.
	free uint32
	// The block that is being filled takes the next value at this address, if it has the room.
	next, room int64
	edited     uint32 // the last other block that was written; it is not stored
}

func splitAddress(address uint64) (block, slot uint32) {
	return uint32(address / blockSlots), uint32(address % blockSlots)
}

func (l *largeValues) has(tx *Tx, place uint32) bool {
	return l != nil && !l.addresses.get(tx, place).IsNull()
}

func (l *largeValues) get(tx *Tx, place uint32) value.Value {
	address := l.addresses.get(tx, place)
	if address.IsNull() {
		return value.Null
	}
	return l.read(tx, address.Bits())
}

func (l *largeValues) read(tx *Tx, address uint64) value.Value {
	block, slot := splitAddress(address)
	return valueAt(l.blocks.chunk(tx, block), slot)
}

func (l *largeValues) write(tx *Tx, address uint64, v value.Value) {
	block, slot := splitAddress(address)
	if tx.staging != nil && block != l.edited && block != l.filling() {
		l.leave(tx, l.edited)
		l.edited = block
	}
	l.blocks.apply(tx, block, edit[field]{entry: field{slot, v}})
}

// set gives a place a value of some size, instead of old.
func (l *largeValues) set(tx *Tx, place uint32, v value.Value, size int, old value.Value) {
	// A value stays in its block unless it outgrows a power of two, so a block at most doubles.
	if held := l.addresses.get(tx, place); !held.IsNull() && bits.Len(uint(size)) <= bits.Len(uint(sizeOf(old))) {
		l.write(tx, held.Bits(), v)
		return
	}
	l.remove(tx, place)
	if l.room < int64(size) {
		l.startBlock(tx)
	}
	l.addresses.set(tx, place, value.Int(l.next))
	l.write(tx, uint64(l.next), v)
	l.next++
	l.room -= int64(size)
}

// leave packs a block that a run of writes has finished with, since it then takes less memory and can be staged.
func (l *largeValues) leave(tx *Tx, block uint32) {
	if block >= l.blocks.extent {
		return
	}
	if c := l.blocks.slot(block).Load(); c != nil && c.epoch == tx.epoch && c.staged == nil {
		l.blocks.settle(tx, block)
		if err := l.blocks.stageIfDue(tx, block); err != nil {
			tx.fail(err)
		}
	}
}

func (l *largeValues) filling() uint32 { return uint32(l.next / blockSlots) }

func (l *largeValues) startBlock(tx *Tx) {
	l.leave(tx, l.filling())
	block := l.blocks.extent
	if l.free > 0 {
		block = l.free - 1
		l.free = uint32(l.read(tx, uint64(block)*blockSlots).Bits())
		columnLayout.pack(l.blocks.own(tx, block), nil)
	}
	l.next, l.room = int64(block)*blockSlots, blockBytes
}

func (l *largeValues) remove(tx *Tx, place uint32) {
	held := l.addresses.set(tx, place, value.Null)
	if held.IsNull() {
		return
	}
	l.write(tx, held.Bits(), value.Null)
	block, _ := splitAddress(held.Bits())
	c := l.blocks.own(tx, block)
	if !isBlank(c) {
		return
	}
	columnLayout.pack(c, []edit[field]{{entry: field{value: value.Int(int64(l.free))}}})
	l.free = block + 1
	if block == l.filling() {
		l.room = 0
	}
}
