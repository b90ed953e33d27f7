// Package input is what every reader of a file starts from: the options, the file's bytes (open.go) and text (text.go,
// document.go), and the errors and notes that name a place in it (file.go).
package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
)

// Import is the state that the files of one import share.
type Import struct {
	Options
	Context     context.Context
	Files       filesystem.System
	Graph       records.Graph
	Spaces      map[string]*records.Space
	Done, Total int64 // bytes
	FileCount   int
	Held        int64               // bytes, for the file that is being read
	columns     map[flagValue]error // whether some file has the column that a flag names
	LoneHeader  string              // the last table, if it had only a header, as neo4j-admin's header files do
}

// File is one file that is being read.
type File struct {
	*Import
	records.FileNotes
	RowOfLine map[int]int // in a sheet that is read as text, the rows that cells of several lines have pushed down

	Stream *Stream
	Nodes  []*records.Nodes
	Edges  []*records.Edges

	BadRows  int
	GoodRows int // those that are read but not yet in Nodes or Edges
	firstBad diag.Error
	Refusal  error // that of [File.Hold], which a library may catch and reword

	// TextColumns are the columns, from 0, that a sheet has saved as text.
	TextColumns []int
	// IDsBySpelling is set for a Parquet file that cgdb wrote, whose integer and text ids share a column of strings.
	IDsBySpelling bool
}

// FileError makes an error of the system or a library name the file.
func FileError(path string, err error) error {
	if _, ours := errors.AsType[*diag.Error](err); ours || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return diag.New(diag.Input, "", "%w", err).At(diag.Position{File: path})
}

// Space returns the ids of the first of the labels that is not empty, or else of the default label.
func (r *Import) Space(labels ...string) *records.Space {
	label := cmp.Or(cmp.Or(labels...), r.Label, records.DefaultLabel)
	if r.Spaces[label] == nil {
		r.Spaces[label] = records.NewSpace(label, r.Graph.Room)
	}
	return r.Spaces[label]
}

// NewProperties returns an empty set of columns, in the import's room.
func (r *Import) NewProperties() records.Properties { return records.Properties{Room: r.Graph.Room} }

// HoldWhole is [File.Hold] for a format that cannot be read as a stream.
func (in *File) HoldWhole(bytes int) {
	in.Hold(bytes, "this format is read whole, so the import", "save the graph as CSV, Parquet or Arrow, which can be of any size")
}

// Hold counts memory until it is released or the next file is read. If there is none, the error has the subject what,
// and offers the remedy.
func (in *File) Hold(bytes int, what, remedy string) {
	err := func() (err error) {
		defer spill.Catch(&err)
		in.Graph.Room.Hold(int64(bytes), what)
		in.Held += int64(bytes)
		return nil
	}()
	if refusal, ok := errors.AsType[*diag.Error](err); ok {
		in.Refusal = refusal.At(diag.Position{File: in.Path}).WithHint("%s; or %s", refusal.Hint, remedy)
		spill.Check(in.Refusal)
	}
}

// Release undoes [File.Hold].
func (in *File) Release(bytes int64) {
	in.Graph.Room.Release(bytes)
	in.Held -= bytes
}

func (in *File) NewNodes(space *records.Space) *records.Nodes {
	in.Nodes = append(in.Nodes, &records.Nodes{Path: in.Path, Space: space, Properties: in.NewProperties()})
	return in.Nodes[len(in.Nodes)-1]
}

func (in *File) NewEdges(from, to *records.Space) *records.Edges {
	in.Edges = append(in.Edges, &records.Edges{Path: in.Path, From: from, To: to, Properties: in.NewProperties()})
	return in.Edges[len(in.Edges)-1]
}

// NewGraph starts the sets of a file that describes both nodes and edges.
func (in *File) NewGraph() (*records.Nodes, *records.Edges, error) {
	if in.SourceLabel+in.TargetLabel != "" {
		return nil, nil, in.Errorf(0, "--source-label and --target-label do not apply to the %s format", in.Format).
			WithHint("--label names all of its nodes")
	}
	space := in.Space()
	return in.NewNodes(space), in.NewEdges(space, space), nil
}

func (in *File) Errorf(line int, format string, args ...any) *diag.Error {
	return in.Locate(diag.New(diag.Input, "", format, args...).At(diag.Position{Line: line}))
}

// Locate makes an error that has only a line name the file too.
func (in *File) Locate(err *diag.Error) *diag.Error {
	err.Position = diag.Position{File: in.Path, Line: cmp.Or(in.RowOfLine[err.Position.Line], err.Position.Line)}
	return err
}

func (in *File) Notef(format string, args ...any) {
	in.Notes = append(in.Notes, fmt.Sprintf(format, args...))
}

// Excerpt quotes a piece of a file for a message.
func Excerpt(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return fmt.Sprintf("%q", text)
}
