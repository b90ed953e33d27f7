package cgdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// reading is the state of a read whose rows are being taken. A brief one has run to its end on the caller's
// goroutine. Any other runs on its own, a little ahead. iter.Pull cannot serve: it aborts the process when rows pass
// to or from a goroutine that is locked to its thread.
type reading struct {
	ctx      context.Context
	db       *DB
	deadline time.Time   // zero for none
	tx       *storage.Tx // nil once the rows are closed
	current  []value.Value
	ahead    bool // Next has yet to give current

	buffered []value.Value // a brief read's rows, end to end
	ending   error         // and what came after them
	stream   *stream
}

// stream carries rows from a read's goroutine.
type stream struct {
	rows   chan streamed // closed when the read has ended
	resume chan struct{} // lets the read go on after a large row
	cancel context.CancelFunc
	paused bool
	last   streamed // how the read ended
}

type streamed struct {
	row    []value.Value
	result Result
	large  bool
	err    error // only in the last
}

// request is a statement with its parameters.
type request struct {
	db      *DB
	program *compiled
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
	streamedRows   = 128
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
	ctx, cancel := context.WithCancel(r.ctx)
	s, tx := &stream{rows: make(chan streamed, streamedRows), resume: make(chan struct{}, 1), cancel: cancel}, r.tx
	s.last.err = &Error{Class: diag.Internal, Message: "the statement's goroutine was ended from inside"}
	r.stream = s
	go func() {
		defer close(s.rows)
		growStack(0)
		s.last.err = q.run(ctx, tx, func(row []value.Value) error {
			large := slices.ContainsFunc(row, isLarge)
			if s.rows <- (streamed{row: slices.Clone(row), result: s.last.result, large: large}); large {
				<-s.resume
			}
			return cmp.Or(ctx.Err(), tx.Err())
		}, &s.last.result)
	}()
}

// growStack enlarges a new goroutine's stack while it is empty. Left to grow in steps, deep inside a statement,
// it is copied several times, which takes as long as a whole lookup.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1]
}

// advance moves to the read's next row or, if there is none, ends the read.
func (r *Rows) advance() bool {
	if r.current != nil {
		if err := r.interrupted(); err != nil {
			return r.finish(err)
		}
	}
	s := r.stream
	if s == nil {
		if len(r.buffered) == 0 {
			return r.finish(r.ending)
		}
		r.current, r.buffered = r.buffered[:len(r.columns)], r.buffered[len(r.columns):]
		return true
	}
	if s.paused {
		s.resume <- struct{}{}
	}
	next, more := <-s.rows
	if !more {
		r.result = s.last.result
		return r.finish(s.last.err)
	}
	r.current, r.result, s.paused = next.row, next.result, next.large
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
	if s := r.stream; s != nil {
		s.cancel()
		close(s.resume)
		for range s.rows { // waits for the goroutine
		}
	}
	r.tx.Rollback()
	r.reading, r.err = reading{}, err
	return false
}
