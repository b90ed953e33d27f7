package storage

import (
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/codec"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// largeBytes is the stored size from which a property's value has a chunk to itself. A smaller record would lie in
// Badger's tree, all of which is read at each open.
const largeBytes = disk.InlineBytes

// isLarge reports whether v can be stored, and then takes at least largeBytes.
func isLarge(v value.Value) bool {
	if v.Kind() != value.KindList {
		return len(v.Text()) >= largeBytes && len(v.Text()) <= MaxValueBytes
	}
	// A number is stored in less than twice the room that it counts for, so most lists need not be encoded.
	room := MaxValueBytes
	if checkNested(v, 0, &room) != nil || MaxValueBytes-room < largeBytes/2 {
		return false
	}
	loan := spareBytes.Borrow(0)
	defer loan.Return()
	for items := v.List(); len(items) > 0 && len(loan.Items) < largeBytes; items = items[1:] {
		loan.Items = codec.AppendValue(loan.Items, items[0])
	}
	return len(loan.Items) >= largeBytes
}

// largeValues maps places to values such as embeddings and long texts. Each is read, cached and written alone.
type largeValues struct {
	numbers column // for each place, the number of its chunk
	chunks  column // only the first slot of each is used
	// free is one more than the number of a chunk that is not in use, or 0. That chunk holds the next in the same form.
	free uint32
}

func (l *largeValues) has(tx *Tx, place uint32) bool {
	return l != nil && !l.numbers.get(tx, place).IsNull()
}

func (l *largeValues) get(tx *Tx, place uint32) value.Value {
	number := l.numbers.get(tx, place)
	if number.IsNull() {
		return value.Null
	}
	return l.read(tx, uint32(number.Bits()))
}

func (l *largeValues) read(tx *Tx, number uint32) value.Value {
	return l.chunks.chunk(tx, number).base.At(0)
}

func (l *largeValues) write(tx *Tx, number uint32, v value.Value) {
	columnLayout.pack(l.chunks.own(tx, number), []edit[field]{{entry: field{value: v}}})
	if err := l.chunks.stageIfDue(tx, number); err != nil {
		tx.fail(err)
	}
}

func (l *largeValues) set(tx *Tx, place uint32, v value.Value) {
	number := l.chunks.extent
	if held := l.numbers.get(tx, place); !held.IsNull() {
		number = uint32(held.Bits())
	} else if l.free > 0 {
		number = l.free - 1
		l.free = uint32(l.read(tx, number).Bits())
	}
	l.numbers.set(tx, place, value.Int(int64(number)))
	l.write(tx, number, v)
}

func (l *largeValues) remove(tx *Tx, place uint32) {
	if held := l.numbers.set(tx, place, value.Null); !held.IsNull() {
		number := uint32(held.Bits())
		l.write(tx, number, value.Int(int64(l.free)))
		l.free = number + 1
	}
}
