package table

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"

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

func readPandasIndex(file *parquet.File) (index pandasIndex) {
	var metadata struct {
		Levels []json.RawMessage `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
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
		if !named || file.Root().Column(name) != nil {
			name = unnamedLevel + "0__"
		}
		switch {
		case !named && span.Start == 0 && span.Step == 1: // the default row numbers
		case span.length() == file.NumRows():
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

// The places of fields in the FlatBuffers of Arrow's Message.fbs and Schema.fbs, and the number of the type Duration.
const (
	arrowMessageHeader = 8
	arrowSchemaFields  = 6
	arrowFieldTypeKind = 8
	arrowFieldType     = 10
	arrowFieldChildren = 14
	arrowDurationUnit  = 4
	arrowDuration      = 18
)

// arrowDurations returns, for each leaf of the schema, its units in a second if it is a duration and otherwise 0.
// Parquet has no such type, so Arrow stores an integer and keeps the unit in its own schema.
func arrowDurations(file *parquet.File) (units []int64) {
	text, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(text)
	message = bytes.TrimPrefix(message, []byte("\xff\xff\xff\xff"))
	if err != nil || len(message) < 8 {
		return nil
	}
	message = message[4:] // its length
	member := func(t flatbuffers.Table, slot flatbuffers.VOffsetT) (inner flatbuffers.Table) {
		t.Union(&inner, flatbuffers.UOffsetT(t.Offset(slot)))
		return inner
	}
	budget := len(file.Metadata().Schema) // so that a damaged schema cannot lead in circles
	var visit func(parent flatbuffers.Table, slot flatbuffers.VOffsetT) (children int)
	visit = func(parent flatbuffers.Table, slot flatbuffers.VOffsetT) (children int) {
		list := flatbuffers.UOffsetT(parent.Offset(slot))
		for ; list != 0 && children < parent.VectorLen(list) && budget > 0; children++ {
			budget--
			field := flatbuffers.Table{Bytes: message, Pos: parent.Indirect(parent.Vector(list) + flatbuffers.UOffsetT(4*children))}
			if field.GetByteSlot(arrowFieldTypeKind, 0) == arrowDuration {
				duration := member(field, arrowFieldType)
				units = append(units, []int64{1, 1e3, 1e6, 1e9}[duration.GetInt16Slot(arrowDurationUnit, 1)])
			} else if visit(field, arrowFieldChildren) == 0 {
				units = append(units, 0)
			}
		}
		return children
	}
	visit(member(flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}, arrowMessageHeader), arrowSchemaFields)
	return units
}
