package disk

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/cgdb/cgdb/internal/diag"
)

// With our memtable, one Badger transaction takes 26,212 entries, 2.5 MB of keys and inline values, and 4 GiB in all.
const (
	maxCommitRecords = 25_000
	maxCommitBytes   = 3 << 30
	maxInlineBytes   = 1 << 20
)

// A stored value is a frame: a checksum of the key and value, the value's length, the value, and perhaps padding.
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

// stage adds record to txn, in a frame of at least minSize bytes.
func stage(txn *badger.Txn, record Record, minSize int) error {
	if len(record.Value) == 0 {
		return txn.Delete(record.Key)
	}
	frame := make([]byte, max(frameHeader+len(record.Value), minSize))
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

// inlineSize is the part of the value that Badger keeps in its tree: all or none.
func (r Record) inlineSize() int {
	if frameHeader+len(r.Value) < inlineBytes {
		return len(r.Value)
	}
	return 0
}

// measure returns the bytes that records add in all and to the tree, and the size to which their frames are padded.
// Padding sends small values to the value log, where they do not count toward Badger's limit.
func measure(records []Record) (bytes, treeBytes int64, minSize int) {
	var inline int64
	for _, record := range records {
		bytes += int64(len(record.Value))
		inline += int64(record.inlineSize())
	}
	overhead := int64(len(records)) * RecordOverhead
	if inline > maxInlineBytes {
		return bytes + overhead + int64(len(records))*inlineBytes, overhead, inlineBytes
	}
	return bytes + overhead, inline + overhead, 0
}

// Fits reports whether [Disk.Commit] can take records. A larger change is written with [Disk.Rewrite].
func Fits(records []Record) bool {
	bytes, _, _ := measure(records)
	return len(records) <= maxCommitRecords && bytes <= maxCommitBytes
}

func (g *generation) commit(records []Record) error {
	bytes, treeBytes, minSize := measure(records)
	if bytes > maxCommitBytes {
		return diag.New(diag.Limit, "", "the values of one property on 4,096 neighbouring nodes or relationships take %d MiB, and the limit is %d MiB",
			bytes>>20, maxCommitBytes>>20)
	}
	if err := g.makeRoom(bytes + 2*treeBytes); err != nil {
		return err
	}
	if err := g.compactIfDue(); err != nil {
		g.fail(err)
		return g.failed()
	}
	if g.mode == committing && bytes > treeBytes {
		advisePages(g.logs.values.mapping, bytes-treeBytes <= smallWriteBytes)
	}
	txn := g.db.NewTransaction(true)
	defer txn.Discard()
	for _, record := range records {
		if err := stage(txn, record, minSize); err != nil {
			return err
		}
	}
	err := txn.Commit()
	if err == nil && g.mode == committing && len(records) > 0 {
		err = g.makeDurable(txn.ReadTs() + 1)
	}
	if err != nil {
		g.fail(err)
	}
	g.bytes += bytes
	g.treeBytes += treeBytes
	return g.failed()
}

// commitAll writes the records of source in batches.
func (g *generation) commitAll(source Source) error {
	const batchBytes = 8 << 20
	var batch []Record
	var bytes, treeBytes int
	err := source(func(record Record) error {
		// The limit on the tree's share keeps the records few enough, and unpadded.
		if bytes > batchBytes || treeBytes+inlineBytes+RecordOverhead > maxInlineBytes {
			if err := g.commit(batch); err != nil {
				return err
			}
			batch, bytes, treeBytes = nil, 0, 0
		}
		bytes += len(record.Value)
		treeBytes += record.inlineSize() + RecordOverhead
		batch = append(batch, record)
		return nil
	})
	if err != nil {
		return err
	}
	return g.commit(batch)
}
