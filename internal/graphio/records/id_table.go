package records

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"runtime"

	"github.com/cgdb/cgdb/internal/spill"
)

// volume is some ids.
type volume struct {
	entries []byte // for each id its ref, its length and its text
	count   int
}

const entryHeader = 8

func (v *volume) entry(offset int) (Ref, string) {
	header := binary.LittleEndian.Uint64(v.entries[offset:])
	return Ref(header), AsString(v.entries[offset+entryHeader:][:header>>32])
}

// append needs room for the entry.
func (v *volume) append(r Ref, id string) {
	v.entries = append(binary.LittleEndian.AppendUint64(v.entries, uint64(len(id))<<32|uint64(r)), id...)
	v.count++
}

func (v *volume) each(visit func(offset int, r Ref, id string)) {
	for offset := 0; offset < len(v.entries); {
		r, id := v.entry(offset)
		visit(offset, r, id)
		offset += entryHeader + len(id)
	}
}

// idTable is a volume in memory with a hash table. That is written out, rather than a map, so that a batch of
// look-ups can overlap their cache misses.
type idTable struct {
	volume
	room  *spill.Room
	seed  maphash.Seed
	slots []uint64 // the top of the hash, then the entry's offset plus 1; 0 is empty
}

const (
	offsetMask = 1<<40 - 1
	leastSlots = 16
	// heldForIDs is the subject of an error for a lack of memory.
	heldForIDs = "the import, with the ids of its nodes,"
)

func newIDTable(room *spill.Room, seed maphash.Seed) idTable {
	return idTable{room: room, seed: seed, slots: make([]uint64, leastSlots)}
}

func (t *idTable) hash(id string) uint64 { return maphash.String(t.seed, id) }

const fetchedTogether = 64

// fetch brings in the slots of some hashes, and then their entries, with loads that do not depend on each other.
// length is a guess at an id's, to fetch the end of an entry too.
func (t *idTable) fetch(hashes []uint64, length int) {
	var slots [fetchedTogether]uint64
	var touched byte
	for i, hash := range hashes {
		slots[i] = t.slots[hash&uint64(len(t.slots)-1)]
	}
	for _, slot := range slots {
		if slot != 0 {
			touched += t.entries[slot&offsetMask-1] + t.entries[min(int(slot&offsetMask)+entryHeader+length, len(t.entries))-1]
		}
	}
	runtime.KeepAlive(touched)
}

func (t *idTable) search(id string, hash uint64) (Ref, bool) {
	mask := uint64(len(t.slots) - 1)
	for i := hash & mask; t.slots[i] != 0; i = (i + 1) & mask {
		if slot := t.slots[i]; (slot^hash)&^offsetMask == 0 {
			if found, text := t.entry(int(slot&offsetMask - 1)); text == id {
				return found, true
			}
		}
	}
	return 0, false
}

// makeRoom grows the table for one more id. If it may decline, it does so rather than take the memory of other work.
func (t *idTable) makeRoom(id string, mayDecline bool) bool {
	allowed := func(more int) bool {
		bytes := int64(more + 8*len(t.slots) + cap(t.entries))
		return !mayDecline || t.count == 0 || bytes <= t.room.Share() || t.room.CanHold(int64(more))
	}
	if size := len(t.entries) + entryHeader + len(id); size > cap(t.entries) {
		if !allowed(2 * size) {
			return false
		}
		t.moveEntries(2 * size)
	}
	switch slots := len(t.slots); {
	case 2*t.count < slots:
	case int64(4*8*slots) <= t.room.Share():
		t.rehash(4 * slots)
	case allowed(8 * slots):
		t.rehash(2 * slots)
	default:
		return 4*t.count < 3*slots
	}
	return true
}

func (t *idTable) moveEntries(capacity int) {
	old := t.entries
	t.entries = append(spill.ReserveResident[byte](t.room, capacity, heldForIDs), old...)
	spill.Free(t.room, old)
}

func (t *idTable) rehash(slots int) {
	t.dropSlots()
	t.slots = spill.Resident[uint64](t.room, slots, heldForIDs)
	t.each(func(offset int, _ Ref, id string) { t.place(t.hash(id), offset) })
}

func (t *idTable) dropSlots() {
	spill.Free(t.room, t.slots)
	t.slots = make([]uint64, leastSlots)
}

// add needs room for the id.
func (t *idTable) add(id string, hash uint64, r Ref) {
	t.place(hash, len(t.entries))
	t.append(r, id)
}

func (t *idTable) place(hash uint64, offset int) {
	mask := uint64(len(t.slots) - 1)
	i := hash & mask
	for t.slots[i] != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = hash&^offsetMask | uint64(offset+1)
}

// load gives an empty table the ids of some volumes, but does not hash them.
func (t *idTable) load(volumes ...volume) {
	size := 0
	for _, v := range volumes {
		size += len(v.entries)
	}
	t.moveEntries(size)
	for _, v := range volumes {
		t.entries, t.count = append(t.entries, v.entries...), t.count+v.count
	}
}

// index hashes what was loaded.
func (t *idTable) index() { t.rehash(max(1<<bits.Len(uint(t.count+t.count/3)), leastSlots)) }

// free leaves the table empty.
func (t *idTable) free() {
	t.dropSlots()
	spill.Free(t.room, t.entries)
	t.volume = volume{}
}
