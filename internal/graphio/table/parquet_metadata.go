package table

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// unnamedLevel starts the name that pandas gives to the column of an index that has none.
const unnamedLevel = "__index_level_"

// pandasIndex is what pandas says of a frame's index.
type pandasIndex struct {
	names []string    // of the columns that hold its levels
	span  *rangeIndex // its values, if only the metadata has them
	lost  string      // the name of a range that is not this file's, as in one part of a partitioned frame
}

type rangeIndex struct {
	Name              any
	Start, Stop, Step int64
}

func readPandasIndex(file *parquet.File) pandasIndex {
	text, _ := file.Lookup("pandas")
	return parsePandasIndex(text, file.NumRows(), func(name string) bool { return file.Root().Column(name) != nil })
}

func parsePandasIndex(text string, rows int64, hasColumn func(name string) bool) (index pandasIndex) {
	var metadata struct {
		Levels []json.RawMessage `json:"index_columns"`
	}
	if json.Unmarshal([]byte(text), &metadata) != nil {
		return index
	}
	for _, level := range metadata.Levels {
		var name string
		var span rangeIndex
		if json.Unmarshal(level, &name) == nil {
			index.names = append(index.names, name)
			continue
		}
		if json.Unmarshal(level, &span) != nil || span.Step == 0 {
			continue
		}
		name, named := span.Name.(string)
		if !named || hasColumn(name) {
			name = unnamedLevel + "0__"
		}
		switch {
		case !named && span.Start == 0 && span.Step == 1: // the default row numbers
		case span.length() == rows:
			return pandasIndex{names: []string{name}, span: &span}
		case named:
			index.lost = name
		}
	}
	return index
}

func (r *rangeIndex) length() int64 {
	short := r.Step - 1 // the most by which the last step may pass the stop
	if r.Step < 0 {
		short = r.Step + 1
	}
	return max((r.Stop-r.Start+short)/r.Step, 0)
}

func (r *rangeIndex) fill(column *records.Column, first, rows int) {
	for row := range rows {
		column.Set(first+row, value.Int(r.Start+int64(row)*r.Step))
	}
}

// arrange puts the index first and names it, as pandas' reset_index does. An unnamed index of text is the rows' id, unless
// a column claims that. One of integers is dropped if it only counts the rows, and otherwise goes last, since it is most
// often the row numbers that a filter left.
func (index pandasIndex) arrange(columns []*records.Column, rows int) []*records.Column {
	all := records.Properties{Columns: slices.Clone(columns)}
	var first, last []*records.Column
	for _, name := range index.names {
		if level := all.Take(name); level != nil {
			first = append(first, level)
		}
	}
	taken := records.Properties{Columns: columns}
	for _, column := range columns {
		number, unnamed := strings.CutPrefix(column.Name, unnamedLevel)
		if !unnamed {
			continue
		}
		if len(index.names) > 1 {
			column.Name = taken.FreeName("level_" + strings.TrimSuffix(number, "__"))
			continue
		}
		all.Take(column.Name)
		column.Name = taken.FreeName("index")
		switch {
		case column.Kinds&^value.TypeInt != 0:
			first = []*records.Column{column}
			if !slices.ContainsFunc(columns, func(c *records.Column) bool { return NamesIDs(c.Name) }) {
				column.Name = records.DefaultIDProperty
			}
		case countsRows(column, rows):
			first = nil
		default:
			first, last = nil, append(last, column)
		}
	}
	return slices.Concat(first, all.Columns, last)
}

func countsRows(column *records.Column, rows int) bool {
	for row := range rows {
		if !value.Identical(column.At(row), value.Int(int64(row))) {
			return false
		}
	}
	return true
}

// arrowLeaves returns what Arrow's schema, if the file has one, says of each stored column.
func arrowLeaves(file *parquet.File) []columnar.ArrowLeaf {
	encoded, _ := file.Lookup(columnar.ArrowSchemaKey)
	return columnar.ArrowLeaves(encoded, len(file.Metadata().Schema))
}

// timeMarks returns what cgdb wrote under [columnar.TimesKey].
func timeMarks(file *parquet.File) (marks map[string]string) {
	object, _ := file.Lookup(columnar.TimesKey)
	_ = json.Unmarshal([]byte(object), &marks) // most files have none
	return marks
}
