package storage

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// epoch numbers a stretch of writing: from the start of a transaction, or a Freeze, to the next.
// What an earlier epoch made may be shared with readers, so it is copied before it is changed.
type epoch uint64

const pageChunks = 64

// page holds the loaded chunks of a range. Snapshots share a page as long as they agree on all of its chunks,
// so any of them may fill or empty a slot.
type page[E, B any] struct {
	slots         [pageChunks]atomic.Pointer[chunk[E, B]]
	uncachedReads [pageChunks]atomic.Uint32 // reads of each chunk that left it out of the cache
	epoch         epoch
}

// tableHeader is what the head record keeps of a table.
type tableHeader struct {
	id     uint64 // part of each key, and never reused; 0 until the first write
	extent uint32 // chunks from here on are empty
	count  int    // entries
	bytes  int64  // on disk
}

// table is a numbered sequence of chunks.
type table[E, B any] struct {
	tableHeader
	layout *layout[E, B]
	pages  []*page[E, B]
	epoch  epoch // of the pages slice
	empty  *chunk[E, B]
	window *window[E, B] // if set, chunks are loaded there and not into the cache
}

// anyTable is what commits, copies and the cache need of every kind of table.
type anyTable interface {
	header() *tableHeader
	written(tx *Tx) []uint32
	flush(tx *Tx, records []disk.Record) []disk.Record
	export(ctx context.Context, tx *Tx, emit func(disk.Record) error) error
	evict(durable epoch, keep func() bool) (resident int64)
}

func newTable[E, B any](l *layout[E, B], header tableHeader) table[E, B] {
	t := table[E, B]{tableHeader: header, layout: l, empty: new(chunk[E, B])}
	t.addPages()
	return t
}

func (t *table[E, B]) header() *tableHeader { return &t.tableHeader }

func (t *table[E, B]) addPages() {
	for len(t.pages)*pageChunks < int(t.extent) {
		t.pages = append(t.pages, &page[E, B]{epoch: t.epoch})
	}
}

func (t *table[E, B]) slot(number uint32) *atomic.Pointer[chunk[E, B]] {
	return &t.pages[number/pageChunks].slots[number%pageChunks]
}

// chunk returns a chunk for reading. If it cannot be read, the transaction fails and the chunk is empty.
func (t *table[E, B]) chunk(tx *Tx, number uint32) *chunk[E, B] {
	if number >= t.extent {
		return t.empty
	}
	if c := t.slot(number).Load(); c != nil && !c.baseless {
		return c
	}
	return t.load(tx, number)
}

func (t *table[E, B]) load(tx *Tx, number uint32) *chunk[E, B] {
	if t.window != nil {
		return t.window.show(tx, t, number)
	}
	partial := t.slot(number).Load()
	c := t.read(tx, number, nil)
	if c != t.empty {
		t.slot(number).CompareAndSwap(partial, c)
		tx.store.admit(tx, c.footprint())
	}
	return c
}

// read returns a whole chunk, and takes from the disk what its slot lacks. Given a buffer, the chunk may lie in it.
func (t *table[E, B]) read(tx *Tx, number uint32, buffer []byte) *chunk[E, B] {
	partial := t.slot(number).Load()
	if partial != nil && !partial.baseless {
		return partial
	}
	if partial != nil && partial.isStub() {
		return t.unstage(tx, number, partial, buffer)
	}
	packed := tx.get(buffer, t.key(number, baseRecord))
	if partial == nil {
		return t.decode(tx, number, packed, tx.get(nil, t.key(number, patchRecord)))
	}
	stored := t.decode(tx, number, packed, nil)
	if stored == t.empty {
		return stored
	}
	c := *partial
	c.baseless, c.base, c.size, c.packed, c.storedBase = false, stored.base, stored.size, stored.packed, stored.storedBase
	return &c
}

