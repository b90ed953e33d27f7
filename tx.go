package cgdb

import (
	"cmp"
	"context"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// Tx is a transaction. It sees one commit and its own writes. A statement that fails is undone, and the transaction
// goes on. It is safe for concurrent use; its writes run one at a time.
type Tx struct {
	db  *DB
	ctx context.Context // Commit updates live clusterings under it
	// lent marks a procedure's view of its caller's transaction, which the procedure cannot end.
	lent bool

	mu     sync.Mutex
	stored *storage.Tx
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
func (db *DB) View(ctx context.Context, fn func(tx *Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx, err := db.BeginRead()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return fn(tx)
}

// Begin waits until no other write transaction is open, and starts one. End it with [Tx.Commit] or [Tx.Rollback].
// Once ctx is done it can no longer commit.
func (db *DB) Begin(ctx context.Context) (*Tx, error) {
	tx := &Tx{db: db, ctx: ctx}
	if err := db.guard(ctx, func(ctx context.Context) (err error) {
		tx.stored, err = db.beginWrite(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	return tx, nil
}

// BeginRead starts a read-only transaction. It never waits. End it with [Tx.Rollback].
func (db *DB) BeginRead() (*Tx, error) {
	stored, err := db.store.Read()
	if err != nil {
		return nil, err
	}
	return &Tx{db: db, ctx: context.Background(), stored: stored}, nil
}

// Commit updates live clusterings and ends the transaction. If it returns nil, every write is on disk;
// otherwise none is kept.
func (tx *Tx) Commit() error { return tx.commit(tx.ctx) }

func (tx *Tx) commit(ctx context.Context) error {
	if tx.lent {
		return diag.New(diag.Transaction, "", "a procedure cannot commit the transaction that called it")
	}
	tx.mu.Lock()
	defer tx.mu.Unlock()
	defer tx.stored.Rollback()
	return tx.db.guard(ctx, func(ctx context.Context) error { return tx.db.commit(ctx, tx.stored) })
}

// Rollback ends the transaction and forgets its writes. It does nothing after Commit, so it can be deferred.
func (tx *Tx) Rollback() {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if !tx.lent {
		tx.stored.Rollback()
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

// work is something done with the store.
type work = func(ctx context.Context, tx *storage.Tx) error

// scope is where a statement runs: in a [Tx], or alone in the [DB].
type scope interface {
	// snapshot gives the data as it is now. The caller ends it with Rollback.
	snapshot() (*storage.Tx, error)
	// write does all of the work or none.
	write(ctx context.Context, do work) error
}

func (tx *Tx) snapshot() (*storage.Tx, error) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.stored.Freeze(), tx.stored.Err()
}

func (tx *Tx) write(ctx context.Context, do work) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if err := tx.stored.Err(); err != nil {
		return err
	}
	if !tx.stored.Writable() {
		return diag.New(diag.ReadOnly, "", "cannot write in a read-only transaction")
	}
	savepoint := tx.stored.Freeze()
	err := tx.db.guard(ctx, func(ctx context.Context) error { return checked(ctx, tx.stored, do) })
	if err != nil {
		tx.stored.Restore(savepoint)
	}
	return err
}

func (db *DB) snapshot() (*storage.Tx, error) { return db.store.Read() }

func (db *DB) write(ctx context.Context, do work) error {
	return db.guard(ctx, func(ctx context.Context) error {
		tx, err := db.beginWrite(ctx)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if err := checked(ctx, tx, do); err != nil {
			return err
		}
		return db.commit(ctx, tx)
	})
}

func (db *DB) read(ctx context.Context, do work) error { return db.readIn(ctx, db, do) }

func (db *DB) readIn(ctx context.Context, in scope, do work) error {
	tx, err := in.snapshot()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return db.guard(ctx, func(ctx context.Context) error { return checked(ctx, tx, do) })
}

// checked does the work. Damage outranks its error, which may only be a consequence.
func checked(ctx context.Context, tx *storage.Tx, do work) error {
	err := do(ctx, tx)
	return cmp.Or(tx.Err(), err)
}

func (db *DB) beginWrite(ctx context.Context) (*storage.Tx, error) {
	if db.readOnly {
		return nil, diag.New(diag.ReadOnly, "", "cannot write: the database is open read-only")
	}
	tx, err := db.store.Write(ctx)
	if err == nil {
		db.clusterings.Begin(tx)
	}
	return tx, err
}

func (db *DB) commit(ctx context.Context, tx *storage.Tx) error {
	if tx.Writable() && tx.Err() == nil {
		if err := checked(ctx, tx, db.clusterings.BeforeCommit); err != nil {
			return err
		}
	}
	return tx.Commit()
}
