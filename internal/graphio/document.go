package graphio

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// maxDepth limits nesting in XML, JSON and GML.
const maxDepth = 200

// document is a whole file in memory and a place in it. Readers hand out pieces of its text without copying.
type document struct {
	*input
	text  string // with LF for every line end
	bytes []byte // the same memory
	at    int

	counted, line int // the line of text[counted]; lines are counted only when asked for
	stretch       int
}

// document reads the whole file as text.
func (in *input) document(declared string) (*document, error) {
	from, err := in.text(declared)
	if err != nil {
		return nil, err
	}
	buffer := bytes.NewBuffer(hugepage.Make[byte](int(in.raw.size) + bytes.MinRead)[:0])
	if _, err := buffer.ReadFrom(from); err != nil {
		return nil, err
	}
	all := buffer.Bytes()
	for _, lineEnd := range []string{"\r\n", "\r"} {
		if bytes.IndexByte(all, '\r') >= 0 {
			all = bytes.ReplaceAll(all, []byte(lineEnd), []byte("\n"))
		}
	}
	doc := &document{input: in, text: asString(all), bytes: all, line: 1}
	if strings.TrimSpace(doc.text) == "" {
		return nil, in.errorf(0, "the file is empty")
	}
	return doc, from.check(doc.text, 1)
}

// lineAt returns the line of an offset. It is cheap when the offsets asked for increase.
func (d *document) lineAt(offset int) int {
	offset = min(offset, len(d.text))
	if offset < d.counted {
		d.line -= strings.Count(d.text[offset:d.counted], "\n")
	} else {
		d.line += strings.Count(d.text[d.counted:offset], "\n")
	}
	d.counted = offset
	return d.line
}

func (d *document) errorAt(offset int, format string, args ...any) *diag.Error {
	return d.errorf(d.lineAt(offset), format, args...)
}

// expected reports that something else stands at the current place.
func (d *document) expected(what string) *diag.Error {
	if d.at >= len(d.text) {
		return d.errorAt(d.at, "expected %s, but the file ends", what)
	}
	end, _ := lineEnd(d.text, d.at)
	return d.errorAt(d.at, "expected %s, but found %s", what, excerpt(d.text[d.at:end]))
}

// peek skips white space and returns the next byte, or 0 at the end.
func (d *document) peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; !isSpace(c) {
			return c
		}
	}
	return 0
}

// take skips white space, and then c if it is next.
func (d *document) take(c byte) bool {
	if d.peek() != c {
		return false
	}
	d.at++
	return true
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || isLineEnd(c)) }

// interrupted returns the context's error, once for each stretch of the text.
func (d *document) interrupted() error {
	if d.at>>16 == d.stretch {
		return nil
	}
	d.stretch = d.at >> 16
	return d.ctx.Err()
}

func (d *document) tooDeep() *diag.Error {
	return d.errorAt(d.at, "the file nests deeper than %d levels", maxDepth)
}

var entity = regexp.MustCompile(`&#?\w+;`)

// replaceEntities reads the likes of &quot; and &#233; in GML and Pajek. Real files also have bare ampersands.
func replaceEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, html.UnescapeString)
}
