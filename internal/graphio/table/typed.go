package table

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// addTyped makes nodes or edges of columns that are already typed. Their names are the table's header.
func (in reader) addTyped(columns []*records.Column, rows int) error {
	var titles []string
	for _, column := range columns {
		titles = append(titles, column.Name)
	}
	if len(in.Columns) > len(titles) {
		return in.Errorf(0, "--columns has more names than the file has columns")
	}
	hs := in.parseHeadings(titles, 0, false)
	if err := in.assignKeys(hs); err != nil {
		return err
	}
	in.Notef("%s", hs.describe())
	for i, column := range columns {
		column.Name = hs[i].Name
	}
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
