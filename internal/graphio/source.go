package graphio

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// rawFile is a file's bytes, decompressed.
type rawFile struct {
	*bufio.Reader
	start string   // its first bytes
	size  int64    // 0 if unknown
	plain *os.File // set if the bytes are those of a file on disk
	close func()
}

// progressReader reports progress, and stops a long read once the import is cancelled.
type progressReader struct {
	*reading
	from io.Reader
}

func (c progressReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.from.Read(p)
	if c.done += int64(n); c.Progress != nil && n > 0 {
		c.Progress(c.done, c.total)
	}
	return n, err
}

func (r *reading) open(path string) (*rawFile, error) {
	raw, from := &rawFile{close: func() {}}, r.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		raw.close, from = func() { _ = file.Close() }, file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			raw.plain, raw.size = file, info.Size()
		}
	} else if from == nil {
		return nil, errors.New("the option Stdin is not set")
	}
	err := raw.readFrom(progressReader{r, from})
	if err == nil {
		err = raw.decompress()
	}
	if err != nil {
		raw.close()
		return nil, err
	}
	return raw, nil
}

func (f *rawFile) readFrom(from io.Reader) error {
	f.Reader = bufio.NewReaderSize(from, 128<<10)
	start, err := f.Peek(1024)
	if f.start = string(start); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// decompress goes by the first bytes, since standard input has no name.
func (f *rawFile) decompress() (err error) {
	var inner io.Reader
	switch {
	case strings.HasPrefix(f.start, "\x1f\x8b"):
		inner, err = gzip.NewReader(f.Reader)
	case strings.HasPrefix(f.start, "\x28\xb5\x2f\xfd"):
		inner, err = zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1))
	case strings.HasPrefix(f.start, "BZh") && strings.HasPrefix(f.start[min(4, len(f.start)):], "1AY&SY"):
		inner = bzip2.NewReader(f.Reader)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	f.plain, f.size = nil, 0
	return f.readFrom(inner)
}
