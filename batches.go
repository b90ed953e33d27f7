package cgdb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// batches serves a statement that has CALL { } IN TRANSACTIONS. It keeps the turn to write between its commits, so
// whatever the statement has learnt of the graph stays true.
type batches struct {
	db       *DB
	tx       *storage.Tx
	snapshot *storage.Tx

	finished, stored progress    // of the batches that are whole, and of those that are on disk too
	savepoint        *storage.Tx // the end of the last whole batch, if that is not on disk yet
	lastStored       time.Time
}

// progress is how much some batches have done.
type progress struct {
	rows   int64
	counts exec.Counts
}

// A batch that is scattered over the graph rewrites a chunk for each few rows, and the next batch rewrites the same
// chunks. So such batches go to disk together, at short intervals and when the statement ends, however it ends.
const (
	fewChunks     = 64
	manyChunks    = 8000 // well within what one commit can hold
	storeInterval = 250 * time.Millisecond
)

// write does the statement's work. If that fails, the result tells what was committed.
func (b *batches) write(ctx context.Context, in scope, do work, result *Result) error {
	if in != scope(b.db) {
		return diag.New(diag.Transaction, "", "CALL { } IN TRANSACTIONS commits as it goes, so it cannot run inside a transaction").
			WithHint("run it outside BEGIN and COMMIT, or DB.Update; or leave out IN TRANSACTIONS")
	}
	err := in.write(ctx, func(ctx context.Context, tx *storage.Tx) error {
		b.tx = tx
		defer b.releaseSnapshot()
		err := do(ctx, tx)
		if err != nil && b.savepoint != nil {
			tx.Restore(b.savepoint)
			_ = b.store() // if this fails too, the first error tells how much is stored
		}
		return err
	})
	if err == nil || b.tx == nil {
		return err
	}
	result.setCounts(b.stored.counts)
	return b.explain(err)
}

func (b *batches) Snapshot() (tx *storage.Tx, err error) {
	if err := b.tx.AwaitDurable(); err != nil { // until then, a reader would see less than the writer does
		return nil, err
	}
	b.snapshot, err = b.db.store.Read()
	return b.snapshot, err
}

func (b *batches) releaseSnapshot() {
	if b.snapshot != nil {
		b.snapshot.Rollback()
	}
}

func (b *batches) Commit(ctx context.Context, rows int64, counts exec.Counts) error {
	if err := checked(ctx, b.tx, b.db.clusterings.BeforeCommit); err != nil {
		return err
	}
	b.finished = progress{b.finished.rows + rows, counts}
	chunks := b.tx.ChangedChunks()
	if fewChunks < chunks && chunks < manyChunks && time.Since(b.lastStored) < storeInterval {
		b.savepoint = b.tx.Freeze()
	} else if err := b.store(); err != nil {
		return err
	}
	b.db.clusterings.Begin(b.tx)
	return nil
}

func (b *batches) store() error {
	b.savepoint = nil
	if err := b.tx.CommitSoFar(); err != nil {
		return err
	}
	b.stored, b.lastStored = b.finished, time.Now()
	return nil
}

// explain adds to an error how much of the statement stands.
func (b *batches) explain(err error) error {
	failure := Error{Class: diag.Transaction, Detail: diag.PartlyCommitted, Message: err.Error(), Cause: err}
	known, ours := errors.AsType[*Error](err)
	switch {
	case ours:
		failure = *known
	case b.stored.rows == 0:
		return err
	case errors.Is(err, context.Canceled):
		failure.Message = "interrupted"
	}
	if b.stored.rows == 0 {
		failure.Message += "; no rows were committed"
		return &failure
	}
	verb := "were"
	if b.stored.rows == 1 {
		verb = "was"
	}
	failure.Message += fmt.Sprintf("; %s %s committed before that", diag.Count(b.stored.rows, "row"), verb)
	return &failure
}
