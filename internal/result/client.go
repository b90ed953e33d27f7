package result

import (
	"context"
	"io"

	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/graphio/arrowstream"
	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/value"
)

// Rows is the output of a statement, as the root package gives it.
type Rows interface {
	Columns() []string
	Next() bool
	Scan(dest ...any) error
	Err() error
}

// WriteRows writes rows as an Arrow stream for a client that may want either a typed table or the exact values.
//
// The statement's columns come first. Each whose type does not hold its values exactly, as one of nodes or of mixed
// kinds, has a twin after them: text with the same name, which spells each value as tagged JSON.
func WriteRows(ctx context.Context, rows Rows, to io.Writer) error {
	t := NewTable(rows.Columns())
	defer t.Close()
	t.exact = true
	cells, dest := make([]govalue.Cell, len(t.names)), make([]any, len(t.names))
	for i := range cells {
		dest[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := t.addCells(cells); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil || len(t.names) == 0 {
		return err
	}
	fields := t.fields()
	for i, name := range t.names {
		if !t.surveys[i].Exact() {
			fields = append(fields, columnar.Field{Name: name, Type: columnar.Type{Kind: value.KindString}})
			t.twins = append(t.twins, i)
		}
	}
	return t.write(ctx, arrowstream.NewWriter(to, fields))
}

func (t *Table) addCells(row []govalue.Cell) error {
	for i, cell := range row {
		if cell.Copy == nil {
			t.put(i, cell.Scalar)
		} else if err := t.putCopy(i, cell.Copy); err != nil {
			return err
		}
	}
	return t.endRow()
}
