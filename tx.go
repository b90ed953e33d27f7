package cgdb

import (
	"context"
	"database/sql"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/storage"
)

// Tx is a transaction. It sees one commit and its own writes. A statement that fails is undone, and the transaction
// goes on. It is safe for concurrent use; its writes run one at a time.
type Tx struct {
	db  *DB
	ctx context.Context // Commit updates live clusterings under it
	// lent marks a procedure's view of its caller's transaction, which the procedure cannot end.
	lent bool

	life context.Context // done once the transaction takes no more statements
	end  context.CancelCauseFunc
	// claim takes over the duty of ending stored, and reports false if that has been taken already.
	claim     func() bool
	unwatchDB func() bool

	turn   statementLock // held by a write, and while a snapshot is taken
	inUse  sync.RWMutex  // held for reading while a snapshot is read
	stored *storage.Tx
	writes *memory.Job // the memory of its statements' writes; nil if it is lent
}

func (db *DB) newTx(ctx context.Context, stored *storage.Tx) *Tx {
	tx := &Tx{db: db, ctx: ctx, turn: make(statementLock, 1), stored: stored}
	tx.life, tx.end = context.WithCancelCause(ctx)
	return tx
}

// ownTx returns a transaction that is rolled back once ctx is done or the database is closed.
func (db *DB) ownTx(ctx context.Context, stored *storage.Tx) *Tx {
	tx := db.newTx(ctx, stored)
	tx.writes = db.budget.Start(db.memory)
	tx.unwatchDB = context.AfterFunc(db.life, func() { tx.end(sql.ErrConnDone) })
	tx.claim = context.AfterFunc(tx.life, tx.release)
	return tx
}

// stop refuses new statements, cancels those that are running, and waits until none uses the store.
func (tx *Tx) stop() {
	tx.end(sql.ErrTxDone)
	tx.inUse.Lock()
	defer tx.inUse.Unlock()
	tx.turn <- struct{}{}
	tx.turn.give()
}

// release rolls back, unless the transaction has been committed.
func (tx *Tx) release() {
	tx.stop()
	tx.unwatchDB()
	tx.stored.Rollback()
	tx.writes.End()
}

// Update runs fn in a write transaction, and commits if it returns nil. An error or a panic rolls back.
// Inside fn, write through tx: a write through db would wait for the transaction that is waiting for it.
func (db *DB) Update(ctx context.Context, fn func(tx *Tx) error) error {
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// View runs fn in a read-only transaction, so that all of its statements see the same commit.
// It ends early if ctx is done.
func (db *DB) View(ctx context.Context, fn func(tx *Tx) error) error {
	tx, err := db.beginRead(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return fn(tx)
}

// Begin waits until no other write transaction is open, and starts one. End it with [Tx.Commit] or [Tx.Rollback].
// Once ctx is done the wait ends, or the transaction is rolled back.
func (db *DB) Begin(ctx context.Context) (*Tx, error) { return db.begin(ctx, ctx) }

// begin waits no longer than waiting lasts, for a transaction that ends with ctx.
func (db *DB) begin(waiting, ctx context.Context) (*Tx, error) {
	var stored *storage.Tx
	err := db.guard(waiting, func(waiting context.Context) (err error) {
		stored, err = db.beginWrite(waiting)
		return err
	})
	if err != nil {
		return nil, err
	}
	return db.ownTx(ctx, stored), nil
}

// BeginRead starts a read-only transaction. It never waits. End it with [Tx.Rollback].
func (db *DB) BeginRead() (*Tx, error) { return db.beginRead(context.Background()) }

func (db *DB) beginRead(ctx context.Context) (*Tx, error) {
	var stored *storage.Tx
	err := db.guard(ctx, func(context.Context) (err error) {
		stored, err = db.store.Read()
		return err
	})
	if err != nil {
		return nil, err
	}
	return db.ownTx(ctx, stored), nil
}

// Commit updates live clusterings and ends the transaction. If it returns nil, every write is on disk;
// otherwise none is kept.
func (tx *Tx) Commit() error { return tx.commit(tx.ctx) }

func (tx *Tx) commit(ctx context.Context) error {
	if tx.lent {
		return diag.New(diag.Transaction, "", "a procedure cannot commit the transaction that called it")
	}
	tx.turn <- struct{}{} // a write that is running may finish
	claimed := tx.life.Err() == nil && tx.claim()
	tx.end(sql.ErrTxDone)
	tx.turn.give()
	if !claimed {
		return whyEnded(tx.life)
	}
	defer tx.release()
	tx.stop()
	return tx.db.guard(ctx, func(ctx context.Context) error { return tx.db.commit(ctx, tx.stored) })
}

// Rollback ends the transaction, stops its statements and forgets its writes. It does nothing after Commit, so it
// can be deferred.
func (tx *Tx) Rollback() {
	if !tx.lent && tx.claim() {
		tx.release()
	}
}

// Exec is [DB.Exec] inside the transaction.
func (tx *Tx) Exec(ctx context.Context, statement string, params Params) (Result, error) {
	return tx.db.exec(ctx, tx, statement, params)
}

// Query is [DB.Query] inside the transaction. The rows do not see later writes, and last until the transaction ends.
func (tx *Tx) Query(ctx context.Context, statement string, params Params) (*Rows, error) {
	return tx.db.query(ctx, tx, statement, params)
}

// QueryRow is [DB.QueryRow] inside the transaction.
func (tx *Tx) QueryRow(ctx context.Context, statement string, params Params) *Row {
	return firstRow(tx.Query(ctx, statement, params))
}

// statementLock lets one statement at a time use a transaction. Its wait can be cancelled.
type statementLock chan struct{}

func (t statementLock) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
	default: // only a task that has to wait is asked for its channel
		select {
		case t <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := ctx.Err() // the last holder may have ended the transaction
	if err != nil {
		t.give()
	}
	return err
}

func (t statementLock) give() { <-t }
