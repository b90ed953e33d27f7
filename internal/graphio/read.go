package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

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
