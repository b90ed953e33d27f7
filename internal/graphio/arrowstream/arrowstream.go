// Package arrowstream writes typed columns in Arrow's IPC streaming format, and reads that format and Arrow's files as
// tables or as parameters (read.go, values.go). It alone knows the Arrow library, which adds several megabytes to a
// program, so the root package does not import it.
package arrowstream

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/value"
)

// Writer writes one stream.
type Writer struct {
	fields  []columnar.Field
	builder *array.RecordBuilder
	out     *ipc.Writer
}

// NewWriter starts a stream with these columns.
func NewWriter(to io.Writer, fields []columnar.Field) *Writer {
	schema := arrow.NewSchema(arrowFields(fields), nil)
	return &Writer{fields, array.NewRecordBuilder(memory.DefaultAllocator, schema), ipc.NewWriter(to, ipc.WithSchema(schema))}
}

// Write adds rows as one record batch, in which a column may have at most 2 GB of text.
func (w *Writer) Write(ctx context.Context, batch columnar.Batch) error {
	w.builder.Reserve(batch.Rows)
	for column, builder := range w.builder.Fields() {
		for row := range batch.Rows {
			appendValue(builder, &w.fields[column].Type, batch.At(column, row))
		}
	}
	record := w.builder.NewRecordBatch()
	defer record.Release()
	if err := ctx.Err(); err != nil {
		return err
	}
	return w.out.Write(record)
}

// Close ends the stream.
func (w *Writer) Close() error { return w.out.Close() }

func arrowFields(fields []columnar.Field) []arrow.Field {
	converted := make([]arrow.Field, len(fields))
	for i, f := range fields {
		converted[i] = arrow.Field{Name: f.Name, Type: arrowType(f.Type), Nullable: true}
	}
	return converted
}

func arrowType(t columnar.Type) arrow.DataType {
	unit := arrow.Microsecond
	if t.Nanos {
		unit = arrow.Nanosecond
	}
	switch t.Kind {
	case value.KindNull:
		return arrow.Null
	case value.KindBool:
		return arrow.FixedWidthTypes.Boolean
	case value.KindInt:
		return arrow.PrimitiveTypes.Int64
	case value.KindFloat:
		return arrow.PrimitiveTypes.Float64
	case value.KindDate:
		return arrow.FixedWidthTypes.Date32
	case value.KindLocalTime:
		return &arrow.Time64Type{Unit: unit}
	case value.KindLocalDateTime, value.KindDateTime:
		return &arrow.TimestampType{Unit: unit, TimeZone: t.Zone}
	case value.KindDuration:
		return &arrow.DurationType{Unit: unit}
	case value.KindList:
		return arrow.ListOf(arrowType(t.Members[0].Type))
	case value.KindMap:
		return arrow.StructOf(arrowFields(t.Members)...)
	default:
		return arrow.BinaryTypes.String
	}
}

func appendValue(to array.Builder, t *columnar.Type, v value.Value) {
	if v.IsNull() {
		to.AppendNull()
		return
	}
	switch to := to.(type) {
	case *array.BooleanBuilder:
		to.Append(v.Bool())
	case *array.Int64Builder:
		to.Append(v.Int())
	case *array.Float64Builder:
		to.Append(v.Float())
	case *array.StringBuilder:
		to.Append(t.Text(v))
	case *array.Date32Builder:
		to.Append(arrow.Date32(t.Count(v)))
	case *array.Time64Builder:
		to.Append(arrow.Time64(t.Count(v)))
	case *array.TimestampBuilder:
		to.Append(arrow.Timestamp(t.Count(v)))
	case *array.DurationBuilder:
		to.Append(arrow.Duration(t.Count(v)))
	case *array.ListBuilder:
		to.Append(true)
		for _, item := range v.List() {
			appendValue(to.ValueBuilder(), &t.Members[0].Type, item)
		}
	case *array.StructBuilder:
		to.Append(true)
		for i := range t.Members {
			entry, _ := v.Get(t.Members[i].Name)
			appendValue(to.FieldBuilder(i), &t.Members[i].Type, entry)
		}
	}
}
