package storage

import (
	"hash/crc32"
	"os"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// A bulk write may change more than fits in memory. Past a limit, each chunk that it changes is staged: its records go to
// a temporary file, and its slot holds a stub that leads to them. The file is only appended to, so savepoints keep
// working. The commit copies the records from there, and a crash before that leaves nothing.

// StagePast bounds the memory of the transaction's bulk writes: so many bytes for the chunks that they change, and as
// many for sorting an index's entries. The rest waits on the disk. It does nothing for a store in memory.
func (tx *Tx) StagePast(bytes int64) {
	if tx.Dir() == "" || !tx.writable {
		return
	}
	if tx.staging == nil {
		tx.staging = &staging{dir: tx.Dir()}
	}
	tx.staging.limit = bytes
}

// Dir returns the database's directory, which is the place for temporary files. It is empty for a store in memory.
func (tx *Tx) Dir() string { return tx.store.dir }

// staging is one transaction's file. It is safe for concurrent use.
type staging struct {
	dir   string
	limit int64
	held  atomic.Int64 // by the changed chunks that stay in memory

	mu   sync.Mutex
	file *os.File // nil until it is needed
	end  int64
}

// stagedBytes is a place in the file.
type stagedBytes struct {
	offset   int64
	size     int
	checksum uint32
}

func (s *staging) write(data []byte) (place stagedBytes, err error) {
	s.mu.Lock()
	if s.file == nil {
		s.file, err = spill.File(s.dir)
	}
	file, offset := s.file, s.end
	s.end += int64(len(data))
	s.mu.Unlock()
	if err != nil {
		return place, err
	}
	_, err = file.WriteAt(data, offset)
	return stagedBytes{offset, len(data), crc32.ChecksumIEEE(data)}, spill.Explain(s.dir, err)
}

// read uses buffer if the bytes fit.
func (s *staging) read(buffer []byte, place stagedBytes) ([]byte, error) {
	if cap(buffer) < place.size {
		buffer = make([]byte, place.size)
	}
	s.mu.Lock()
	file, data := s.file, buffer[:place.size]
	s.mu.Unlock()
	if _, err := file.ReadAt(data, place.offset); err != nil {
		return nil, spill.Explain(s.dir, err)
	}
	if crc32.ChecksumIEEE(data) != place.checksum {
		return nil, diag.New(diag.Damaged, "", "a temporary file in %s did not give back what was written to it", s.dir).
			WithHint("the database is unchanged; check the disk, and try again")
	}
	return data, nil
}

func (s *staging) inUse() bool { return s != nil && s.file != nil }

// clear deletes the file, once its transaction is committed or given up.
func (s *staging) clear() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed
	}
	s.file, s.end = nil, 0
	s.held.Store(0)
}

// stagedChunk is where a chunk's records wait. It has a base only if that differs from the stored one.
type stagedChunk[E, B any] struct {
	stub        *chunk[E, B]
	base, patch stagedBytes
}

func (c *chunk[E, B]) isStub() bool { return c.staged != nil && c.baseless }

// stageIfDue follows a bulk edit of a chunk. The caller must not change that chunk again without owning it anew.
func (t *table[E, B]) stageIfDue(tx *Tx, number uint32) error {
	s, c := tx.staging, t.slot(number).Load()
	if s == nil {
		return nil
	}
	bytes := c.footprint()
	held := s.held.Add(bytes - c.counted)
	c.counted = bytes
	if held <= s.limit || bytes < 2*t.empty.footprint() { // a stub would save little
		return nil
	}
	s.held.Add(-bytes)
	t.settle(tx, number)
	staged := new(stagedChunk[E, B])
	var err error
	if c.repacked {
		staged.base, err = s.write(c.packed)
	}
	if err == nil {
		staged.patch, err = s.write(t.layout.encodePatch(c))
	}
	if err != nil {
		return err
	}
	staged.stub = &chunk[E, B]{
		epoch: c.epoch, repacked: c.repacked, baseless: true, storedBase: c.storedBase, storedPatch: c.storedPatch, staged: staged,
	}
	t.slot(number).Store(staged.stub)
	return nil
}

// unstage returns the whole chunk that a stub stands for. Given a buffer, the chunk may lie in it.
func (t *table[E, B]) unstage(tx *Tx, number uint32, stub *chunk[E, B], buffer []byte) *chunk[E, B] {
	read := func(buffer []byte, place stagedBytes) []byte {
		if tx.Err() != nil {
			return nil
		}
		data, err := tx.root.staging.read(buffer, place)
		if err != nil {
			tx.fail(err)
		}
		return data
	}
	var packed []byte
	storedBase := stub.storedBase
	if stub.repacked {
		packed = read(buffer, stub.staged.base)
	} else {
		packed = tx.get(buffer, t.key(number, baseRecord))
		storedBase = len(packed)
	}
	c := t.decode(tx, number, packed, read(nil, stub.staged.patch))
	if c != t.empty {
		c.epoch, c.repacked, c.storedBase, c.storedPatch, c.staged = stub.epoch, stub.repacked, storedBase, stub.storedPatch, stub.staged
	}
	return c
}

// flushStaged appends the records that store a staged chunk, and empties its slot. Nobody may build on the commit until
// it is stored, since only then can the chunk be loaded again.
func (t *table[E, B]) flushStaged(tx *Tx, number uint32, records []disk.Record) []disk.Record {
	stub, s := t.slot(number).Swap(nil).staged.stub, tx.staging
	replace := func(kind byte, stored int, place stagedBytes) {
		read := func() ([]byte, error) { return s.read(nil, place) }
		records = t.replace(records, stored, disk.Record{Key: t.key(number, kind), Deferred: &disk.Deferred{Size: place.size, Read: read}})
	}
	if stub.repacked {
		replace(baseRecord, stub.storedBase, stub.staged.base)
	}
	replace(patchRecord, stub.storedPatch, stub.staged.patch)
	return records
}
