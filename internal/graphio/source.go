package graphio

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// rawFile is a file's bytes, decompressed.
type rawFile struct {
	*bufio.Reader
	start string   // its first bytes
	size  int64    // 0 if unknown
	plain *os.File // set if the bytes are those of a file on disk
	close func()
}

// counted reports progress, and stops a long read once the import is cancelled.
type counted struct {
	*reading
	from io.Reader
}

func (c counted) Read(p []byte) (int, error) {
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
	err := raw.readFrom(counted{r, from})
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

func (f *rawFile) decompress() error {
	var inner io.Reader
	switch {
	case strings.HasPrefix(f.start, "\x1f\x8b"):
		reader, err := gzip.NewReader(f.Reader)
		if err != nil {
			return err
		}
		inner = reader
	case strings.HasPrefix(f.start, "\x28\xb5\x2f\xfd"):
		reader, err := zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		inner = reader
	case strings.HasPrefix(f.start, "BZh") && strings.HasPrefix(f.start[min(4, len(f.start)):], "1AY&SY"):
		inner = bzip2.NewReader(f.Reader)
	default:
		return nil
	}
	f.plain, f.size = nil, 0
	return f.readFrom(inner)
}

// text is a file's characters in UTF-8, still to be checked.
type text struct {
	io.Reader
	in        *input
	converted bool // from another encoding, whose decoder marks invalid bytes with U+FFFD
}

// text decodes the file as its byte-order mark says, or else as the option does, or else as it declares.
func (in *input) text(declared string) (*text, error) {
	name := cmp.Or(in.Encoding, declared, "utf-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, in.errorf(0, "unknown encoding %s", excerpt(name)).
			WithHint("--encoding takes names such as utf-8, windows-1252, utf-16le and shift_jis")
	}
	start := in.raw.start
	decoded := &text{in: in, converted: strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff")}
	var decoder transform.Transformer = transform.Nop
	if encoding != unicode.UTF8 {
		decoder, decoded.converted = encoding.NewDecoder(), true
	}
	if !decoded.converted && strings.Contains(start[:min(2, len(start))], "\x00") {
		return nil, in.errorf(1, "this is not UTF-8 text").WithHint("name its encoding, as in --encoding utf-16le")
	}
	decoded.Reader = transform.NewReader(in.raw, unicode.BOMOverride(decoder))
	return decoded, nil
}

// check finds invalid bytes in a piece of the file that starts at a line.
func (t *text) check(piece string, line int) error {
	if utf8.ValidString(piece) && (!t.converted || !strings.Contains(piece, "\uFFFD")) {
		return nil
	}
	for at, r := range piece {
		if r == utf8.RuneError && (t.converted || !strings.HasPrefix(piece[at:], "\uFFFD")) {
			line += countLines(piece[:at])
			break
		}
	}
	return t.in.errorf(line, "the text has bytes that are not valid in its encoding").
		WithHint("name the encoding, as in --encoding windows-1252; the default is UTF-8")
}

// document reads the whole file as text.
func (in *input) document(declared string) (*document, error) {
	from, err := in.text(declared)
	if err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, in.raw.size+bytes.MinRead))
	if _, err := all.ReadFrom(from); err != nil {
		return nil, err
	}
	doc := &document{input: in, text: asString(all.Bytes()), line: 1}
	if strings.TrimSpace(doc.text) == "" {
		return nil, in.errorf(0, "the file is empty")
	}
	return doc, from.check(doc.text, 1)
}

// countLines counts line ends, which may be LF, CRLF or CR.
func countLines(text string) int {
	lines := strings.Count(text, "\n")
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 {
			return lines
		}
		if text = text[at+1:]; !strings.HasPrefix(text, "\n") {
			lines++
		}
	}
}

// lineEnd returns where the line that holds text[at] ends, and where the next one starts.
func lineEnd(text string, at int) (end, next int) {
	for end = at; end < len(text) && !isLineEnd(text[end]); {
		end++
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return end, end + 2
	}
	return end, min(end+1, len(text))
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
