package graphio

import (
	"context"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
)

// Read reads files into one graph. The path "-" is o.Stdin, and a directory stands for the parts that Spark saved in it.
func Read(ctx context.Context, paths []string, o input.Options) (*records.Graph, error) {
	if err := CheckOptions(o); err != nil {
		return nil, err
	}
	r := &input.Import{Options: o, Context: ctx, Spaces: map[string]*records.Space{}}
	paths, err := listFiles(r, paths)
	if err != nil {
		return nil, err
	}
	r.FileCount = len(paths)
	for _, path := range paths {
		if err := readFile(r, path); err != nil {
			return nil, err
		}
	}
	if o.Weight != "" && !r.UsedWeight {
		return nil, input.BadOption("--weight names %q, but no relationship has it", o.Weight)
	}
	if o.Progress != nil && r.Total > r.Done {
		o.Progress(r.Total, r.Total)
	}
	if err := r.Graph.Finish(ctx, r.Spaces); err != nil {
		return nil, err
	}
	return &r.Graph, nil
}

func readFile(r *input.Import, path string) error {
	in := &input.File{Import: r, FileNotes: records.FileNotes{Path: path}}
	if path == "-" {
		in.Path = "standard input"
	}
	raw, err := r.Open(path)
	if err != nil {
		return input.FileError(in.Path, err)
	}
	defer raw.Close()
	in.Stream = raw
	format, err := chooseFormat(r.Format, path, raw.Start)
	if err != nil {
		return input.FileError(in.Path, err)
	}
	in.Format = format.name
	if err := format.read(in); err != nil {
		return input.FileError(in.Path, err)
	}
	if err := finishFile(in); err != nil {
		return err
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
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return input.BadOption("--decimal must be . or , but is %q", o.Decimal)
	case o.Delimiter != "" && !knownDelimiter:
		return input.BadOption("--delimiter must be tab, space or one punctuation mark, but is %q", o.Delimiter)
	case o.SkipLines < 0:
		return input.BadOption("--skip-lines cannot be negative")
	}
	return nil
}
