package cgdb

import (
	"context"
	"errors"
	"fmt"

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

	rows   int64 // committed so far
	counts exec.Counts
}

// write does the statement's work. If that fails, the result tells what was committed.
func (b *batches) write(ctx context.Context, in scope, do work, result *Result) error {
	if in != scope(b.db) {
		return diag.New(diag.Transaction, "", "CALL { } IN TRANSACTIONS commits as it goes, so it cannot run inside a transaction").
			WithHint("run it outside BEGIN and COMMIT, or DB.Update; or leave out IN TRANSACTIONS")
	}
	err := in.write(ctx, func(ctx context.Context, tx *storage.Tx) error {
		b.tx = tx
		defer b.releaseSnapshot()
		return do(ctx, tx)
	})
	if err == nil || b.tx == nil {
		return err
	}
	result.setCounts(b.counts)
	return b.explain(err)
}

func (b *batches) Snapshot() (tx *storage.Tx, err error) {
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
	if err := b.tx.CommitSoFar(); err != nil {
		return err
	}
	b.db.clusterings.Begin(b.tx)
	b.rows, b.counts = b.rows+rows, counts
	return nil
}

// explain adds to an error how much of the statement stands.
func (b *batches) explain(err error) error {
	failure := Error{Class: diag.Transaction, Detail: diag.PartlyCommitted, Message: err.Error(), Cause: err}
	known, ours := errors.AsType[*Error](err)
	switch {
	case ours:
		failure = *known
	case b.rows == 0:
		return err
	case errors.Is(err, context.Canceled):
		failure.Message = "interrupted"
	}
	if b.rows == 0 {
		failure.Message += "; no rows were committed"
		return &failure
	}
	verb := "were"
	if b.rows == 1 {
		verb = "was"
	}
	failure.Message += fmt.Sprintf("; %s %s committed before that", diag.Count(b.rows, "row"), verb)
	return &failure
}
