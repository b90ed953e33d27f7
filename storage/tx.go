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

	indexChanges map[string]*indexChange // by index; nil but in [Tx.WriteInParts]

	// These are set only in the root.
	committed  *state     // what the transaction began with
	builtOn    *commit    // the commit that made that, if it was not durable yet
	view       *disk.View // nil for a writer
	writable   bool
	began      time.Time
	firstEpoch epoch
	staging    *staging // nil unless [Tx.StagePast] was called
	// holdsVacant is set once it has committed a deletion and goes on. It may hold what it deleted, so it reuses no number.
	holdsVacant bool
	failure     atomic.Pointer[error]
	ended       atomic.Bool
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
	view := tx.root.view
	if tx.root.writable {
		// The commits that it builds on may be stored, and their chunks evicted, while it runs. No later commit can be.
		view = tx.store.latestView()
		defer view.Release()
	}
	record, err := view.GetInto(buffer, key)
	tx.store.counters.bytesRead.Add(int64(len(record)))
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
// Once it returns, readers see what the transaction began with, unless that has failed.
func (tx *Tx) Rollback() { _ = tx.Abandon(nil) }

// Abandon is Rollback for a transaction with an outcome to report. It returns that, unless the transaction was built on
// a commit that has failed: the outcome may then be untrue, so the commit's error takes its place.
func (tx *Tx) Abandon(outcome error) error {
	if tx != tx.root || tx.ended.Swap(true) {
		return outcome
	}
	tx.release()
	return cmp.Or(tx.AwaitDurable(), outcome)
}

func (tx *Tx) release() {
	tx.view.Release()
	if tx.writable {
		tx.staging.clear()
		tx.store.leaveWriteTurn()
	}
}
