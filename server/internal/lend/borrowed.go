package lend

import (
	"io"
	"slices"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// Borrowed is the files of the client that a function puts questions to.
type Borrowed func(question wire.Frame) (answer wire.Frame, err error)

func (b Borrowed) ask(q question, data []byte) (a answer, read []byte, err error) {
	f, err := wire.NewFrame(wire.File, q, data)
	if err == nil {
		f, err = b(f)
	}
	if err == nil {
		err = wire.Unmarshal(f.Header, &a)
	}
	return a, f.Body, err
}

func (b Borrowed) Open(path string) (filesystem.File, error) {
	a, _, err := b.ask(question{Op: "open", Path: path}, nil)
	if err != nil {
		return nil, err
	}
	return file{handle{b, a.Handle}, a.Info}, nil
}

func (b Borrowed) Stat(path string) (filesystem.Info, error) {
	a, _, err := b.ask(question{Op: "stat", Path: path}, nil)
	return a.Info, err
}

func (b Borrowed) List(path string) ([]string, error) {
	a, _, err := b.ask(question{Op: "list", Path: path}, nil)
	return a.Names, err
}

func (b Borrowed) FromTop(path string) string {
	a, _, err := b.ask(question{Op: "fromTop", Path: path}, nil)
	if err != nil {
		return path // the next question fails too
	}
	return a.Path
}

func (b Borrowed) Create(path string) (wholefile.Draft, error) {
	a, _, err := b.ask(question{Op: "create", Path: path}, nil)
	if err != nil {
		return nil, err
	}
	return draft{handle{b, a.Handle}}, nil
}

// handle stands for something that the client has open.
type handle struct {
	from   Borrowed
	number int
}

func (h handle) do(op string, data []byte) error {
	_, _, err := h.from.ask(question{Op: op, Handle: h.number}, data)
	return err
}

type file struct {
	handle
	info filesystem.Info
}

func (f file) Info() filesystem.Info { return f.info }
func (f file) Close() error          { return f.do("close", nil) }

func (f file) Read(p []byte) (int, error) { return f.read("read", p, 0) }

func (f file) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = f.read("readAt", p[n:], offset+int64(n))
		n += more
	}
	return n, err
}

func (f file) read(op string, p []byte, offset int64) (int, error) {
	_, data, err := f.from.ask(question{Op: op, Handle: f.number, Offset: offset, Size: len(p)}, nil)
	if err != nil {
		return 0, err
	}
	if len(data) == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return copy(p, data), nil
}

type draft struct{ handle }

func (d draft) Finish() error  { return d.do("finish", nil) }
func (d draft) Publish() error { return d.do("publish", nil) }

// Discard may fail, as the client discards the file in any case once the request ends.
func (d draft) Discard() { _ = d.do("discard", nil) }

func (d draft) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, wire.Piece) {
		if err := d.do("write", piece); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}
