package cgdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// activeRead is the state of a read whose rows are being taken. A brief one has run to its end on the caller's
// goroutine. Any other runs on its own, a little ahead.
type activeRead struct {
	task     *task
	trace    trace
	inUse    *sync.RWMutex // held for reading while tx is read
	unwatch  func() bool   // if not nil, calls off the freeing of tx on cancellation
	tx       *storage.Tx   // nil once the rows are closed
	detached bool          // tx was freed early, as the rows do not refer to it
	current  []value.Value
	ahead    bool // Next has yet to give current

	buffered []value.Value // the rows after current, end to end
	ending   error         // what comes after the last row
	stream   *stream       // nil for a brief read
}

func (q request) run(t *task, tx *storage.Tx, inUse *sync.RWMutex, yield rowFunc, result *Result) error {
	inUse.RLock()
	defer inUse.RUnlock()
	return t.run(func(ctx context.Context) error {
		return checked(ctx, tx, func(ctx context.Context, tx *storage.Tx) error {
			return q.runOn(ctx, tx, yield, result)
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
	if !v.Kind().HasContents() {
		return false
	}
	isLargeItem := func(item value.Value) bool { return len(item.List())+len(item.Fields()) > 0 || isLarge(item) }
	return len(v.Text()) > smallBytes || len(v.List())+len(v.Fields()) > smallItems || slices.ContainsFunc(v.List(), isLargeItem) ||
		slices.ContainsFunc(v.Fields(), func(field value.Field) bool { return isLargeItem(field.Value) })
}

// read starts a read and waits for its first row, so that most errors come from Query itself. It ends the trace.
func (r *Rows) read(ctx context.Context, q request, in scope, trace trace) error {
	t := q.db.startTask(ctx, in.lifetime(), q.db.timeout)
	tx, inUse, err := in.snapshot(t)
	if err != nil {
		defer t.release()
		err = t.explain(err)
		trace.end(ctx, err)
		return err
	}
	r.task, r.trace, r.tx, r.inUse = t, trace, tx, inUse
	if inUse == nil {
		r.inUse = &r.ownInUse
	}
	finished := q.program.Brief() && r.buffer(q)
	if !finished {
		r.start(q)
	}
	switch {
	case inUse != nil: // the snapshot ends with its transaction
	case finished && !slices.ContainsFunc(r.buffered, mayNeedSnapshot):
		tx.Rollback()
		r.detached = true
	default:
		r.freeOnCancel()
	}
	r.ahead = r.advance()
	t.job.Share()
	return r.err
}

func mayNeedSnapshot(v value.Value) bool {
	const plain = value.TypeBool | value.TypeNumber | value.TypeString
	return !plain.Accepts(v.Kind())
}

// freeOnCancel has the rows' own snapshot freed once their context is done, even if nobody reads on.
func (r *Rows) freeOnCancel() {
	tx := r.tx
	if r.task.Context.Done() != nil {
		r.unwatch = context.AfterFunc(r.task.Context, func() {
			r.ownInUse.Lock()
			defer r.ownInUse.Unlock()
			tx.Rollback()
		})
	}
}

var errTooMany = errors.New("too many rows to buffer")

// buffer runs the read to its end, which takes less time than a switch of goroutines. It gives up if the rows are
// many or large.
func (r *Rows) buffer(q request) bool {
	r.ending = q.run(r.task, r.tx, r.inUse, func(row []value.Value) error {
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
	t, tx, inUse := r.task, r.tx, r.inUse
	r.stream = startStream(t, func(yield rowFunc, result *Result) error { return q.run(t, tx, inUse, yield, result) })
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
	failure := r.failure() // asked first, so that if a cancellation caused it the task is seen to be done
	return cmp.Or(r.task.interrupted(), failure)
}

// failure tells why the snapshot can no longer be read, if it is needed.
func (r *Rows) failure() error {
	if r.detached {
		return nil
	}
	return r.tx.Err()
}

// copyOut copies values, and what they refer to, out of the snapshot.
func (r *Rows) copyOut(values []value.Value) ([]any, error) {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	if err := r.interrupted(); err != nil {
		return nil, err
	}
	copied := govalue.OutList(r.tx, values)
	if r.failure() != nil {
		return nil, r.interrupted()
	}
	return copied, nil
}

// finish stops the read and frees its snapshot. It returns false, for there is no next row.
func (r *Rows) finish(err error) bool {
	if r.unwatch != nil {
		r.unwatch()
	}
	r.task.release()
	if r.stream != nil {
		r.stream.wait()
	}
	r.tx.Rollback()
	r.trace.end(r.task.Context, err)
	r.activeRead, r.err = activeRead{}, err
	return false
}
