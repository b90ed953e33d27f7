package exec

import (
	"context"
	"errors"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// thrown carries an error to the edge of a machine.
type thrown struct{ err error }

// catch returns the error that work throws.
func catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case thrown:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// must throws err, unless it is nil.
func (*machine) must(err error) {
	if err != nil {
		panic(thrown{err})
	}
}

type place interface{ Pos() int }

// fail throws an error that arose at a place in the statement.
func (m *machine) fail(at place, err error) {
	var known *diag.Error
	if errors.As(err, &known) && error(known) == err && known.Position == (diag.Position{}) { //nolint:errorlint // not if wrapped
		placed := *known
		err = placed.At(diag.Locate(m.program.source, at.Pos()))
	}
	panic(thrown{err})
}

// mustAt is must for an error that has a place in the statement.
func (m *machine) mustAt(at place, err error) {
	if err != nil {
		m.fail(at, err)
	}
}

func (m *machine) failType(at place, want any, got value.Value) {
	m.fail(at, diag.New(diag.Type, "InvalidArgumentType", "expected %s, but got %s", want, got.Kind()))
}

// poll throws if the run has been cancelled. Every loop calls it.
func (m *machine) poll() {
	if m.alert.Load() {
		m.askContext()
	}
}

// askContext is poll the slow way. A lookup ends before it would repay watching the context; a longer run starts to.
//
//go:noinline
func (m *machine) askContext() {
	const pollsBeforeWatching = 64
	m.must(m.ctx.Err())
	m.polls++
	if m.polls == pollsBeforeWatching {
		m.alert.Store(false)
		m.unwatch = context.AfterFunc(m.ctx, func() { m.alert.Store(true) })
	}
}

func (m *machine) stopWatching() {
	if m.unwatch != nil {
		m.unwatch()
		m.unwatch = nil
	}
}
