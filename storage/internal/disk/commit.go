package disk

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/cgdb/cgdb/internal/diag"
)

// With our memtable, one Badger transaction takes 26,212 entries, 2.5 MB of keys and inline values, and 4 GiB in all.
const (
	maxTxnBytes     = 3 << 30
	maxTxnTreeBytes = 25_000 * RecordOverhead
)

// batchBytes is about the most that is written at once, where there is a choice.
const batchBytes = 2 << 20

// A stored value is a frame: a checksum of the key and value, the value's length, and the value. Format 1 may pad it.
// A frame longer than partBytes goes on under the key with a part number added.
const (
	frameHeader = 8
	partBytes   = 64 << 20
	// RecordOverhead is about what Badger and the frame add to each record.
	RecordOverhead = 64
)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func partKey(key []byte, part int) []byte {
	if part == 0 {
		return key
	}
	return append(slices.Clip(key), byte(part))
}

// stage adds record to txn.
func stage(txn *badger.Txn, record Record) (err error) {
	if record.Size() == 0 {
		return txn.Delete(record.Key)
	}
	if record.framed {
		return txn.Set(record.Key, record.Value)
	}
	if record.Deferred != nil {
		if record.Value, err = record.Deferred.Read(); err != nil {
			return err
		}
	}
	frame := make([]byte, frameHeader+len(record.Value))
	binary.LittleEndian.PutUint32(frame, checksum(record.Key, record.Value))
	binary.LittleEndian.PutUint32(frame[4:], uint32(len(record.Value)))
	copy(frame[frameHeader:], record.Value)
	for part := 0; part*partBytes < len(frame); part++ {
		if err := txn.Set(partKey(record.Key, part), frame[part*partBytes:min((part+1)*partBytes, len(frame))]); err != nil {
			return err
		}
	}
	return nil
}

// weight is what some records add to a generation.
type weight struct {
	bytes     int64
	treeBytes int64 // the part of bytes that Badger keeps in its tree
}

func (w weight) with(records ...Record) weight {
	for _, record := range records {
		w.bytes += int64(record.Size()) + RecordOverhead
		w.treeBytes += RecordOverhead
		if frameHeader+record.Size() < InlineBytes {
			w.treeBytes += int64(record.Size())
		}
	}
	return w
}

func (w weight) fitsTxn() bool { return w.bytes <= maxTxnBytes && w.treeBytes <= maxTxnTreeBytes }

func (g *generation) commit(records []Record) error {
	for _, record := range records {
		if !(weight{}).with(record).fitsTxn() {
			return diag.New(diag.Limit, "", "the data of 4,096 neighbouring nodes or relationships takes %d MiB, and the limit is %d MiB",
				record.Size()>>20, maxTxnBytes>>20)
		}
	}
	w := weight{}.with(records...)
	if err := g.makeRoom(w); err != nil {
		return err
	}
	err := g.compactFrom(tablesBeforeCompaction)
	g.bytes += w.bytes
	g.treeBytes += w.treeBytes
	if err == nil && len(records) > 0 {
		err = g.store(records, w)
	}
	if err != nil {
		g.fail(err)
	}
	return g.failed()
}

func (g *generation) store(records []Record, w weight) error {
	if g.mode == committing && w.bytes > w.treeBytes {
		advisePages(g.logs.values.mapping, w.bytes-w.treeBytes <= smallWriteBytes)
	}
	// A Badger transaction goes into one log, however long that gets, and is copied whole.
	overlong := g.mode == committing && (w.bytes > LogBytes || g.exceeds(w.bytes))
	if overlong || !w.fitsTxn() || slices.ContainsFunc(records, func(r Record) bool { return r.Deferred != nil }) {
		return g.storeInParts(records)
	}
	version, err := g.write(records)
	g.noteWritten(w.bytes)
	if err != nil || g.mode != committing {
		return err
	}
	return g.makeDurable(version)
}

// write makes one Badger transaction of records, and returns its version. It syncs nothing.
func (g *generation) write(records []Record) (version uint64, err error) {
	txn := g.db.NewTransaction(true)
	defer txn.Discard()
	for _, record := range records {
		if err := stage(txn, record); err != nil {
			return 0, err
		}
	}
	return txn.ReadTs() + 1, txn.Commit()
}

// storeInParts stores a commit that takes several Badger transactions. One seal tells recovery to ignore all that
// follows, and once every part is on disk the next seal makes them count.
func (g *generation) storeInParts(records []Record) error {
	before := g.db.NewTransaction(false)
	version := before.ReadTs()
	before.Discard()
	halted := g.seal
	halted.whole, halted.halted = version, true
	if err := g.replaceSeal(halted); err != nil {
		return err
	}
	log := g.logs.writeAhead.file
	each := func(emit func(Record) error) (err error) {
		for i := 0; err == nil && i < len(records); i++ {
			err = emit(records[i])
		}
		return err
	}
	err := inBatches(each, func(part []Record) (err error) {
		version, err = g.write(part)
		g.noteWritten(weight{}.with(part...).bytes)
		if now := findActiveLogs(g.db).writeAhead.file; err == nil && now != log {
			log, err = now, g.awaitFlush(version-1)
		}
		return cmp.Or(err, g.failed())
	})
	if err != nil {
		return err
	}
	g.whole = version
	if err := g.checkpoint(); err != nil {
		_ = g.replaceSeal(halted) // takes the commit back, if the disk that has just failed allows
		return err
	}
	g.acknowledge(version)
	return nil
}

// inBatches hands on the records of source in batches that each fit a Badger transaction.
func inBatches(source Source, take func([]Record) error) error {
	var batch []Record
	var w weight
	err := source(func(record Record) error {
		if len(batch) > 0 && (w.bytes > batchBytes || !w.with(record).fitsTxn()) {
			if err := take(batch); err != nil {
				return err
			}
			batch, w = nil, weight{}
		}
		batch, w = append(batch, record), w.with(record)
		return nil
	})
	if err != nil {
		return err
	}
	return take(batch)
}
