package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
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
	var titles []string
	for _, column := range file.Root().Columns() {
		leaves = in.appendLeaves(leaves, column, column.Name())
	}
	for _, leaf := range leaves {
		titles = append(titles, leaf.name)
	}
	if len(in.Columns) > len(titles) {
		return in.Errorf(0, "--columns has more names than the file has columns")
	}
	hs := in.parseHeadings(titles, 0, false)
	if err := in.assignKeys(hs); err != nil {
		return err
	}
	in.Notef("%s", hs.describe())
	columns := make([]*records.Column, len(hs))
	err = parallel.For(in.Context, parallel.Workers(0), len(hs), func(_, i int) error {
		if columns[i] = (&records.Column{Name: hs[i].Name}); hs[i].Role == isIgnored {
			return nil
		}
		return in.readParquetColumn(file, leaves[i], columns[i])
	})
	if err != nil {
		return err
	}
	return in.addTable(hs, columns, int(file.NumRows()))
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

// addTable makes nodes or edges of columns that are already typed.
func (in reader) addTable(hs headings, columns []*records.Column, rows int) error {
	keys, spaces := in.keyColumns(hs, false)
	kept := make([]int, 0, rows) // the rows that have their ids
	for row := range rows {
		missing := slices.IndexFunc(keys, func(column int) bool { return columns[column].At(row).IsNull() })
		if missing < 0 {
			kept = append(kept, row)
		} else if err := in.BadRow(in.Errorf(0, "row %d has no %s", row+1, hs[keys[missing]].Role)); err != nil {
			return err
		}
	}
	var refs [2][]records.Ref
	for k, column := range keys {
		refs[k] = refsOf(spaces[k], columns[column], kept)
	}
	var properties records.Properties
	for i, column := range columns {
		if hs[i].Name == "" {
			continue
		}
		if len(kept) < rows {
			all := column
			column = &records.Column{Name: all.Name}
			for row, old := range kept {
				column.Set(row, all.At(old))
			}
		}
		if len(keys) == 2 && strings.EqualFold(column.Name, records.WeightProperty) {
			column.Name = records.WeightProperty
		}
		properties.Columns = append(properties.Columns, column)
	}
	for i := range kept {
		kept[i]++ // messages count rows from 1
	}
	in.addRows(spaces, refs, kept, properties)
	return nil
}

// refsOf returns the refs of the ids in some rows of a column.
func refsOf(s *records.Space, ids *records.Column, rows []int) []records.Ref {
	refs := make([]records.Ref, len(rows))
	var queue records.Queue
	for i, row := range rows {
		if id := literal.WholeNumber(ids.At(row)); id.Kind() == value.KindInt && id.Bits() < records.DirectRefs {
			refs[i] = records.Ref(id.Bits())
		} else {
			refs[i] = queue.Add(literal.PlainText(id), i)
		}
		if len(queue.IDs) == records.QueuedIDs || i == len(rows)-1 {
			s.Resolve(&queue, refs)
		}
	}
	return refs
}
