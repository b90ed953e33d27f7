package cgdb

import (
	"cmp"
	"context"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// work is something done with the store.
type work = func(ctx context.Context, tx *storage.Tx) error

// scope is where a statement runs: in a [Tx], or alone in the [DB].
type scope interface {
	// lifetime is done once the scope has ended.
	lifetime() context.Context
	// snapshot gives the data as it is now. The caller ends it with Rollback. If it belongs to a transaction,
	// inUse is not nil, and a read lock on that keeps the transaction from ending in the middle of a read.
	snapshot(ctx context.Context) (tx *storage.Tx, inUse *sync.RWMutex, err error)
	// write does all of the work or none.
	write(ctx context.Context, do work) error
	// chargeWrites takes the memory of a statement's writes, if they outlast it.
	chargeWrites(bytes int64) error
}

func (tx *Tx) lifetime() context.Context { return tx.life }

func (tx *Tx) snapshot(ctx context.Context) (*storage.Tx, *sync.RWMutex, error) {
	if err := tx.turn.take(ctx); err != nil {
		return nil, nil, err
	}
	defer tx.turn.give()
	// What is read may be acted on at once, so it must be on disk.
	return tx.stored.Freeze(), &tx.inUse, cmp.Or(tx.stored.AwaitDurable(), tx.stored.Err())
}

func (tx *Tx) write(ctx context.Context, do work) error {
	t := tx.db.startTask(ctx, tx.life, tx.db.timeout)
	defer t.release()
	return t.run(func(ctx context.Context) error {
		if err := tx.turn.take(ctx); err != nil {
			return err
		}
		defer tx.turn.give()
		if err := tx.stored.Err(); err != nil {
			return err
		}
		if !tx.stored.Writable() {
			return diag.New(diag.ReadOnly, "", "cannot write in a read-only transaction")
		}
		savepoint := tx.stored.Freeze()
		err := t.run(func(ctx context.Context) error { return checked(ctx, tx.stored, do) }) // a panic is undone too
		if err == nil {
			return nil
		}
		tx.stored.Restore(savepoint)
		return cmp.Or(tx.stored.AwaitDurable(), err) // an error such as a repeated key tells of the data too
	})
}

func (tx *Tx) chargeWrites(bytes int64) error {
	if tx.writes.Take(bytes, "the transaction") == nil {
		return nil
	}
	refusal := tx.writes.Refuse(bytes, "the transaction")
	return refusal.WithHint("commit in smaller transactions, or %s", refusal.Hint)
}

func (db *DB) chargeWrites(int64) error { return nil }

func (db *DB) lifetime() context.Context { return db.life }

func (db *DB) snapshot(context.Context) (*storage.Tx, *sync.RWMutex, error) {
	tx, err := db.store.Read()
	return tx, nil, err
}

func (db *DB) write(ctx context.Context, do work) error {
	return db.guard(ctx, func(ctx context.Context) error {
		tx, err := db.beginWrite(ctx)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if err := checked(ctx, tx, do); err != nil {
			return tx.Abandon(err)
		}
		return db.commit(ctx, tx)
	})
}

func (db *DB) read(ctx context.Context, do work) error { return db.readIn(ctx, db, do) }

func (db *DB) readIn(ctx context.Context, in scope, do work) error {
	t := db.startTask(ctx, in.lifetime(), db.timeout)
	defer t.release()
	return t.run(func(ctx context.Context) error {
		tx, inUse, err := in.snapshot(ctx)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if inUse != nil {
			inUse.RLock()
			defer inUse.RUnlock()
		}
		return checked(ctx, tx, do)
	})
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
		tx.StagePast(db.budget.Buffer())
		db.clusterings.Begin(tx)
	}
	return tx, err
}

func (db *DB) commit(ctx context.Context, tx *storage.Tx) error {
	if tx.Writable() && tx.Err() == nil {
		if err := checked(ctx, tx, db.clusterings.BeforeCommit); err != nil {
			return tx.Abandon(err)
		}
	}
	return tx.Commit()
}
