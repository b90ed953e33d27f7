package storage

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// Tx is a transaction. It sees its own writes. Many goroutines may read through it at once, as long as none writes.
// A write that returns an error may be half done: undo it with [Tx.Restore] or [Tx.Rollback].
type Tx struct {
	*state
	tracker
	store   *Store
	root    *Tx // itself or, for a frozen view, the transaction that it came from
	changed bool

	together bool          // see [Tx.WriteTogether]
	repeated []repeatedKey // to be checked when that ends

	// These are set only in the root.
	committed  *state // what the transaction began with
	view       *disk.View
	writable   bool
	began      time.Time
	firstEpoch epoch
	failure    atomic.Pointer[error]
	ended      atomic.Bool
}

// Began returns when the transaction began.
func (tx *Tx) Began() time.Time { return tx.root.began }

// Writable reports whether the transaction may write.
func (tx *Tx) Writable() bool { return tx.writable }

// Version numbers what a transaction that cannot write sees. Two such of an open store see the same if their versions agree.
func (tx *Tx) Version() (version uint64, fixed bool) { return uint64(tx.epoch), !tx.writable }

// Err returns why the transaction's reads can no longer be trusted, or nil. It is cheap enough to call for each row.
func (tx *Tx) Err() error {
	if err := tx.root.failure.Load(); err != nil {
		return *err
	}
	if tx.root.ended.Load() {
		return diag.New(diag.Transaction, "", "the transaction has ended")
	}
	if tx.store.closed.Load() {
		return disk.Closed()
	}
	return nil
}

func (tx *Tx) fail(err error) { tx.root.failure.CompareAndSwap(nil, &err) }

func (tx *Tx) writeError() error {
	if !tx.writable {
		return diag.New(diag.ReadOnly, "", "cannot write in a read-only transaction")
	}
	return tx.Err()
}

// allows is for writes that return no error: it fails the transaction if it cannot write or there is an objection.
func (tx *Tx) allows(objection error) bool {
	err := cmp.Or(tx.writeError(), objection)
	if err != nil {
		tx.fail(err)
	}
	return err == nil
}

// get reads a record from disk.
func (tx *Tx) get(buffer, key []byte) []byte {
	if tx.Err() != nil {
		return nil
	}
	record, err := tx.root.view.GetInto(buffer, key)
	if err != nil {
		tx.fail(err)
	}
	return record
}

// Freeze returns a read-only view of this moment, which is also a savepoint. It is valid until the transaction ends.
func (tx *Tx) Freeze() *Tx {
	frozen := &Tx{state: tx.state, tracker: tx.tracker, changed: tx.changed, store: tx.store, root: tx.root}
	if tx.writable && !tx.ended.Load() {
		frozen.state, tx.epoch = tx.clone(), tx.store.nextEpoch()
	}
	return frozen
}

// Restore undoes every write since frozen was made.
func (tx *Tx) Restore(frozen *Tx) {
	if tx.writeError() != nil {
		return
	}
	tx.DropTables("") // so that an Array in use looks up its table again
	tx.state, tx.tracker, tx.changed = frozen.clone(), frozen.tracker, frozen.changed
	if tx.cleared != nil {
		tx.cleared.Clear() // other changes will take the places of those that are undone
	}
	tx.epoch = tx.store.nextEpoch()
}

// Rollback ends the transaction and forgets its writes. It does nothing if the transaction has ended, or to a view.
func (tx *Tx) Rollback() {
	if tx == tx.root && !tx.ended.Swap(true) {
		tx.release()
	}
}

func (tx *Tx) release() {
	tx.view.Release()
	if tx.writable {
		<-tx.store.writer
	}
}

// Commit ends the transaction. If it returns nil, all of the writes are on disk; otherwise none is visible.
func (tx *Tx) Commit() error {
	if !tx.writable || !tx.changed {
		defer tx.Rollback()
		return tx.Err()
	}
	s := tx.store
	s.diskMu.Lock()
	defer s.diskMu.Unlock()
	// The transaction ends before its pages are published, so that it cannot fill them from its older view.
	if err := tx.Err(); err != nil || tx.ended.Swap(true) {
		tx.Rollback()
		return cmp.Or(err, tx.Err())
	}
	defer tx.release()
	records, bytes := tx.records()
	if err := s.save(tx.state, records); err != nil {
		return err
	}
	s.cache.admit(tx, bytes)
	s.reclaim(wastefulWhileOpen)
	return nil
}

// CommitSoFar commits the writes so far, and goes on as the next write transaction with no other between them.
// Frozen views must not be used afterwards, and tracking is off. After an error it can only be rolled back.
func (tx *Tx) CommitSoFar() error {
	s := tx.store
	s.diskMu.Lock()
	defer s.diskMu.Unlock()
	if err := tx.writeError(); err != nil || !tx.changed {
		return err
	}
	records, bytes := tx.records()
	saved := tx.clone()
	if err := s.save(saved, records); err != nil {
		tx.fail(err)
		return err
	}
	tx.epoch = s.nextEpoch()
	tx.committed, tx.firstEpoch, tx.changed, tx.tracker = saved, tx.epoch, false, tracker{}
	s.cache.admit(tx, bytes)
	s.reclaim(wastefulWhileOpen)
	tx.view.Release()
	tx.view = s.view.Retain() // only a writer replaces it
	return nil
}

// ChangedChunks counts the chunks that a commit would now write.
func (tx *Tx) ChangedChunks() (count int) {
	for _, t := range tx.tables() {
		count += len(t.written(tx))
	}
	return count
}

// records returns what the commit must store, and its size.
func (tx *Tx) records() (records []disk.Record, bytes int64) {
	for _, t := range tx.tables() {
		records = t.flush(tx, records)
	}
	if tx.names != tx.committed.names || tx.committed.lastTable == 0 {
		records = append(records, disk.Record{Key: namesKey, Value: tx.names.encode()})
	}
	records = append(records, disk.Record{Key: headKey, Value: tx.encodeHead()})
	for _, record := range records {
		bytes += storedSize(len(record.Value))
	}
	return records, bytes
}
