package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

// The names that an import uses unless it is told others.
const (
	DefaultLabel      = "Node"
	DefaultType       = "EDGE"
	DefaultIDProperty = "id"
	WeightProperty    = "weight"
)

// Options says how to read files. The root package's ImportOptions, which converts to it, explains the fields.
type Options struct {
	Format      string
	Encoding    string
	Delimiter   string
	Decimal     string
	Header      bool
	NoHeader    bool
	SkipLines   int
	Columns     []string
	Source      string
	Target      string
	ID          string
	Weight      string
	Text        []string
	Label       string
	SourceLabel string
	TargetLabel string
	Type        string
	IDProperty  string
	SkipBadRows bool
	Raw         bool
	Stdin       io.Reader
	Progress    func(done, total int64)
}

// Check finds the options that are wrong whatever the files hold.
func (o Options) Check() error {
	_, knownDelimiter := parseDelimiter(o.Delimiter)
	switch {
	case o.Format != "" && findFormat(o.Format).read == nil:
		return badOption("cannot import the format %q", o.Format).WithHint("the formats are %s", strings.Join(ReadFormats(), ", "))
	case o.Header && o.NoHeader:
		return badOption("--header and --no-header contradict each other")
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return badOption("--decimal must be . or , but is %q", o.Decimal)
	case o.Delimiter != "" && !knownDelimiter:
		return badOption("--delimiter must be tab, space or one punctuation mark, but is %q", o.Delimiter)
	case o.SkipLines < 0:
		return badOption("--skip-lines cannot be negative")
	}
	return nil
}

func badOption(format string, args ...any) *diag.Error {
	return diag.New(diag.Argument, "", format, args...)
}

// reading is the state that the files of one import share.
type reading struct {
	Options
	ctx         context.Context
	graph       Graph
	spaces      map[string]*idSpace
	done, total int64 // bytes
	files       int
	usedWeight  bool
	loneHeader  string // the last table, if it had only a header, as neo4j-admin's header files do
}

// input is one file that is being read.
type input struct {
	*reading
	File
	raw   *rawFile
	nodes []*Nodes
	edges []*Edges
}

// Read reads files into one graph. The path "-" is o.Stdin, and a directory stands for the parts that Spark saved in it.
func Read(ctx context.Context, paths []string, o Options) (*Graph, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	r := &reading{Options: o, ctx: ctx, spaces: map[string]*idSpace{}}
	paths, err := r.listFiles(paths)
	if err != nil {
		return nil, err
	}
	r.files = len(paths)
	for _, path := range paths {
		if err := r.readFile(path); err != nil {
			return nil, err
		}
	}
	if o.Weight != "" && !r.usedWeight {
		return nil, badOption("--weight names %q, but no relationship has it", o.Weight)
	}
	if o.Progress != nil && r.total > r.done {
		o.Progress(r.total, r.total)
	}
	if err := r.graph.number(ctx, r.spaces); err != nil {
		return nil, err
	}
	graph := r.graph // a copy lets the hash tables go
	for _, nodes := range graph.Nodes {
		nodes.space, nodes.lines = nil, nil
	}
	for _, edges := range graph.Edges {
		edges.from, edges.to = nil, nil
		if err := edges.groupBySource(ctx, len(graph.IDs.kinds)); err != nil {
			return nil, err
		}
	}
	return &graph, nil
}

// listFiles expands directories, adds up the sizes, and finds a missing file before any time is spent.
func (r *reading) listFiles(paths []string) (files []string, err error) {
	if len(paths) == 0 {
		return nil, badOption("there is no file to import")
	}
	sized := true
	for _, path := range paths {
		if path == "-" {
			files, sized = append(files, path), false
			continue
		}
		parts := exportedParts(path)
		if entries, err := os.ReadDir(path); err == nil {
			if parts = sparkParts(path, entries); len(parts) == 0 {
				return nil, fileError(path, errors.New("it is a directory with no Parquet file and no part-*.csv"))
			}
		}
		for _, part := range parts {
			info, err := os.Stat(part)
			if err != nil {
				return nil, fileError(part, err)
			}
			files, sized = append(files, part), sized && info.Mode().IsRegular()
			r.total += info.Size()
		}
	}
	if !sized {
		r.total = 0
	}
	return files, nil
}

