package arrowstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

//nolint:gochecknoinits // a program reads the format if it links this package, as with Go's image formats
func init() { table.OpenArrow = openTable }

// maxBatchBytes keeps a damaged length from taking all the memory.
const maxBatchBytes = 2<<30 - 1

var errLargeBatch = errors.New("a batch of rows is larger than 2 GB")

// boundedAllocator counts the batches of a file against the import's budget.
type boundedAllocator struct {
	in *input.File // nil for a parameter
}

func (a boundedAllocator) Allocate(size int) []byte {
	if size > maxBatchBytes {
		panic(errLargeBatch)
	}
	if a.in != nil {
		a.in.Hold(size, "a batch of rows is read whole, so the import", "save the table in smaller batches, or as Parquet")
	}
	return arrowmemory.DefaultAllocator.Allocate(size)
}

func (a boundedAllocator) Reallocate(size int, old []byte) []byte {
	bytes := a.Allocate(size)
	copy(bytes, old)
	a.Free(old)
	return bytes
}

func (a boundedAllocator) Free(bytes []byte) {
	if a.in != nil {
		a.in.Release(int64(len(bytes)))
	}
}

// batches is a stream or a file of record batches. Each lasts until the next is read, and io.EOF follows the last.
type batches interface {
	Schema() *arrow.Schema
	Read() (arrow.RecordBatch, error)
}

func readOptions(in *input.File) []ipc.Option {
	return []ipc.Option{ipc.WithAllocator(boundedAllocator{in}), ipc.WithBodySizeLimit(maxBatchBytes)}
}

func openBatches(in *input.File) (batches, error) {
	from := in.Stream
	if magic, _ := from.Peek(len(ipc.Magic)); !slices.Equal(magic, ipc.Magic) {
		return ipc.NewReader(from, readOptions(in)...)
	}
	file, size, err := from.ReaderAt()
	if err != nil {
		return nil, err
	}
	return ipc.NewFileReader(io.NewSectionReader(file, 0, size), readOptions(in)...)
}

// tableReader gives the columns that Parquet would: a struct's members are columns, and other maps are JSON text.
type tableReader struct {
	from     batches
	columns  []tableColumn
	batch    arrow.RecordBatch
	taken    int // of the batch's rows
	expected int // the rows in all, if the writer has told, which saves growing the columns
}

type tableColumn struct {
	name     string
	field    arrow.Field
	path     []int // its place in the schema, and then in each struct
	isJSON   bool
	isBinary bool
}

func openTable(in *input.File) (_ table.ArrowReader, err error) {
	defer columnar.CatchDamage(&err, "Arrow data")
	from, err := openBatches(in)
	if err != nil {
		return nil, err
	}
	told, _ := from.Schema().Metadata().GetValue("cgdb.rows")
	expected, _ := strconv.Atoi(told)
	return &tableReader{from: from, expected: expected, columns: flatten("", nil, from.Schema().Fields())}, nil
}

func flatten(prefix string, path []int, fields []arrow.Field) (columns []tableColumn) {
	for i, f := range fields {
		name, path := prefix+f.Name, append(slices.Clone(path), i)
		if members, isStruct := f.Type.(*arrow.StructType); isStruct {
			columns = append(columns, flatten(name+"_", path, members.Fields())...)
			continue
		}
		columns = append(columns, tableColumn{name, f, path, holds(f.Type, arrow.STRUCT, arrow.MAP),
			!holdsUUIDs(f) && holds(f.Type, arrow.BINARY, arrow.LARGE_BINARY, arrow.BINARY_VIEW, arrow.FIXED_SIZE_BINARY)})
	}
	return columns
}

// holds reports whether a type is, or has a part that is, one of some types.
func holds(t arrow.DataType, wanted ...arrow.Type) bool {
	nested, isNested := t.(arrow.NestedType)
	return slices.Contains(wanted, t.ID()) ||
		isNested && slices.ContainsFunc(nested.Fields(), func(f arrow.Field) bool { return holds(f.Type, wanted...) })
}

func (r *tableReader) Header() (h table.ArrowHeader) {
	for _, c := range r.columns {
		h.Names = append(h.Names, c.name)
		h.Notes = table.NoteKeptAs(h.Notes, c.name, c.isJSON, c.isBinary)
	}
	h.Pandas, _ = r.from.Schema().Metadata().GetValue("pandas")
	return h
}

