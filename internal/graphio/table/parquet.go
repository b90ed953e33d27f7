package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// parquetColumn is a leaf of the schema that a property can hold: a scalar, or a list of scalars.
type parquetColumn struct {
	*parquet.Column
	name      string
	itemLevel int // for a list, the definition level from which it has an item; otherwise 0
}

// ReadParquet reads a table of nodes or of edges, whose columns mean what they would in a CSV file.
func ReadParquet(from *input.File) (err error) {
	in := reader{from}
	defer func() {
		if cause := recover(); cause != nil { // the library trusts what a file says of itself
			err = in.Errorf(0, "the Parquet file is damaged: %v", cause)
		}
	}()
	file, err := in.openParquet()
	if err != nil {
		return err
	}
	var leaves []parquetColumn
	for _, column := range file.Root().Columns() {
		leaves = in.appendLeaves(leaves, column, column.Name())
	}
	columns := make([]*records.Column, len(leaves))
	err = parallel.For(in.Context, parallel.Workers(0), len(leaves), func(_, i int) error {
		columns[i] = &records.Column{Name: leaves[i].name}
		return in.readParquetColumn(file, leaves[i], columns[i])
	})
	if err != nil {
		return err
	}
	return in.addTyped(columns, int(file.NumRows()))
}

func (in reader) openParquet() (*parquet.File, error) {
	var from io.ReaderAt = in.Stream.Plain
	size := in.Stream.Size
	if in.Stream.Plain == nil {
		all, err := io.ReadAll(in.Stream)
		if err != nil {
			return nil, err
		}
		from, size = bytes.NewReader(all), int64(len(all))
	}
	return parquet.OpenFile(from, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(256<<10))
}

// appendLeaves flattens a struct, and passes over what no property can hold.
func (in reader) appendLeaves(leaves []parquetColumn, column *parquet.Column, name string) []parquetColumn {
	leaf := parquetColumn{Column: column, name: name}
	for {
		if leaf.Repeated() {
			leaf.itemLevel = leaf.MaxDefinitionLevel()
		}
		if len(leaf.Columns()) != 1 || leaf.itemLevel == 0 && !leaf.Columns()[0].Repeated() {
			break
		}
		leaf.Column = leaf.Columns()[0]
	}
	switch {
	case strings.HasPrefix(name, "__index_level_"): // pandas' row numbers
	case leaf.Leaf() && leaf.MaxRepetitionLevel() <= 1:
		return append(leaves, leaf)
	case leaf.itemLevel > 0:
		in.Notef("the column %s is a map or holds nested lists, and is left out", input.Excerpt(name))
	default:
		for _, member := range column.Columns() {
			leaves = in.appendLeaves(leaves, member, name+"_"+member.Name())
		}
	}
	return leaves
}

func (in reader) readParquetColumn(file *parquet.File, leaf parquetColumn, into *records.Column) error {
	convert, row := fromParquet(leaf.Type()), -1
	var items []value.Value // of the current row's list; nil if it has none
	endRow := func() {
		if items != nil {
			into.Set(row, value.List(items))
		}
		items = nil
	}
	add := func(v parquet.Value) {
		if v.RepetitionLevel() == 0 {
			endRow()
			row++
		}
		item := value.Null
		if !v.IsNull() {
			item = convert(v)
		}
		switch {
		case leaf.itemLevel == 0:
			into.Set(row, item)
		case v.DefinitionLevel() == leaf.itemLevel-1:
			items = []value.Value{}
		case v.DefinitionLevel() >= leaf.itemLevel && item.Kind() == value.KindString:
			items = append(items, value.String(strings.Clone(item.Text())))
		case v.DefinitionLevel() >= leaf.itemLevel:
			items = append(items, item)
		}
	}
	buffer := make([]parquet.Value, 1024)
	for _, group := range file.RowGroups() {
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.Index()])
		var err error
		for err == nil {
			var n int
			n, err = reader.ReadValues(buffer)
			for _, v := range buffer[:n] {
				add(v)
			}
			if err == nil {
				err = in.Context.Err()
			}
		}
		if _ = reader.Close(); !errors.Is(err, io.EOF) {
			return err
		}
	}
	if endRow(); int64(row+1) != file.NumRows() {
		return fmt.Errorf("the column %s has %d of the file's %d rows", input.Excerpt(leaf.name), row+1, file.NumRows())
	}
	return nil
}
