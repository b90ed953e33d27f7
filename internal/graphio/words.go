package graphio

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// nextLine splits the next line at white space, passing over comments that start with %.
// It returns the line's offset, and false at the end of the file.
func (d *document) nextLine(r *record) (start int, ok bool) {
	for d.at < len(d.text) {
		start = d.at
		line, _, _ := strings.Cut(d.text[start:], "\n")
		delimiter(' ').split(line, 0, r)
		if d.at = min(start+len(line)+1, len(d.text)); len(r.cells) == 0 || !strings.HasPrefix(r.cells[0], "%") {
			return start, true
		}
	}
	return d.at, false
}

// nextWords is nextLine for a format in which an empty line means nothing.
func (d *document) nextWords(r *record) (start int, ok bool) {
	for {
		if start, ok = d.nextLine(r); !ok || len(r.cells) > 0 {
			return start, ok
		}
	}
}

// nodeCount reads the number of nodes that a file declares. The nodes exist even if no line names them,
// so a count far beyond the size of the file is refused.
func (d *document) nodeCount(word string, at int) (int, error) {
	const mostUnnamed = 10_000_000
	n, ok := directRef(word)
	if !ok && !allDigits(word) {
		return 0, d.errorAt(at, "expected the number of nodes, but found %s", excerpt(word))
	}
	if limit := min(mostUnnamed+len(d.text), directRefs-1); !ok || int(n) > limit {
		err := d.errorAt(at, "the file declares %s nodes, but one of its size may have at most %d", excerpt(word), limit)
		err.Class = diag.Limit
		return 0, err
	}
	return int(n), nil
}

// nodeNumber reads the number of a node, which runs from 1 to count.
func (d *document) nodeNumber(word string, count, at int) (ref, *diag.Error) {
	n, ok := directRef(strings.TrimLeft(word, "0"))
	if !ok || int(n) > count {
		return 0, d.errorAt(at, "expected a node from 1 to %d, but found %s", count, excerpt(word))
	}
	return n, nil
}

// weight reads a word as a relationship's weight, and appends it to fields.
func (d *document) weight(fields []value.Field, word string, at int) ([]value.Field, *diag.Error) {
	v := parseNumber(word)
	if v.IsNull() {
		return fields, d.errorAt(at, "the weight %s is not a number", excerpt(word))
	}
	return append(fields, value.Field{Key: WeightProperty, Value: v}), nil
}