func (r *tableReader) Read(into []*records.Column, first, most int) (rows int, err error) {
	defer columnar.CatchDamage(&err, "Arrow data")
	for r.batch == nil || r.taken >= int(r.batch.NumRows()) {
		r.taken = 0
		if r.batch, err = r.from.Read(); err != nil {
			return 0, err
		}
	}
	rows = min(most, int(r.batch.NumRows())-r.taken)
	for i, column := range into {
		if column == nil {
			continue
		}
		if kind, words := r.columns[i].words(r.batch); words != nil {
			column.SetWords(first, kind, words[r.taken:][:rows], r.expected)
			continue
		}
		var c converter
		read := r.columns[i].cells(&c, r.batch)
		for row := range rows {
			column.Set(first+row, read(r.taken+row))
		}
		if c.err != nil {
			return 0, columnar.Unreadable(r.columns[i].name, c.err)
		}
	}
	r.taken += rows
	return rows, nil
}

// words gives the memory of the usual column, of 64-bit numbers with no nulls, or else nil.
func (t tableColumn) words(batch arrow.RecordBatch) (value.Kind, []uint64) {
	a := batch.Column(t.path[0])
	kind, packs := map[arrow.Type]value.Kind{arrow.INT64: value.KindInt, arrow.FLOAT64: value.KindFloat}[a.DataType().ID()]
	if !packs || a.NullN() > 0 {
		return value.KindNull, nil
	}
	return kind, arrow.GetValues[uint64](a.Data(), 1)
}

func (t tableColumn) cells(c *converter, batch arrow.RecordBatch) cells {
	a := batch.Column(t.path[0])
	var structs []arrow.Array
	for _, member := range t.path[1:] {
		structs, a = append(structs, a), a.(*array.Struct).Field(member)
	}
	read := c.column(t.field, a)
	if !t.isJSON && structs == nil && !holdsTaggedJSON(t.field) {
		return read
	}
	return func(row int) value.Value {
		if slices.ContainsFunc(structs, func(s arrow.Array) bool { return s.IsNull(row) }) {
			return value.Null
		}
		v := read(row)
		if t.isJSON && !v.IsNull() || holdsMap(v) {
			return value.String(literal.PlainText(v))
		}
		return v
	}
}

func holdsMap(v value.Value) bool {
	return v.Kind() == value.KindMap || slices.ContainsFunc(v.List(), holdsMap)
}

// ReadRows gives a stream as a list with a map for each row, to be a statement's parameter.
func ReadRows(ctx context.Context, stream io.Reader) (list value.Value, err error) {
	defer columnar.CatchDamage(&err, "Arrow data")
	from, err := ipc.NewReader(bufio.NewReader(stream), readOptions(nil)...)
	if err != nil {
		return value.Null, err
	}
	for _, f := range from.Schema().Fields() {
		if len(from.Schema().FieldIndices(f.Name)) > 1 {
			return value.Null, fmt.Errorf("two columns are named %s", input.Excerpt(f.Name))
		}
	}
	var rows []value.Value
	for ctx.Err() == nil {
		batch, err := from.Read()
		if errors.Is(err, io.EOF) {
			return value.List(rows), nil
		}
		if err == nil {
			rows, err = appendRows(memory.From(ctx), rows, batch)
		}
		if err != nil {
			return value.Null, err
		}
	}
	return value.Null, ctx.Err()
}

// rowsBytes is about what a batch takes as a list of maps. Its cells are copied, and the list grows by append.
func rowsBytes(batch arrow.RecordBatch) int64 {
	const growth = 3
	row := batch.NumCols()*int64(unsafe.Sizeof(value.Field{})) + growth*int64(unsafe.Sizeof(value.Value{}))
	var cells int64
	for _, column := range batch.Columns() {
		cells += int64(column.Data().SizeInBytes())
	}
	return batch.NumRows()*row + cells
}

func appendRows(job *memory.Job, rows []value.Value, batch arrow.RecordBatch) ([]value.Value, error) {
	count, width := int(batch.NumRows()), int(batch.NumCols())
	if count > maxBatchBytes/int(unsafe.Sizeof(value.Field{}))/max(width, 1) {
		return nil, errLargeBatch
	}
	if err := job.Take(rowsBytes(batch), "a table of parameters"); err != nil {
		return nil, err
	}
	fields := make([]value.Field, count*width)
	for i, a := range batch.Columns() {
		var c converter
		name, read := batch.ColumnName(i), c.column(batch.Schema().Field(i), a)
		for row := range count {
			fields[row*width+i] = value.Field{Key: name, Value: columnar.Detached(read(row))}
		}
		if c.err != nil {
			return nil, columnar.Unreadable(name, c.err)
		}
	}
	for row := range count {
		rows = append(rows, value.Map(fields[row*width:][:width]))
	}
	return rows, nil
}
