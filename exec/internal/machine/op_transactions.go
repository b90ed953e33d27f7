package machine

import (
	"context"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// Batches lets a statement commit as it goes.
type Batches interface {
	// Snapshot returns the latest commit, which can be read until the statement ends.
	Snapshot() (*storage.Tx, error)
	// Commit stores the writes so far, and leaves the transaction open for more. It is given the number of rows since
	// the last commit, and the counts since the statement began.
	Commit(ctx context.Context, rows int64, counts Counts) error
}

// inTransactions commits after each batch of the rows that body takes. The operators before it may go on reading a
// snapshot meanwhile, so that they see none of its writes and yet need not hold their rows back.
func (m *machine) inTransactions(op *plan.Apply, body stage) stage {
	batchRows := m.expr(op.BatchRows)
	var rows, most int64
	var before *storage.Tx // what the operators before it read
	commit := func() {
		m.finishDeleting()
		m.must(before.Err())
		m.must(m.Batches.Commit(m.ctx, rows, m.counts))
		m.written.Release()
		rows = 0
	}
	m.resets = append(m.resets, func() { before = nil })
	return stage{
		open: func() {
			size := batchRows()
			if size.Kind() != value.KindInt || size.Int() < 1 {
				m.fail(op.BatchRows.Source, diag.BadOption("the rows in a transaction must be a positive integer, not %s", size))
			}
			rows, most, before = 0, size.Int(), m.Tx
			if op.ReadsSnapshot {
				var err error
				before, err = m.Batches.Snapshot()
				m.must(err)
				m.use(before)
			}
		},
		push: func() bool {
			m.use(m.Tx)
			more := body.push()
			rows++
			if rows == most {
				commit()
			}
			m.use(before)
			return more
		},
		flush: func() {
			m.use(m.Tx)
			commit()
		},
	}
}

// use has the operators and functions read and write through tx.
func (m *machine) use(tx *storage.Tx) { m.tx, m.env.Tx = tx, tx }
