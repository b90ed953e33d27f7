package cgdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// reading is the state of a read whose rows are being taken. A brief one has run to its end on the caller's
// goroutine. Any other runs on its own, a little ahead.
type reading struct {
	ctx      context.Context
	db       *DB
	deadline time.Time   // zero for none
	tx       *storage.Tx // nil once the rows are closed
	current  []value.Value
	ahead    bool // Next has yet to give current

	buffered []value.Value // the rows after current, end to end
	ending   error         // what comes after the last row
	stream   *stream       // nil for a brief read
}

// request is a statement with its parameters.
type request struct {
	db      *DB
	program *exec.Program
	params  Params
}

func (q request) run(ctx context.Context, tx *storage.Tx, yield rowFunc, result *Result) error {
	return q.db.guard(ctx, func(ctx context.Context) error {
		return checked(ctx, tx, func(ctx context.Context, tx *storage.Tx) error {
			return q.db.run(ctx, tx, q.program, q.params, yield, result)
		})
	})
}

// Rows that are made ahead of the reader are outside the memory budget, so they are few and small.
const (
	bufferedValues = 4096
	smallBytes     = 1 << 10
	smallItems     = 16
)

func isLarge(v value.Value) bool {
	if v.Kind() < value.KindString {
		return false
	}
	isLargeItem := func(item value.Value) bool { return len(item.List())+len(item.Fields()) > 0 || isLarge(item) }
	return len(v.Text()) > smallBytes || len(v.List())+len(v.Fields()) > smallItems || slices.ContainsFunc(v.List(), isLargeItem) ||
		slices.ContainsFunc(v.Fields(), func(field value.Field) bool { return isLargeItem(field.Value) })
}

// read starts a read and waits for its first row, so that most errors come from Query itself.
func (r *Rows) read(ctx context.Context, q request, in scope) error {
	tx, err := in.snapshot()
	if err != nil {
		return err
	}
	r.ctx, r.db, r.tx = ctx, q.db, tx
	if q.db.timeout > 0 {
		r.deadline = time.Now().Add(q.db.timeout)
	}
	if !q.program.Brief() || !r.buffer(q) {
		r.start(q)
	}
	r.ahead = r.advance()
	return r.err
}

var errTooMany = errors.New("too many rows to buffer")

// buffer runs the read to its end, which takes less time than a switch of goroutines. It gives up if the rows are
// many or large.
func (r *Rows) buffer(q request) bool {
	r.ending = q.run(r.ctx, r.tx, func(row []value.Value) error {
		if before := len(r.buffered) - len(row); before > bufferedValues || before >= 0 && slices.ContainsFunc(r.buffered[before:], isLarge) {
			return errTooMany
		}
		r.buffered = append(r.buffered, row...)
		return nil
	}, &r.result)
	if errors.Is(r.ending, errTooMany) {
		r.buffered, r.ending, r.result = nil, nil, Result{}
		return false
	}
	return true
}

// start runs the read on a goroutine of its own.
func (r *Rows) start(q request) {
	tx := r.tx
	r.stream = startStream(r.ctx, func(ctx context.Context, yield rowFunc, result *Result) error { return q.run(ctx, tx, yield, result) })
}

// advance moves to the read's next row or, if there is none, ends the read.
func (r *Rows) advance() bool {
	if r.current != nil {
		if err := r.interrupted(); err != nil {
			return r.finish(err)
		}
	}
	if len(r.buffered) == 0 && r.stream != nil {
		r.buffered, r.result.Notices, r.ending = r.stream.take()
	}
	if len(r.buffered) == 0 {
		return r.finish(r.ending)
	}
	r.current, r.buffered = r.buffered[:len(r.columns)], r.buffered[len(r.columns):]
	return true
}

// interrupted tells why the rows that were made ahead may no longer be given.
func (r *Rows) interrupted() error {
	if !r.deadline.IsZero() && time.Until(r.deadline) < 0 {
		return r.db.timedOut()
	}
	return cmp.Or(r.tx.Err(), r.ctx.Err())
}

// finish stops the read and frees its snapshot. It returns false, for there is no next row.
func (r *Rows) finish(err error) bool {
	if r.stream != nil {
		r.stream.stop()
	}
	r.tx.Rollback()
	r.reading, r.err = reading{}, err
	return false
}
