// Package result turns a statement's rows into a typed table, for Parquet and Arrow.
//
// Those formats state their types before their first row, but a column's type is known only after its last. So a [Table]
// takes all the rows first, and keeps them packed (packing.go), in a temporary file if they are many (spool.go).
// client.go adds what a client needs to get the exact values back.
package result

import (
	"context"
	"io"

	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/graphio/arrowstream"
	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

// A batch ends at this many values or packed bytes.
const (
	batchValues = 1 << 17
	batchBytes  = 4 << 20
)

// Table collects rows, and then writes them.
type Table struct {
	names   []string
	surveys []columnar.Survey
	spool   spool

	open       []byte // the batch that is being filled
	openValues int

	exact bool  // each packed list or map is followed by its tagged JSON
	twins []int // the columns that are written a second time, as that
}

// NewTable returns a table with no rows. Close it afterwards.
func NewTable(columns []string) *Table {
	return &Table{names: columns, surveys: make([]columnar.Survey, len(columns))}
}

// Add takes a row as the public API gives it.
func (t *Table) Add(row []any) error {
	for i, cell := range row {
		if err := t.putCopy(i, cell); err != nil {
			return err
		}
	}
	return t.endRow()
}

func (t *Table) putCopy(column int, cell any) error {
	v, err := fromGo(cell)
	if err != nil {
		return err
	}
	t.put(column, v)
	if t.exact && isNested(v) {
		t.open = varint.AppendText(t.open, string(govalue.AppendTagged(nil, cell)))
	}
	return nil
}

func isNested(v value.Value) bool { return v.Kind() == value.KindList || v.Kind() == value.KindMap }

func (t *Table) put(column int, v value.Value) {
	t.surveys[column].Add(v)
	t.open = pack(t.open, v)
}

func (t *Table) endRow() error {
	t.openValues += len(t.names)
	if t.openValues < batchValues && len(t.open) < batchBytes {
		return nil
	}
	err := t.spool.add(t.open)
	t.open, t.openValues = t.open[:0], 0
	return err
}

func (t *Table) fields() []columnar.Field {
	fields := make([]columnar.Field, len(t.names))
	for i, name := range t.names {
		fields[i] = columnar.Field{Name: name, Type: t.surveys[i].Type()}
	}
	return fields
}

// Notes tells of the columns whose values the formats cannot hold as they are.
func (t *Table) Notes() (notes []string) {
	for _, f := range t.fields() {
		notes = append(notes, f.Losses()...)
	}
	return notes
}

// WriteParquet writes the rows as a Parquet file.
func (t *Table) WriteParquet(ctx context.Context, to io.Writer) error {
	return t.write(ctx, columnar.NewParquetWriter(to, t.fields(), nil))
}

// WriteArrow writes the rows as an Arrow IPC stream.
func (t *Table) WriteArrow(ctx context.Context, to io.Writer) error {
	return t.write(ctx, arrowstream.NewWriter(to, t.fields()))
}

type writer interface {
	Write(context.Context, columnar.Batch) error
	Close() error
}

func (t *Table) write(ctx context.Context, w writer) error {
	b := &batch{Table: t}
	writeBatch := func(packed []byte) error {
		if err := b.unpack(packed); err != nil || len(b.values) == 0 {
			return err
		}
		return w.Write(ctx, columnar.Batch{Rows: len(b.values) / len(t.names), At: b.at})
	}
	if err := t.spool.each(writeBatch); err != nil {
		return err
	}
	if err := writeBatch(t.open); err != nil {
		return err
	}
	return w.Close()
}

// batch is some rows, end to end.
type batch struct {
	*Table
	values []value.Value
	tagged []string // in the places of an exact table's lists and maps
}

func (b *batch) unpack(packed []byte) error {
	b.values, b.tagged = b.values[:0], b.tagged[:0]
	r := varint.NewReader(packed)
	for r.More() {
		v := unpack(r)
		if b.exact && isNested(v) {
			b.tagged = append(b.tagged, make([]string, len(b.values)-len(b.tagged))...)
			b.tagged = append(b.tagged, r.Text())
		}
		b.values = append(b.values, v)
	}
	return r.Err()
}

func (b *batch) at(column, row int) value.Value {
	width := len(b.names)
	if column < width {
		return b.values[row*width+column]
	}
	place := row*width + b.twins[column-width]
	if v := b.values[place]; !isNested(v) {
		return value.String(string(govalue.AppendTagged(nil, govalue.Out(nil, v))))
	}
	return value.String(b.tagged[place])
}

// Close frees the temporary file, if there is one.
func (t *Table) Close() { t.spool.close() }
