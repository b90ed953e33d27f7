package graphio

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

// maxDepth limits nesting in XML, JSON and GML.
const maxDepth = 200

// document is a whole file in memory and a place in it. Readers hand out pieces of its text without copying.
type document struct {
	*input
	text string
	at   int

	counted, line int // the line of text[counted]; lines are counted only when asked for
}

// lineAt returns the line of an offset. It is cheap when the offsets asked for increase.
func (d *document) lineAt(offset int) int {
	offset = min(offset, len(d.text))
	if offset > 0 && d.text[offset-1] == '\r' && strings.HasPrefix(d.text[offset:], "\n") {
		offset--
	}
	if offset < d.counted {
		d.line -= countLines(d.text[offset:d.counted])
	} else {
		d.line += countLines(d.text[d.counted:offset])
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

// interrupted returns the context's error now and then; rows is how many have been read.
func (d *document) interrupted(rows int) error {
	if rows%4096 != 0 {
		return nil
	}
	return d.ctx.Err()
}

func (d *document) tooDeep() *diag.Error {
	return d.errorAt(d.at, "the file nests deeper than %d levels", maxDepth)
}
