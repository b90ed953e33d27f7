package graphio

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/wholefile"
)

// WriteOptions says how to write a graph.
type WriteOptions struct {
	Format string // by default, the path's extension
	Raw    bool   // no guard against spreadsheet formulas
	Stdout io.Writer
	Files  filesystem.System // by default the process's own
	// Verify, if set, is called once all is written. An error from it keeps the files from appearing.
	Verify func() error
}

// writer is how to write one format. It has either write, or parts and writePart.
type writer struct {
	reserved  [2][]string       // names that mean something in the format, for nodes and for edges
	exact     bool              // it holds values of any kind side by side
	holdsText func(string) bool // nil if it holds any text
	holdsID   func(string) bool

	write     func(*export, io.Writer) error
	parts     []string // what the file of nodes and the file of edges are called
	writePart func(x *export, class int, w io.Writer) error
}

// Destination is where and how a graph will be written.
type Destination struct {
	Paths   []string
	options WriteOptions
	writer  *writer
}

// NewDestination checks a path and options. The path "-" is o.Stdout.
func NewDestination(path string, o WriteOptions) (*Destination, error) {
	stem, extension, compression := splitPath(path)
	chosen := findFormat(cmp.Or(o.Format, extension))
	if chosen.write == nil {
		err := input.BadOption("cannot export the format %q", cmp.Or(o.Format, extension))
		if o.Format+extension == "" {
			err = input.BadOption("the name %q does not show a format", path)
		}
		return nil, err.WithHint("use the extension or --format to choose from %s", strings.Join(WriteFormats(), ", "))
	}
	if o.Files == nil {
		o.Files = filesystem.Own{}
	}
	d := &Destination{Paths: []string{path}, options: o, writer: chosen.write}
	switch {
	case strings.EqualFold(compression, ".bz2"):
		return nil, input.BadOption("cannot compress with bzip2").WithHint("use .gz or .zst")
	case path != "-" && d.writer.parts != nil:
		d.Paths = partPaths(stem, extension+compression, d.writer.parts)
	}
	return d, nil
}

// Write writes a graph, and returns notes on what the format could not hold.
// No file appears or changes until all are complete.
func (d *Destination) Write(ctx context.Context, graph *Output) (notes []string, err error) {
	if d.Paths[0] == "-" && d.options.Stdout == nil {
		return nil, input.BadOption("the option Stdout is not set")
	}
	x := &export{Output: graph, WriteOptions: d.options, ctx: ctx, writer: d.writer}
	if err := x.prepare(); err != nil {
		return nil, err
	}
	var files []wholefile.Draft
	defer func() {
		for _, file := range files {
			file.Discard()
		}
	}()
	for class, path := range d.Paths {
		if path == "-" {
			if d.writer.parts != nil {
				x.notes = append(x.notes, "standard output got only the edges; name a file to get the nodes too")
			}
			err = x.writeStream(x.Stdout, "", edgeClass)
			break
		}
		file, err := x.Files.Create(path)
		if err == nil {
			files = append(files, file)
			_, _, compression := splitPath(path)
			err = cmp.Or(x.writeStream(file, compression, class), file.Finish())
		}
		if err != nil {
			return nil, input.FileError(path, err)
		}
	}
	if err == nil && x.Verify != nil {
		err = x.Verify()
	}
	for i := 0; i < len(files) && err == nil; i++ {
		if err = files[i].Publish(); err != nil {
			err = input.FileError(d.Paths[i], err)
		}
	}
	return x.notes, err
}

func (x *export) writeStream(to io.Writer, compression string, class int) (err error) {
	buffered := bufio.NewWriterSize(to, 64<<10)
	var w io.Writer = buffered
	var compressor io.WriteCloser
	if strings.EqualFold(compression, ".gz") {
		compressor = gzip.NewWriter(buffered)
	} else if compression != "" {
		if compressor, err = zstd.NewWriter(buffered); err != nil {
			return err
		}
	}
	if compressor != nil {
		w = compressor
	}
	if x.writer.parts != nil {
		err = x.writer.writePart(x, class, w)
	} else {
		err = x.writer.write(x, w)
	}
	if compressor != nil {
		err = cmp.Or(err, compressor.Close())
	}
	return cmp.Or(err, buffered.Flush())
}
