package cgdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
)

// task is the context of one call. It is done when the caller's context is, at the time-out, past the memory budget,
// and when the database or transaction that it runs in has ended. Joining two contexts takes a third as long as a lookup,
// so that is put off until someone asks for the Done channel.
type task struct {
	context.Context // the caller's, with the time-out

	life      context.Context // that of the database or transaction
	timeout   time.Duration
	stopTimer context.CancelFunc
	released  atomic.Bool
	job       memory.Job

	mu     sync.Mutex
	joined context.Context
	unjoin func()
}

var errTimeout = errors.New("time-out")

// startTask returns a task, which the caller must release. A timeout of 0 means none.
func (db *DB) startTask(ctx, life context.Context, timeout time.Duration) *task {
	t := &task{Context: ctx, life: life, timeout: timeout}
	t.job.Init(db.budget, db.memory)
	if timeout > 0 {
		t.Context, t.stopTimer = context.WithTimeoutCause(ctx, timeout, errTimeout)
	}
	return t
}

func (t *task) Err() error {
	if err := t.Context.Err(); err != nil {
		return err
	}
	if t.released.Load() || t.life.Err() != nil || t.job.Poll() != nil {
		return context.Canceled
	}
	return nil
}

func (t *task) Done() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.joined == nil {
		joined, cancel := context.WithCancel(t.Context)
		unwatch := context.AfterFunc(t.life, cancel)
		t.joined, t.unjoin = joined, func() {
			unwatch()
			cancel()
		}
		if t.released.Load() || t.job.Stopped() != nil {
			t.unjoin()
		}
	}
	return t.joined.Done()
}

// Value gives the task's share of the memory budget. For all else it asks the joined context if there is one, so that a
// context made from the task needs no goroutine to watch it.
func (t *task) Value(key any) any {
	if key == (memory.Key{}) {
		return &t.job
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.joined != nil {
		return t.joined.Value(key)
	}
	return t.Context.Value(key)
}

// Stop is how the memory budget cancels the task.
func (t *task) Stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unjoin != nil {
		t.unjoin()
	}
}

// release cancels whatever still runs under the task.
func (t *task) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.released.Store(true)
	if t.unjoin != nil {
		t.unjoin()
	}
	if t.stopTimer != nil {
		t.stopTimer()
	}
}

// run calls do unless the task is done. It turns a panic into an error, and gives back the memory that do took.
func (t *task) run(do func(context.Context) error) (err error) {
	if err := t.interrupted(); err != nil {
		return err
	}
	defer survivePanic(&err)
	return t.explain(t.job.Run(t, func() error { return do(t) }))
}

// interrupted tells why the task is done, or returns nil.
func (t *task) interrupted() error { return t.explain(t.Err()) }

// explain replaces an error that only follows from the end of the task with the reason for that.
func (t *task) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled) && t.job.Stopped() != nil:
		return t.job.Stopped()
	case errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(t.Context), errTimeout):
		return &Error{Class: diag.Limit, Message: fmt.Sprint("stopped at the time-out of ", t.timeout), Cause: context.DeadlineExceeded}
	case t.Context.Err() == nil && t.life.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, diag.Transaction)):
		return whyEnded(t.life)
	}
	return err
}

// whyEnded returns the error for the use of a database or transaction whose life is over.
func whyEnded(life context.Context) error {
	switch cause := context.Cause(life); {
	case errors.Is(cause, sql.ErrConnDone):
		return &Error{Class: diag.Transaction, Message: "the database is closed", Cause: cause}
	case errors.Is(cause, diag.Transaction): // it has its own explanation
		return cause
	case errors.Is(cause, sql.ErrTxDone):
		return &Error{Class: diag.Transaction, Message: "the transaction has ended", Cause: cause}
	}
	return &Error{
		Class: diag.Transaction, Message: fmt.Sprint("the transaction was rolled back: ", life.Err()), Cause: errors.Join(sql.ErrTxDone, life.Err()),
	}
}

// guard runs do as a task of the database, under the time-out.
func (db *DB) guard(ctx context.Context, do func(context.Context) error) error {
	t := db.startTask(ctx, db.life, db.timeout)
	defer t.release()
	return t.run(do)
}

// maintain is guard for the care of the store, which has no time-out.
func (db *DB) maintain(ctx context.Context, do func(context.Context) error) error {
	t := db.startTask(ctx, db.life, 0)
	defer t.release()
	return t.run(do)
}

func survivePanic(err *error) {
	if reason := recover(); reason != nil {
		*err = &Error{Class: diag.Internal, Message: fmt.Sprint("panic: ", reason), Cause: fmt.Errorf("%v\n%s", reason, debug.Stack())}
	}
}
