package cgdb

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Rows is the output of a statement. It is for one goroutine at a time. The rows of a read close by themselves
// when their context is done, or their transaction or database ends.
type Rows struct {
	columns []string
	result  Result
	err     error
	onRow   bool
	idle    *idleTimer // of the session's transaction, which reading the rows keeps in use

	// A read gives values that refer to its snapshot.
	activeRead
	ownInUse sync.RWMutex

	// A write has ended, and left copies of its rows. The first is the current row, if there is one.
	kept [][]any
}

type rowFunc = func(row []value.Value) error

// keep returns the function through which a write leaves its rows.
func (r *Rows) keep(ctx context.Context, tx *storage.Tx, most int64) rowFunc {
	job := memory.From(ctx)
	return func(row []value.Value) error {
		copied := govalue.OutList(tx, row)
		bytes := govalue.Size(copied)
		most -= bytes
		if most < 0 || job.Take(bytes, "the rows") != nil {
			return diag.New(diag.Limit, "", "the rows of this write do not fit in the memory budget").
				WithHint("return less, such as count(*), or " + memory.Raise)
		}
		r.kept = append(r.kept, copied)
		return nil
	}
}

// Columns returns the names of the columns. A statement without RETURN has none.
func (r *Rows) Columns() []string { return slices.Clone(r.columns) }

// Next moves to the next row. When it returns false the rows are closed, and [Rows.Err] tells whether all came.
func (r *Rows) Next() bool {
	r.idle.pause()
	defer r.idle.resume()
	switch {
	case r.ahead && r.interrupted() != nil:
		r.onRow = r.finish(r.interrupted())
	case r.ahead:
		r.ahead, r.onRow = false, true
	case r.tx != nil:
		r.onRow = r.advance()
	case r.onRow:
		r.kept = r.kept[1:]
		fallthrough
	default:
		r.onRow = len(r.kept) > 0
	}
	return r.onRow
}

// Values returns the current row. Each value is nil, or a bool, int64, float64, string, []any, map[string]any,
// [Node], [Relationship] or [Path], and stays valid for ever.
func (r *Rows) Values() ([]any, error) {
	if err := r.ready(); err != nil {
		return nil, err
	}
	if r.tx == nil {
		return slices.Clone(r.kept[0]), nil
	}
	return r.copyOut(r.current)
}

// Scan copies the current row into variables, one pointer for each column. Besides the types of [Rows.Values] it
// fills any kind of number, typed slices and maps, structs (from a map, node or relationship, by field name or
// `cgdb:"key"` tag) and a sql.Scanner. Where a value may be null or a property absent, scan into a pointer.
// A value that would not fit, such as 1.5 in an int, is an [ErrType].
func (r *Rows) Scan(dest ...any) error {
	if err := r.ready(); err != nil {
		return err
	}
	if len(dest) != len(r.columns) {
		return diag.New(diag.Argument, "", "Scan got %s for %s",
			diag.Count(len(dest), "destination"), diag.Count(len(r.columns), "column"))
	}
	for i, pointer := range dest {
		if r.tx != nil && govalue.ScanScalar(pointer, r.current[i]) {
			continue
		}
		v, err := r.column(i)
		if err != nil {
			return err
		}
		if err := govalue.Scan(pointer, v); err != nil {
			return diag.New(diag.Type, "", "column %s: %w", r.columns[i], err)
		}
	}
	return nil
}

func (r *Rows) column(i int) (any, error) {
	if r.tx == nil {
		return r.kept[0][i], nil
	}
	copied, err := r.copyOut(r.current[i : i+1])
	if err != nil {
		return nil, err
	}
	return copied[0], nil
}

func (r *Rows) ready() error {
	if !r.onRow {
		return cmp.Or[error](r.Err(), diag.New(diag.Argument, "", "there is no current row: call Next first"))
	}
	if r.tx != nil && r.failure() != nil {
		return r.interrupted()
	}
	return nil
}

// Err returns the error that cut the rows short, if any.
func (r *Rows) Err() error {
	if r.tx != nil {
		return r.interrupted()
	}
	return r.err
}

// Result tells what the statement changed, and holds its notices.
func (r *Rows) Result() Result { return r.result }

// Close stops the statement and frees its snapshot. It returns the error that ended the rows, if any, and
// may be called more than once.
func (r *Rows) Close() error {
	if r.tx != nil {
		r.finish(nil) // an error could only be about rows that nobody wants
	}
	r.ahead, r.onRow, r.kept = false, false, nil
	return r.err
}

// ErrNoRows is what [Row.Scan] returns when the statement gave no row. It is [sql.ErrNoRows].
var ErrNoRows = sql.ErrNoRows

// Row is the first row of a statement, or its error.
type Row struct{ rows *Rows }

func firstRow(rows *Rows, err error) *Row {
	if err != nil {
		rows = &Rows{err: err}
	}
	return &Row{rows}
}

// Scan is [Rows.Scan] for the first row. It discards the others.
func (r *Row) Scan(dest ...any) error {
	err := ErrNoRows
	if r.rows.Next() {
		err = r.rows.Scan(dest...)
	}
	return cmp.Or(r.rows.Close(), err)
}
