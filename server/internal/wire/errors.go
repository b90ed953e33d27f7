package wire

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"

	"github.com/cgdb/cgdb/internal/diag"
)

// Error is an error on its way to another process.
type Error struct {
	Text  string `json:"text"`  // all of it, as the shell prints it
	Cause string `json:"cause"` // the name of one of the causes

	// The fields of a diag.Error. An error of another type has no class.
	Class       diag.Class    `json:"class"`
	CompileTime bool          `json:"compileTime"`
	Detail      string        `json:"detail"`
	Message     string        `json:"message"`
	Hint        string        `json:"hint"`
	Position    diag.Position `json:"position"`
	Rows        []string      `json:"rows"`

	// The fields of an fs.PathError.
	Op   string `json:"op"`
	Path string `json:"path"`
}

// causes are what errors.Is still finds at the other end.
var causes = []struct {
	name string
	err  error
}{
	{"closed", sql.ErrConnDone}, {"ended", sql.ErrTxDone}, {"cancelled", context.Canceled}, {"timeout", context.DeadlineExceeded},
	{"notFound", fs.ErrNotExist}, {"permission", fs.ErrPermission},
}

// NewError returns nil for nil.
func NewError(err error) *Error {
	if err == nil {
		return nil
	}
	e := &Error{Text: err.Error(), Message: err.Error()}
	for _, cause := range causes {
		if e.Cause == "" && errors.Is(err, cause.err) {
			e.Cause = cause.name
		}
	}
	if known, ours := errors.AsType[*diag.Error](err); ours {
		e.Class, e.CompileTime, e.Detail = known.Class, known.Phase == diag.CompileTime, known.Detail
		e.Message, e.Hint, e.Position, e.Rows = known.Message, known.Hint, known.Position, known.Rows
	} else if failure, ofFile := errors.AsType[*fs.PathError](err); ofFile {
		e.Op, e.Path, e.Message = failure.Op, failure.Path, failure.Err.Error()
	}
	return e
}

// Err is the inverse of [NewError].
func (e *Error) Err() error {
	if e == nil {
		return nil
	}
	var cause error
	for _, known := range causes {
		if e.Cause == known.name {
			cause = known.err
		}
	}
	var err error = &reworded{e.Message, cause}
	if e.Class != "" {
		known := &diag.Error{Class: e.Class, Detail: e.Detail, Message: e.Message, Hint: e.Hint, Position: e.Position, Rows: e.Rows, Cause: cause}
		if e.CompileTime {
			known.Phase = diag.CompileTime
		}
		err = known
	} else if e.Op != "" {
		err = &fs.PathError{Op: e.Op, Path: e.Path, Err: err}
	}
	if e.Text != "" && e.Text != err.Error() { // it had been wrapped
		return &reworded{e.Text, err}
	}
	return err
}

type reworded struct {
	text  string
	cause error
}

func (r *reworded) Error() string { return r.text }
func (r *reworded) Unwrap() error { return r.cause }

// Refusal returns the frame that answers with an error.
func Refusal(err error) Frame {
	f, _ := NewFrame(Failed, Outcome{Error: NewError(err)}, nil) // it holds only text and numbers
	return f
}

// Err returns the error that a [Failed] frame holds, or nil for any other.
func (f Frame) Err() error {
	if f.Kind != Failed {
		return nil
	}
	outcome := Outcome{Error: &Error{Message: "the other process gave no reason for a failure"}}
	if err := Unmarshal(f.Header, &outcome); err != nil {
		return err
	}
	return outcome.Error.Err()
}
