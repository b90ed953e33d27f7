// Package diag defines the one error type that users see: what kind of thing went wrong, where, and what to try.
package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/mattn/go-runewidth"
)

// Class is the kind of an error. A Class is itself an error, so errors.Is(err, diag.Syntax) works.
type Class string

func (c Class) Error() string { return string(c) }

// The classes that openCypher defines.
const (
	Syntax           Class = "SyntaxError"
	Semantic         Class = "SemanticError"
	Type             Class = "TypeError"
	Argument         Class = "ArgumentError"
	Arithmetic       Class = "ArithmeticError"
	ParameterMissing Class = "ParameterMissing"
	EntityNotFound   Class = "EntityNotFound"
	Procedure        Class = "ProcedureError"
	// Constraint is a write that would leave the graph invalid, such as deleting a node that has relationships.
	Constraint Class = "ConstraintVerificationFailed"
	// Unique is a write that would give two nodes or relationships one unique key.
	Unique Class = "ConstraintValidationFailed"
)

// The classes that cgdb adds.
const (
	Input       Class = "InputError"       // a file that cannot be read as a graph
	Limit       Class = "LimitExceeded"    // a stated limit or the memory budget
	Transaction Class = "TransactionError" // a closed database or transaction, or a misplaced COMMIT
	ReadOnly    Class = "ReadOnly"
	Locked      Class = "DatabaseInUse"
	Format      Class = "FormatError" // not a cgdb database, or one from a newer release
	Damaged     Class = "DatabaseDamaged"
	DiskFull    Class = "DiskFull"
	Internal    Class = "InternalError"
)

// PartlyCommitted is the detail of the error for a statement that was stopped after some of its commits.
const PartlyCommitted = "PartlyCommitted"

// IdleTimeout is the detail of the error for the use of a transaction that was rolled back for being idle.
const IdleTimeout = "IdleTimeout"

// Phase tells whether a statement failed before it touched data or while it ran.
type Phase uint8

// The phases.
const (
	Runtime Phase = iota
	CompileTime
)

// Position is a place in a statement or file. Lines and columns count from 1; 0 means unknown.
type Position struct {
	File   string
	Line   int
	Column int
	Text   string // the line itself, where a caret under it helps
}

// Locate returns the position of a byte offset in source.
func Locate(source string, offset int) Position {
	offset = min(max(offset, 0), len(source))
	start := strings.LastIndexByte(source[:offset], '\n') + 1
	text, _, _ := strings.Cut(source[start:], "\n")
	return Position{
		Line:   strings.Count(source[:start], "\n") + 1,
		Column: len([]rune(source[start:offset])) + 1,
		Text:   strings.TrimSuffix(text, "\r"),
	}
}

// Error is a failure that a user can act on.
type Error struct {
	Class    Class
	Phase    Phase
	Detail   string // openCypher's name for the cause, such as "UndefinedVariable"; may be empty
	Message  string
	Hint     string
	Position Position
	Rows     []string // the top of a table that the message is about, laid out in columns
	Cause    error
}

// New makes a run-time error. A %w in format sets its cause.
func New(class Class, detail, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	made := &Error{Class: class, Detail: detail, Message: err.Error()}
	if wrapper, ok := err.(interface{ Unwrap() error }); ok {
		made.Cause = wrapper.Unwrap()
	}
	return made
}

// BadOption returns the error for an option whose value cannot be used.
func BadOption(format string, args ...any) *Error {
	return New(Argument, "InvalidArgumentValue", format, args...)
}

// BadWeight returns the error for a relationship whose weight cannot be used. Only a signed one may be negative.
func BadWeight(relationship, property string, weight fmt.Stringer, signed bool) *Error {
	wanted := "a finite number that is not negative"
	if signed {
		wanted = "a finite number"
	}
	return New(Argument, "", "the relationship %s has the %s %.80s, but a weight must be %s", relationship, property, weight, wanted)
}

// At sets the position and returns e.
func (e *Error) At(position Position) *Error {
	e.Position = position
	return e
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Suggest hints at the known name nearest to a misspelt one, if any is near, and returns e.
func (e *Error) Suggest(name string, known []string) *Error {
	if nearest, found := Nearest(name, known); found {
		e.Hint = fmt.Sprintf("did you mean %s?", nearest)
	}
	return e
}

// Nearest returns the known name nearest to a misspelt one, if any is near.
func Nearest(name string, known []string) (nearest string, found bool) {
	const longestName = 100 // the distance is quadratic
	if len(name) > longestName {
		return "", false
	}
	best := len(name)/3 + 2
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < best {
			best, nearest, found = distance, candidate, true
		}
	}
	return nearest, found
}

// Is matches the error's class.
func (e *Error) Is(target error) bool { return target == error(e.Class) }

func (e *Error) Unwrap() error { return e.Cause }

// Error gives the place and message; then, on lines of their own, the source with a caret or the rows, and the hint.
func (e *Error) Error() string {
	text := e.Position.Prefix() + Printable(e.Message) + e.Position.caret()
	for _, row := range e.Rows {
		text += "\n  " + Printable(row)
	}
	if e.Hint != "" {
		text += "\nhint: " + Printable(e.Hint)
	}
	return text
}

// Prefix spells the position for the start of a message.
func (p Position) Prefix() string {
	switch {
	case p.File != "" && p.Line > 0:
		return fmt.Sprintf("%s:%d: ", Printable(p.File), p.Line)
	case p.File != "":
		return Printable(p.File) + ": "
	case p.Line > 0:
		return fmt.Sprintf("line %d, column %d: ", p.Line, p.Column)
	}
	return ""
}

// caret shows the part of the line around the column, and marks the column.
func (p Position) caret() string {
	if p.Text == "" || p.Column == 0 {
		return ""
	}
	const context = 60
	line := []rune(strings.ReplaceAll(p.Text, "\t", " "))
	at := min(p.Column-1, len(line))
	before := Printable(string(line[max(at-context, 0):at]))
	after := Printable(string(line[at:min(at+context, len(line))]))
	return "\n  " + before + after + "\n  " + strings.Repeat(" ", runewidth.StringWidth(before)) + "^"
}

// VersionForgotten is the detail of an error for a version of a clustering that is no longer kept.
const VersionForgotten = "VersionForgotten"