// exportedParts gives the two files that an export to path made, or else path itself.
func exportedParts(path string) []string {
	stem, extension, compression := splitPath(path)
	if w := findFormat(extension).write; w != nil && w.parts != nil && !exists(path) {
		if parts := partPaths(stem, extension+compression, w.parts); exists(parts[nodeClass]) && exists(parts[edgeClass]) {
			return parts
		}
	}
	return []string{path}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// sparkParts lists the files of a table that Spark saved as a directory.
func sparkParts(dir string, entries []os.DirEntry) (parts []string) {
	for _, entry := range entries {
		name := entry.Name()
		_, extension, _ := splitPath(name)
		info, err := entry.Info()
		isCSV := extension == ".csv" && strings.HasPrefix(name, "part-") && (err != nil || info.Size() > 0) // a partition may be empty
		if isCSV || strings.HasSuffix(name, ".parquet") && !strings.HasPrefix(name, ".") {
			parts = append(parts, filepath.Join(dir, name))
		}
	}
	return parts
}

func (r *reading) readFile(path string) error {
	in := &input{reading: r, File: File{Path: path}}
	if path == "-" {
		in.Path = "standard input"
	}
	raw, err := r.open(path)
	if err != nil {
		return fileError(in.Path, err)
	}
	defer raw.close()
	in.raw = raw
	format, err := chooseFormat(r.Format, path, raw.start)
	if err != nil {
		return fileError(in.Path, err)
	}
	in.Format = format.name
	if err := format.read(in); err != nil {
		return fileError(in.Path, err)
	}
	if err := in.finish(); err != nil {
		return err
	}
	r.graph.Nodes = append(r.graph.Nodes, in.nodes...)
	r.graph.Edges = append(r.graph.Edges, in.edges...)
	r.graph.Files = append(r.graph.Files, in.File)
	return nil
}

// fileError makes an error of the system or a library name the file.
func fileError(path string, err error) error {
	if _, ours := errors.AsType[*diag.Error](err); ours || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return diag.New(diag.Input, "", "%w", err).At(diag.Position{File: path})
}

// space returns the ids of the first of the labels that is not empty, or else of the default label.
func (r *reading) space(labels ...string) *idSpace {
	label := cmp.Or(cmp.Or(labels...), r.Label, DefaultLabel)
	if r.spaces[label] == nil {
		r.spaces[label] = newIDSpace(label)
	}
	return r.spaces[label]
}

func (in *input) newNodes(space *idSpace) *Nodes {
	in.nodes = append(in.nodes, &Nodes{Path: in.Path, space: space})
	return in.nodes[len(in.nodes)-1]
}

func (in *input) newEdges(from, to *idSpace) *Edges {
	in.edges = append(in.edges, &Edges{from: from, to: to})
	return in.edges[len(in.edges)-1]
}

// newGraph starts the sets of a file that describes both nodes and edges.
func (in *input) newGraph() (*Nodes, *Edges, error) {
	if in.SourceLabel+in.TargetLabel != "" {
		return nil, nil, in.errorf(0, "--source-label and --target-label do not apply to the %s format", in.Format).
			WithHint("--label names all of its nodes")
	}
	space := in.space()
	return in.newNodes(space), in.newEdges(space, space), nil
}

func (in *input) errorf(line int, format string, args ...any) *diag.Error {
	return diag.New(diag.Input, "", format, args...).At(diag.Position{File: in.Path, Line: line})
}

func (in *input) notef(format string, args ...any) {
	in.Notes = append(in.Notes, fmt.Sprintf(format, args...))
}

// maxListed is how many skipped rows are listed.
const maxListed = 100

// badRow returns err, or with SkipBadRows lists it and returns nil.
func (in *input) badRow(err *diag.Error) error {
	if !in.SkipBadRows {
		if err.Hint == "" {
			err.Hint = "--skip-bad-rows leaves such rows out"
		}
		return err
	}
	if in.graph.SkippedRows++; len(in.graph.Skipped) < maxListed {
		err.Hint = ""
		in.graph.Skipped = append(in.graph.Skipped, err)
	}
	return nil
}

// excerpt quotes a piece of a file for a message.
func excerpt(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return fmt.Sprintf("%q", text)
}