func (t *table[E, B]) decode(tx *Tx, number uint32, packed, patch []byte) *chunk[E, B] {
	c, err := t.layout.decode(packed, patch)
	if err != nil {
		tx.fail(disk.Damaged("chunk %d of table %d: %w", number, t.id, err))
	}
	if tx.Err() != nil {
		return t.empty
	}
	return c
}

// The last byte of a chunk's key.
const (
	baseRecord  = 'b'
	patchRecord = 'p'
)

// chunkKeyBytes is the length of a chunk's key: the table's number, the chunk's, and that byte. If the table's number
// has over 32 bits, the others follow.
const chunkKeyBytes = 9

func (t *table[E, B]) key(number uint32, record byte) []byte {
	key := binary.BigEndian.AppendUint32(make([]byte, 0, chunkKeyBytes), uint32(t.id))
	key = append(binary.BigEndian.AppendUint32(key, number), record)
	if high := uint32(t.id >> 32); high != 0 {
		key = binary.BigEndian.AppendUint32(key, high)
	}
	return key
}

// tableOf returns the number of the table that a stored key belongs to, or 0 for the head and its like.
func tableOf(key []byte) uint64 {
	id := uint64(binary.BigEndian.Uint32(key))
	if len(key) >= chunkKeyBytes+4 {
		id |= uint64(binary.BigEndian.Uint32(key[chunkKeyBytes:])) << 32
	}
	return id
}

// recordKey is a key that can be compared.
type recordKey [chunkKeyBytes + 4]byte

func asRecordKey(key []byte) (fixed recordKey) {
	copy(fixed[:], key)
	return fixed
}

// ownSlot makes the slot of a chunk private to the current epoch.
func (t *table[E, B]) ownSlot(tx *Tx, number uint32) {
	if t.id == 0 {
		tx.lastTable++
		t.id = tx.lastTable
	}
	if t.epoch != tx.epoch {
		t.pages, t.epoch = slices.Clone(t.pages), tx.epoch
	}
	fresh := number >= t.extent
	if fresh {
		t.extent = number + 1
		t.addPages()
	}
	if shared := t.pages[number/pageChunks]; shared.epoch != tx.epoch {
		own := &page[E, B]{epoch: tx.epoch}
		for i := range own.slots {
			own.slots[i].Store(shared.slots[i].Load())
		}
		t.pages[number/pageChunks] = own
	}
	if fresh {
		t.slot(number).Store(t.empty) // saves looking on disk
	}
	tx.changed = true
}

// ownChunk returns a chunk that may be changed, whose slot is private already.
func (t *table[E, B]) ownChunk(tx *Tx, number uint32) *chunk[E, B] {
	c := t.chunk(tx, number)
	if c.epoch != tx.epoch || c.staged != nil {
		own := *c
		own.staged, own.counted = nil, 0
		own.epoch, own.patch = tx.epoch, append(make([]edit[E], 0, len(c.patch)+1+len(c.patch)/8), c.patch...)
		c = &own
		t.slot(number).Store(c)
	}
	return c
}

func (t *table[E, B]) own(tx *Tx, number uint32) *chunk[E, B] {
	t.ownSlot(tx, number)
	return t.ownChunk(tx, number)
}

// apply makes sorted edits to one chunk.
func (t *table[E, B]) apply(tx *Tx, number uint32, edits ...edit[E]) {
	t.layout.apply(t.own(tx, number), edits)
}

// applyEach edits distinct chunks in parallel. It asks edits for those of the i-th, to be appended to a reused buffer.
func (t *table[E, B]) applyEach(ctx context.Context, tx *Tx, numbers []uint32,
	edits func(worker, i int, buffer []edit[E]) ([]edit[E], error),
) error {
	for _, number := range numbers {
		t.ownSlot(tx, number)
	}
	buffers := make([][]edit[E], parallel.Workers(0))
	return parallel.For(ctx, len(buffers), len(numbers), func(worker, i int) (err error) {
		buffers[worker], err = edits(worker, i, buffers[worker][:0])
		if err != nil || len(buffers[worker]) == 0 {
			return err
		}
		if !t.patchUnread(tx, numbers[i], buffers[worker]) {
			t.layout.apply(t.ownChunk(tx, numbers[i]), buffers[worker])
		}
		return t.stageIfDue(tx, numbers[i])
	})
}

