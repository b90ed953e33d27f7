package table

import (
	"fmt"
	"math"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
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
	if in.Matrix && in.FileCount == 1 {
		return in.Errorf(0, "--matrix reads only text and workbooks").WithHint("save the matrix as CSV")
	}
	s := &shape{reader: in, top: spellTop(columns, rows), headings: in.parseHeadings(titles, 0, false), typed: true}
	if err := s.readShape(); err != nil {
		return err
	}
	in.Notef("%s", s.headings.describe())
	for _, key := range s.keys {
		if columns[key].Kinds == value.TypeString && !in.IDsBySpelling {
			s.headings[key].kind = value.KindString
		}
	}
	ids := s.idColumns()
	refs, kept, err := s.readTypedIDs(ids, columns, rows)
	if err != nil {
		return err
	}
	properties := in.NewProperties()
	for i, h := range s.headings {
		column := columns[i]
		if h.name == "" {
			column.Free()
			continue
		}
		if len(refs[0]) < rows {
			column.Keep(kept)
		}
		if h.keptAsText {
			column.Replace(func(_ int, v value.Value) value.Value { return value.String(literal.PlainText(v)) })
		}
		column.Name = h.name
		properties.Columns = append(properties.Columns, column)
	}
	if len(ids) == 2 {
		spill.Free(in.Graph.Room, kept)
		kept = nil
	}
	for i := range kept {
		kept[i]++ // messages count rows from 1
	}
	return s.addRows(ids, refs, kept, properties)
}

// spellTop gives the first rows as a CSV file would have them, so that one rule judges both.
func spellTop(columns []*records.Column, rows int) *top {
	t := &top{rows: make([][]string, min(rows, topRows)), width: len(columns), titled: true}
	for row := range t.rows {
		t.rows[row] = make([]string, len(columns))
		for i, column := range columns {
			const mostItems = 4 // tell what a list is, where all of an embedding's would fill memory
			v := column.At(row)
			if items := v.List(); len(items) > mostItems {
				v = value.List(items[:mostItems])
			}
			if !v.IsNull() {
				t.rows[row][i] = literal.PlainText(v)
			}
		}
	}
	return t
}

// readTypedIDs returns the refs of the rows that have their ids, and the numbers of those rows. It may leave out the
// numbers if they are all the rows of an edge list, where nothing needs them.
func (s *shape) readTypedIDs(ids []idColumn, columns []*records.Column, rows int) (refs [2][]records.Ref, kept []int, err error) {
	if len(ids) == 2 {
		refs = [2][]records.Ref{columns[ids[0].column].DirectRefs(rows), columns[ids[1].column].DirectRefs(rows)}
		if refs[0] != nil && refs[1] != nil {
			return refs, nil, nil
		}
	}
	queues := [2]records.Queue{{MayWait: true}, {MayWait: true}}
	kept = spill.Reserve[int](s.Graph.Room, rows)
	for k := range ids {
		spill.Free(s.Graph.Room, refs[k])
		refs[k] = spill.Make[records.Ref](s.Graph.Room, rows)
	}
	for row := range rows {
		var texts [2]string // empty for an id that is its own ref
		var bad *diag.Error
		for k := 0; k < len(ids) && bad == nil; k++ {
			v := columns[ids[k].column].At(row)
			if v.Kind() == value.KindInt && v.Bits() < records.DirectRefs {
				refs[k][len(kept)] = records.Ref(v.Bits())
			} else {
				texts[k], bad = s.readTypedID(&ids[k], v, row+1)
			}
		}
		if bad != nil {
			s.GoodRows = len(kept)
			if err := s.BadRow(bad); err != nil {
				return refs, nil, err
			}
			continue
		}
		for k := range ids {
			if texts[k] != "" {
				refs[k][len(kept)] = queues[k].Add(texts[k], len(kept))
			}
			if len(queues[k].IDs) == records.QueuedIDs {
				ids[k].space.Resolve(&queues[k], refs[k])
			}
		}
		kept = append(kept, row)
	}
	for k := range ids {
		ids[k].space.Resolve(&queues[k], refs[k])
		refs[k] = refs[k][:len(kept)]
	}
	return refs, kept, s.settleIDs(ids)
}

func (s *shape) readTypedID(c *idColumn, v value.Value, row int) (id string, bad *diag.Error) {
	switch isFloat := v.Kind() == value.KindFloat; {
	case v.IsNull() || v.Kind() == value.KindString && v.Text() == "" || isFloat && math.IsNaN(v.Float()):
		bad = s.Errorf(0, "row %d has no %s", row, c.role)
		bad.Detail = input.NoID
	case isFloat && math.Abs(v.Float()) >= 1<<53:
		bad = s.Errorf(0, "row %d: the %s %s was saved as a float, and has lost its last digits", row, c.role, v).
			WithHint("save the file again with the ids as integers or text")
	case v.Kind() == value.KindString && !s.IDsBySpelling:
		id, bad = s.readID(c, v.Text(), 0)
		if bad != nil {
			bad.Message = fmt.Sprintf("row %d: %s", row, bad.Message)
		}
	default:
		id = literal.PlainText(literal.WholeNumber(v))
	}
	return id, bad
}
