package graphio

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

// wordReader reads a document as lines of words.
type wordReader struct{ *input.Document }

// nextLine splits the next line at white space, passing over comments that start with %.
// It returns the line's offset, and false at the end of the file.
func (d wordReader) nextLine(r *table.Record) (start int, ok bool) {
	for d.At < len(d.Text) {
		start = d.At
		line, _, _ := strings.Cut(d.Text[start:], "\n")
		table.Delimiter(' ').Split(line, 0, r)
		d.At = min(start+len(line)+1, len(d.Text))
		if len(r.Cells) == 0 || !strings.HasPrefix(r.Cells[0], "%") {
			return start, true
		}
	}
	return d.At, false
}

// nextWords is nextLine for a format in which an empty line means nothing.
func (d wordReader) nextWords(r *table.Record) (start int, ok bool) {
	for {
		if start, ok = d.nextLine(r); !ok || len(r.Cells) > 0 {
			return start, ok
		}
	}
}

// nodeCount reads the number of nodes that a file declares. The nodes exist even if no line names them,
// so a count far beyond the size of the file is refused.
func (d wordReader) nodeCount(word string, at int) (int, error) {
	const mostUnnamed = 10_000_000
	n, ok := records.DirectRef(word)
	if !ok && !literal.AllDigits(word) {
		return 0, d.ErrorAt(at, "expected the number of nodes, but found %s", input.Excerpt(word))
	}
	if limit := min(mostUnnamed+len(d.Text), records.DirectRefs-1); !ok || int(n) > limit {
		err := d.ErrorAt(at, "the file declares %s nodes, but one of its size may have at most %d", input.Excerpt(word), limit)
		err.Class = diag.Limit
		return 0, err
	}
	return int(n), nil
}

// nodeNumber reads the number of a node, which runs from 1 to count.
func (d wordReader) nodeNumber(word string, count, at int) (records.Ref, *diag.Error) {
	n, ok := records.DirectRef(strings.TrimLeft(word, "0"))
	if !ok || int(n) > count {
		return 0, d.ErrorAt(at, "expected a node from 1 to %d, but found %s", count, input.Excerpt(word))
	}
	return n, nil
}

// weight reads a word as a relationship's weight, and appends it to fields.
func (d wordReader) weight(fields []value.Field, word string, at int) ([]value.Field, *diag.Error) {
	v := literal.ParseNumber(word)
	if v.IsNull() {
		return fields, d.ErrorAt(at, "the weight %s is not a number", input.Excerpt(word))
	}
	return append(fields, value.Field{Key: records.WeightProperty, Value: v}), nil
}