// written lists the chunks that tx has changed.
func (t *table[E, B]) written(tx *Tx) (numbers []uint32) {
	if t.epoch < tx.firstEpoch {
		return nil
	}
	for p, page := range t.pages {
		for i := 0; i < pageChunks && page.epoch >= tx.firstEpoch; i++ {
			if c := page.slots[i].Load(); c != nil && c.epoch >= tx.firstEpoch {
				numbers = append(numbers, uint32(p*pageChunks+i))
			}
		}
	}
	return numbers
}

// flush appends the records that store what tx has changed.
func (t *table[E, B]) flush(tx *Tx, records []disk.Record) []disk.Record {
	const chunksPerTask = 16
	numbers := t.written(tx)
	if len(numbers) == 0 {
		return records
	}
	_ = parallel.Ranges(context.Background(), parallel.Workers(0), len(numbers), chunksPerTask, func(_, from, to int) error {
		for _, number := range numbers[from:to] {
			t.settle(tx, number)
		}
		return nil
	})
	for _, number := range numbers {
		replace := func(record byte, stored *int, encoded []byte) {
			records = t.replace(records, *stored, disk.Record{Key: t.key(number, record), Value: encoded})
			*stored = len(encoded)
		}
		c := t.slot(number).Load()
		if c.staged != nil {
			records = t.flushStaged(tx, number, records)
			continue
		}
		if c.repacked {
			replace(baseRecord, &c.storedBase, c.packed)
			c.repacked = false
		}
		replace(patchRecord, &c.storedPatch, t.layout.encodePatch(c))
	}
	return records
}

// replace appends a record that takes the place of one with so many bytes, unless both are empty.
func (t *table[E, B]) replace(records []disk.Record, stored int, record disk.Record) []disk.Record {
	if stored == 0 && record.Size() == 0 {
		return records
	}
	t.bytes += storedSize(record.Size()) - storedSize(stored)
	return append(records, record)
}

func storedSize(bytes int) int64 {
	if bytes == 0 {
		return 0
	}
	return int64(bytes) + disk.RecordOverhead
}

// export emits the table's records as they are stored, without filling the cache.
func (t *table[E, B]) export(ctx context.Context, tx *Tx, emit func(disk.Record) error) error {
	for number := range t.extent {
		base, patch := disk.Record{Key: t.key(number, baseRecord)}, disk.Record{Key: t.key(number, patchRecord)}
		if c := t.slot(number).Load(); c != nil {
			base.Value, patch.Value = c.packed, t.layout.encodePatch(c)
			if c.baseless {
				base.Value = tx.get(nil, base.Key)
			}
		} else {
			base.Value, patch.Value = tx.get(nil, base.Key), tx.get(nil, patch.Key)
		}
		if err := cmp.Or(tx.Err(), ctx.Err()); err != nil {
			return err
		}
		for _, record := range []disk.Record{base, patch} {
			if len(record.Value) == 0 {
				continue
			}
			if err := emit(record); err != nil {
				return err
			}
		}
	}
	return nil
}

// evict unloads the durable or staged chunks that keep does not spare, and returns the bytes of those that stay.
func (t *table[E, B]) evict(durable epoch, keep func() bool) (resident int64) {
	for number := range t.extent {
		slot := t.slot(number)
		switch c := slot.Load(); {
		case c == nil || c.isStub() || c.staged == nil && c.epoch > durable:
		case keep():
			resident += c.footprint()
		case c.staged != nil:
			slot.CompareAndSwap(c, c.staged.stub)
		default:
			slot.CompareAndSwap(c, nil)
		}
	}
	return resident
}
