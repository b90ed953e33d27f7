package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/cgdb/cgdb/internal/spill"
)

// Stream is a file's bytes, decompressed.
type Stream struct {
	*bufio.Reader
	Start string      // its first bytes
	Size  int64       // 0 if unknown
	Plain io.ReaderAt // set if the bytes are those of a file on disk
	Close func()

	room  *spill.Room
	whole []byte // a copy, for [Stream.ReaderAt]
}

// progressReader reports progress, and stops a long read once the import is cancelled.
type progressReader struct {
	*Import
	from io.Reader
}

func (c progressReader) Read(p []byte) (int, error) {
	if err := c.Context.Err(); err != nil {
		return 0, err
	}
	n, err := c.from.Read(p)
	c.Done += int64(n)
	if c.Progress != nil && n > 0 {
		c.Progress(c.Done, c.Total)
	}
	return n, err
}

// Open is [Import.OpenFile], but the path "-" is standard input.
func (r *Import) Open(path string) (*Stream, error) {
	if path != "-" {
		return r.OpenFile(path)
	}
	if r.Stdin == nil {
		return nil, errors.New("the option Stdin is not set")
	}
	return r.start(&Stream{Close: func() {}}, r.Stdin)
}

func (r *Import) OpenFile(path string) (*Stream, error) {
	file, err := r.Files.Open(path)
	if err != nil {
		return nil, err
	}
	raw := &Stream{Close: func() { _ = file.Close() }}
	if info := file.Info(); info.Mode.IsRegular() {
		raw.Plain, raw.Size = file, info.Size
	}
	return r.start(raw, file)
}

func (r *Import) start(raw *Stream, from io.Reader) (*Stream, error) {
	raw.room = r.Graph.Room
	err := raw.readFrom(progressReader{r, from})
	if err == nil {
		err = raw.decompress()
	}
	if err != nil {
		raw.Close()
		return nil, err
	}
	return raw, nil
}

func (f *Stream) readFrom(from io.Reader) error {
	f.Reader = bufio.NewReaderSize(from, 128<<10)
	start, err := f.Peek(1024)
	f.Start = string(start)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// ReaderAt gives the bytes in any order, for a format whose index is at its end.
func (f *Stream) ReaderAt() (from io.ReaderAt, size int64, err error) {
	if f.Plain != nil {
		return f.Plain, f.Size, nil
	}
	for err == nil {
		var n int
		f.whole = spill.Grow(f.room, f.whole, bytes.MinRead)
		n, err = f.Read(f.whole[len(f.whole):cap(f.whole)])
		f.whole = f.whole[:len(f.whole)+n]
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return copyReader{bytes.NewReader(f.whole), f.room}, int64(len(f.whole)), err
}

// copyReader reads a copy that may be on the disk.
type copyReader struct {
	from *bytes.Reader
	room *spill.Room
}

func (r copyReader) ReadAt(p []byte, offset int64) (int, error) {
	r.room.Jumped()
	return r.from.ReadAt(p, offset)
}

// decompress goes by the first bytes, since standard input has no name.
func (f *Stream) decompress() (err error) {
	var inner io.Reader
	switch {
	case strings.HasPrefix(f.Start, "\x1f\x8b"):
		inner, err = gzip.NewReader(f.Reader)
	case strings.HasPrefix(f.Start, "\x28\xb5\x2f\xfd"):
		inner, err = zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1))
	case strings.HasPrefix(f.Start, "BZh") && strings.HasPrefix(f.Start[min(4, len(f.Start)):], "1AY&SY"):
		inner = bzip2.NewReader(f.Reader)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	f.Plain, f.Size = nil, 0
	return f.readFrom(inner)
}
