package table

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// The metadata of an export, whose integer and text ids may share one column of strings.
const (
	IDsKey        = "cgdb.ids"
	IDsBySpelling = "by spelling"
)

// ParquetTables is the rows of some Parquet files, with one table for each list of columns.
type ParquetTables []*ParquetTable

// ParquetTable is the rows of the files that have the same columns.
type ParquetTable struct {
	Paths []string

	names         []string
	columns       []*records.Column
	rows          int
	index         pandasIndex
	notes         []string
	idsBySpelling bool
}

// ReadParquet reads a table of nodes or of edges, whose columns mean what they would in a CSV file.
func ReadParquet(in *input.File) error {
	var tables ParquetTables
	if err := tables.Read(in, nil); err != nil {
		return err
	}
	return tables[0].AddTo(in)
}

// Read adds the rows of a file, each with the values in partition.
func (tables *ParquetTables) Read(in *input.File, partition []value.Field) (err error) {
	defer columnar.CatchDamage(&err, "Parquet file")
	file, err := openParquet(in)
	if err != nil {
		return err
	}
	fields, index := parquetFields(file), readPandasIndex(file)
	var names []string
	for _, field := range fields {
		names = append(names, field.name)
	}
	partition = slices.DeleteFunc(slices.Clone(partition), func(f value.Field) bool { return slices.Contains(names, f.Key) })
	for _, f := range partition {
		names = append(names, f.Key)
	}
	if index.span != nil {
		names = append(names, index.names[0])
	}
	t, rows := tables.find(in, names), int(file.NumRows())
	err = parallel.For(in.Context, parallel.Workers(0), len(fields), func(_, i int) (err error) {
		defer columnar.CatchDamage(&err, "Parquet file")
		return fields[i].readRows(in.Context, t.columns[i], t.rows, rows)
	})
	if err != nil {
		return err
	}
	for i, f := range partition {
		Repeat(t.columns[len(fields)+i], t.rows, rows, f.Value)
	}
	if index.span != nil {
		index.span.fill(t.columns[len(names)-1], t.rows, rows)
	}
	if len(t.Paths) == 0 {
		t.index, t.notes, t.idsBySpelling = index, describeFields(fields), isExport(file)
	}
	t.Paths = append(t.Paths, in.Path)
	t.rows += rows
	return nil
}

func openParquet(in *input.File) (*parquet.File, error) {
	from, size, err := in.Stream.ReaderAt()
	if err != nil {
		return nil, err
	}
	return parquet.OpenFile(from, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(256<<10))
}

// find returns the table that has these columns, adding it if it is new.
func (tables *ParquetTables) find(in *input.File, names []string) *ParquetTable {
	for _, t := range *tables {
		if slices.Equal(t.names, names) {
			return t
		}
	}
	t := &ParquetTable{names: names}
	for _, name := range names {
		t.columns = append(t.columns, &records.Column{Name: name, Room: in.Graph.Room})
	}
	*tables = append(*tables, t)
	return t
}

// isExport reports whether cgdb wrote the file. Release 0.1.0 left no mark but the name of its schema.
func isExport(file *parquet.File) bool {
	ids, _ := file.Lookup(IDsKey)
	return ids == IDsBySpelling || file.Root().Name() == "graph" && strings.HasPrefix(file.Metadata().CreatedBy, "github.com/parquet-go/")
}

// AddTo makes the table the nodes or the edges of a file.
func (t *ParquetTable) AddTo(in *input.File) error {
	in.IDsBySpelling = t.idsBySpelling
	in.Notes = append(in.Notes, t.notes...)
	if t.index.lost != "" {
		in.Notef("the file names the pandas index %s, but does not hold its values", input.Excerpt(t.index.lost))
	}
	for _, column := range t.columns {
		column.WidenIntegers() // the parts may disagree
	}
	return reader{in}.addTyped(t.index.arrange(t.columns, t.rows), t.rows)
}

// Repeat gives one value to a run of rows.
func Repeat(column *records.Column, first, rows int, v value.Value) {
	for row := range rows {
		column.Set(first+row, v)
	}
}
