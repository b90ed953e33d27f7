package graphio

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// Read reads files into one graph. The path "-" is o.Stdin, and a directory stands for the parts of a table in it.
// The graph lies in the room.
func Read(ctx context.Context, files filesystem.System, paths []string, o input.Options, room *spill.Room) (_ *records.Graph, err error) {
	defer spill.Catch(&err)
	if err := CheckOptions(o); err != nil {
		return nil, err
	}
	r := &input.Import{Options: o, Context: ctx, Files: files, Spaces: map[string]*records.Space{}}
	r.Graph.Room = room
	r.Graph.Calendar, _ = timetext.NewCalendar(o.DateOrder, o.Zone, o.TimeUnit) // checked above
	sources, err := listSources(r, paths)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		if source.parts != nil {
			err = readFolder(r, source)
		} else {
			err = readFile(r, source.path, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	if o.Sheet != "" && !slices.ContainsFunc(r.Graph.Files, func(f records.FileNotes) bool { return f.Format == "xlsx" }) {
		return nil, input.BadOption("--sheet names %q, but no file is a workbook", o.Sheet)
	}
	if err := r.CheckColumns(); err != nil {
		return nil, err
	}
	if len(o.MergeOn) > 0 && len(r.Graph.Edges) == 0 {
		return nil, input.BadOption("--merge-on matches relationships, but no file lists any").
			WithHint("nodes are matched by their ids: use --merge, and --id to name their column")
	}
	r.Graph.Merge = o.Merges()
	if o.Progress != nil && r.Total > r.Done {
		o.Progress(r.Total, r.Total)
	}
	if err := r.Graph.Finish(ctx, r.Spaces); err != nil {
		return nil, err
	}
	return &r.Graph, nil
}

func newFile(r *input.Import, path, format string) *input.File {
	return &input.File{Import: r, FileNotes: records.FileNotes{Path: path, Format: format}}
}

// readFile reads one file. All its rows get the properties in partition.
func readFile(r *input.Import, path string, partition []value.Field) error {
	in := newFile(r, path, "")
	if path == "-" {
		in.Path = "standard input"
	}
	raw, err := r.Open(path)
	if err != nil {
		return input.FileError(in.Path, err)
	}
	defer func() {
		raw.Close()
		in.Release(in.Held)
	}()
	in.Stream = raw
	format, err := chooseFormat(in, path)
	if err != nil {
		return input.FileError(in.Path, err)
	}
	in.Format = format.name
	if format.name == "xlsx" { // each of its sheets counts as a file
		if err := format.read(in); err != nil {
			return input.FileError(in.Path, err)
		}
		return nil
	}
	return addFile(in, func(in *input.File) error {
		if err := format.read(in); err != nil {
			return cmp.Or(in.Refusal, err)
		}
		addPartition(in, partition)
		return nil
	})
}

// addFile reads a file, a sheet or a table in parts, and adds it to the import's graph.
func addFile(in *input.File, read func(*input.File) error) error {
	r := in.Import
	defer func() {
		for _, edges := range in.Edges {
			edges.AbandonLookups()
		}
	}()
	err := read(in)
	if err == nil {
		err = finishFile(in)
	}
	if err := in.CheckRows(err); err != nil {
		return input.FileError(in.Path, err)
	}
	r.Graph.Nodes = append(r.Graph.Nodes, in.Nodes...)
	r.Graph.Edges = append(r.Graph.Edges, in.Edges...)
	r.Graph.Files = append(r.Graph.Files, in.FileNotes)
	return nil
}

// CheckOptions finds the options that are wrong whatever the files hold.
func CheckOptions(o input.Options) error {
	_, knownDelimiter := table.ParseDelimiter(o.Delimiter)
	_, unknownEncoding := htmlindex.Get(o.Encoding)
	switch {
	case o.Format != "" && findFormat(o.Format).read == nil:
		return input.BadOption("cannot import the format %q", o.Format).WithHint("the formats are %s", strings.Join(ReadFormats(), ", "))
	case o.Encoding != "" && unknownEncoding != nil:
		return input.BadOption("unknown encoding %q", o.Encoding).WithHint(input.EncodingsHint)
	case o.Header && o.NoHeader:
		return input.BadOption("--header and --no-header contradict each other")
	case o.Edges && (o.Nodes || o.ID != ""):
		return input.BadOption("--edges contradicts --nodes and --id")
	case o.Nodes && (o.Matrix || o.Source+o.Target != ""):
		return input.BadOption("--nodes contradicts --source, --target and --matrix")
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return input.BadOption("--decimal must be . or , but is %q", o.Decimal)
	case o.Delimiter != "" && !knownDelimiter:
		return input.BadOption("--delimiter must be tab, space or one punctuation mark, but is %q", o.Delimiter)
	case slices.Contains(o.MergeOn, ""):
		return input.BadOption("--merge-on has an empty name")
	case o.TimeUnit != "" && len(o.Times) == 0:
		return input.BadOption("--time-unit needs --times, to name the columns")
	case o.SkipLines < 0:
		return input.BadOption("--skip-lines cannot be negative")
	case slices.ContainsFunc(o.Times, func(column string) bool { return slices.Contains(o.Text, column) }):
		return input.BadOption("--text and --times name the same column")
	}
	_, err := timetext.NewCalendar(o.DateOrder, o.Zone, o.TimeUnit)
	return err
}
