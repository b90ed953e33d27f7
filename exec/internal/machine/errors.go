package machine

import (
	"errors"

	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// must throws err, unless it is nil.
func (*machine) must(err error) {
	if err != nil {
		abort.Throw(err)
	}
}

type place interface{ Pos() int }

// fail throws an error that arose at a place in the statement.
func (m *machine) fail(at place, err error) {
	var known *diag.Error
	if errors.As(err, &known) && error(known) == err && known.Position == (diag.Position{}) { //nolint:errorlint // not if wrapped
		placed := *known
		err = placed.At(diag.Locate(m.executable.Source, at.Pos()))
	}
	abort.Throw(err)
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
