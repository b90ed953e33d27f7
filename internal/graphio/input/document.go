package input

import (
	"bytes"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// MaxDepth limits nesting in XML, JSON and GML.
const MaxDepth = 200

// Document is a whole file in memory and a place in it. Readers hand out pieces of its text without copying.
type Document struct {
	*File
	Text  string // with LF for every line end
	Bytes []byte // the same memory
	At    int

	counted, line int // the line of text[counted]; lines are counted only when asked for
	stretch       int
}

// Document reads the whole file as text.
func (in *File) Document(declared string) (*Document, error) {
	from, err := in.Decode(declared)
	if err != nil {
		return nil, err
	}
	in.HoldWhole(int(in.Stream.Size))
	buffer := bytes.NewBuffer(hugepage.Make[byte](int(in.Stream.Size) + bytes.MinRead)[:0])
	if _, err := buffer.ReadFrom(&holdingReader{from, in, in.Stream.Size}); err != nil {
		return nil, err
	}
	all := buffer.Bytes()
	for _, lineEnd := range []string{"\r\n", "\r"} {
		if bytes.IndexByte(all, '\r') >= 0 {
			in.HoldWhole(len(all))
			all = bytes.ReplaceAll(all, []byte(lineEnd), []byte("\n"))
		}
	}
	doc := &Document{File: in, Text: records.AsString(all), Bytes: all, line: 1}
	if strings.TrimSpace(doc.Text) == "" {
		return nil, in.Errorf(0, "the file is empty")
	}
	return doc, from.Check(doc.Text, 1)
}

// holdingReader counts the memory of a buffer that grows past the size that was expected.
type holdingReader struct {
	io.Reader
	in       *File
	expected int64
}

func (r *holdingReader) Read(p []byte) (int, error) {
	const growth = 3 // the buffer doubles, and is copied
	n, err := r.Reader.Read(p)
	if r.expected -= int64(n); r.expected < 0 {
		r.in.HoldWhole(growth * n)
	}
	return n, err
}

// LineAt returns the line of an offset. It is cheap when the offsets asked for increase.
func (d *Document) LineAt(offset int) int {
	offset = min(offset, len(d.Text))
	if offset < d.counted {
		d.line -= strings.Count(d.Text[offset:d.counted], "\n")
	} else {
		d.line += strings.Count(d.Text[d.counted:offset], "\n")
	}
	d.counted = offset
	return d.line
}

func (d *Document) ErrorAt(offset int, format string, args ...any) *diag.Error {
	return d.Errorf(d.LineAt(offset), format, args...)
}

// Expected reports that something else stands at the current place.
func (d *Document) Expected(what string) *diag.Error {
	if d.At >= len(d.Text) {
		return d.ErrorAt(d.At, "expected %s, but the file ends", what)
	}
	end, _ := LineEnd(d.Text, d.At)
	return d.ErrorAt(d.At, "expected %s, but found %s", what, Excerpt(d.Text[d.At:end]))
}

// Peek skips white space and returns the next byte, or 0 at the end.
func (d *Document) Peek() byte {
	for ; d.At < len(d.Text); d.At++ {
		if c := d.Text[d.At]; !IsSpace(c) {
			return c
		}
	}
	return 0
}

// Take skips white space, and then c if it is next.
func (d *Document) Take(c byte) bool {
	if d.Peek() != c {
		return false
	}
	d.At++
	return true
}

func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || IsLineEnd(c)) }

// Interrupted returns the context's error, once for each stretch of the text.
func (d *Document) Interrupted() error {
	if d.At>>16 == d.stretch {
		return nil
	}
	d.stretch = d.At >> 16
	return d.Context.Err()
}

func (d *Document) TooDeep() *diag.Error {
	return d.ErrorAt(d.At, "the file nests deeper than %d levels", MaxDepth)
}

var entity = regexp.MustCompile(`&#?\w+;`)

// ReplaceEntities reads the likes of &quot; and &#233; in GML and Pajek. Real files also have bare ampersands.
func ReplaceEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, html.UnescapeString)
}
