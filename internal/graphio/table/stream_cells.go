package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
)

// StreamCells hands out the rows of delimited text as Neo4j's LOAD CSV does: as lists or maps of text, in one pass,
// with nothing guessed.
func StreamCells(in *input.File, request load.Request, emit func(load.Batch) error) error {
	delimiter, known := ParseDelimiter(cmp.Or(request.Delimiter, ","))
	if !known {
		return input.BadOption(`FIELDTERMINATOR must be '\t', a space or one punctuation mark, but is %q`, request.Delimiter)
	}
	from, err := in.Decode("")
	if err != nil {
		return err
	}
	source, reader := &pieces{Text: from, line: 1}, &cellReader{File: in, request: request, delimiter: delimiter}
	reader.record.verbatim = delimiter != ' '
	return source.each(delimiter, func(piece string, line int) error {
		batch := newBatch(in, loading)
		failure := reader.read(piece, line, &batch)
		return cmp.Or(emit(batch), failure) // the rows before a bad one count
	})
}

// cellReader makes rows of records.
type cellReader struct {
	*input.File
	request   load.Request
	delimiter Delimiter
	record    Record

	header      []string // nil until it has been read
	wanted      []int    // the columns that go into a map
	hadLongRows bool
}

func (c *cellReader) read(piece string, line int, batch *load.Batch) error {
	r := &c.record
	for at := 0; at < len(piece); at, line = r.next, line+r.lines {
		c.delimiter.Split(piece, at, r)
		switch {
		case r.unclosed:
			return c.Errorf(line, "a quote opens a cell and is not closed")
		case r.width == 1 && strings.TrimSpace(piece[at:r.next]) == "": // a blank line
		case !c.request.Headers:
			batch.Rows, batch.Lines = append(batch.Rows, c.list()), append(batch.Lines, line)
		case c.header == nil:
			c.readHeader(batch)
		default:
			c.noteLongRow(line, batch)
			batch.Rows, batch.Lines = append(batch.Rows, c.keyed()), append(batch.Lines, line)
		}
	}
	return nil
}

func (c *cellReader) readHeader(batch *load.Batch) {
	c.header = make([]string, c.record.width)
	for i := range c.header {
		c.header[i] = cmp.Or(TrimCell(c.cell(i).Text()), untitledColumn(i))
		if c.request.Wants(c.header[i]) {
			c.wanted = append(c.wanted, i)
		}
	}
	missing := missingKey(c.request.Keys, c.header)
	if missing == nil {
		return
	}
	if len(c.header) == 1 && strings.ContainsAny(c.header[0], ";\t|,") {
		missing.Hint = fmt.Sprintf("its one column is %s, so name the right FIELDTERMINATOR", input.Excerpt(c.header[0]))
	}
	batch.MissingKey = fmt.Sprintf("%s: %s, so it reads as null; %s", c.Path, missing.Message, missing.Hint)
}

// noteLongRow tells of the first row that loses cells. Neo4j drops them too, and its tutorials' files have some.
func (c *cellReader) noteLongRow(line int, batch *load.Batch) {
	if len(c.record.Cells) <= len(c.header) || c.hadLongRows {
		return
	}
	c.hadLongRows = true
	batch.Notices = append(batch.Notices, fmt.Sprintf(
		"%s:%d: the row has %d cells and the header %d, so the last are left out, as in any such row; quote a cell that holds the delimiter",
		c.Path, line, len(c.record.Cells), len(c.header)))
}

func (c *cellReader) cell(column int) value.Value {
	if slices.Contains(c.record.emptyQuotes, column) {
		return value.String("")
	}
	if column >= len(c.record.Cells) || c.record.Cells[column] == "" {
		return value.Null
	}
	return columnar.Detached(value.String(c.record.Cells[column]))
}

func (c *cellReader) list() value.Value {
	items := make([]value.Value, c.record.width)
	for i := range items {
		items[i] = c.cell(i)
	}
	return value.List(items)
}

func (c *cellReader) keyed() value.Value {
	fields := make([]value.Field, len(c.wanted))
	for i, column := range c.wanted {
		fields[i] = value.Field{Key: c.header[column], Value: c.cell(column)}
	}
	return value.Map(fields)
}

// keepVerbatim restores what splitting took from the last cell, which the file spells as text.
func (r *Record) keepVerbatim(text string, quoted bool) {
	last := len(r.Cells) - 1
	if !quoted {
		r.Cells[last] = text
	} else if r.Cells[last] == "" {
		r.emptyQuotes = append(r.emptyQuotes, last)
	}
}
