// Package load is the contract between a statement's LOAD, which knows no file format, and the readers of files.
package load

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// Request is what one LOAD asks for.
type Request struct {
	Path string // as the statement gives it

	// CSV asks for cells as text. Only then do Headers and Delimiter apply.
	CSV       bool
	Headers   bool
	Delimiter string // "" for a comma

	Options value.Value // a map of import's options for reading a table

	Keys     []string // the columns that the statement reads as row.key
	OnlyKeys bool     // it reads no others, so a row may lack them
}

// Wants reports whether a row must have a column.
func (r *Request) Wants(name string) bool { return !r.OnlyKeys || slices.Contains(r.Keys, name) }

// Batch is some rows of one file. It may have none, and only tell of progress.
type Batch struct {
	File  string
	Rows  []value.Value // each a map or a list
	Lines []int         // where each row is in the file

	Notices []string
	// MissingKey is a notice that the file lacks a column, which may also explain a later error.
	MissingKey string

	Stage       string
	Done, Total int64
}

// Reader hands each batch in turn to emit, which may keep it. It stops at emit's first error, and returns it.
type Reader func(ctx context.Context, request Request, emit func(Batch) error) error
