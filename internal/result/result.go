// Package result turns a statement's rows into a typed table, for Parquet and Arrow.
//
// Those formats state their types before their first row, but a column's type is known only after its last. So a [Table]
// takes all the rows first, and keeps them packed (packing.go), in a temporary file if they are many (spool.go).
package result

import (
	"context"
	"io"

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
}

// NewTable returns a table with no rows. Close it afterwards.
func NewTable(columns []string) *Table {
	return &Table{names: columns, surveys: make([]columnar.Survey, len(columns))}
}

// Add takes a row as the public API gives it.
func (t *Table) Add(row []any) error {
	for i, cell := range row {
		v, err := fromGo(cell)
		if err != nil {
			return err
		}
		t.surveys[i].Add(v)
		t.open = pack(t.open, v)
	}
	t.openValues += len(row)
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
	var values []value.Value
	at := func(column, row int) value.Value { return values[row*len(t.names)+column] }
	writeBatch := func(packed []byte) error {
		values = values[:0]
		r := varint.NewReader(packed)
		for r.More() {
			values = append(values, unpack(r))
		}
		if err := r.Err(); err != nil || len(values) == 0 {
			return err
		}
		return w.Write(ctx, columnar.Batch{Rows: len(values) / len(t.names), At: at})
	}
	if err := t.spool.each(writeBatch); err != nil {
		return err
	}
	if err := writeBatch(t.open); err != nil {
		return err
	}
	return w.Close()
}

// Close frees the temporary file, if there is one.
func (t *Table) Close() { t.spool.close() }
