package columnar

import (
	"context"
	"encoding/json"
	"io"
	"maps"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// A row group is held in memory until it has this many rows or bytes, or fewer bytes under a small budget. Its size is
// looked at after each run of rows, and a column's values are encoded once there are runValues of them.
const (
	groupRows  = 1 << 20
	groupBytes = 128 << 20
	runRows    = 1024
	runValues  = 4096
)

// ParquetWriter writes one Parquet file.
type ParquetWriter struct {
	out     *parquet.GenericWriter[any]
	columns []*shredder

	rows, bytes int // in the open row group
}

// NewParquetWriter starts a file with these columns.
func NewParquetWriter(to io.Writer, fields []Field, metadata map[string]string) *ParquetWriter {
	w := &ParquetWriter{}
	leaves := 0
	for i := range fields {
		w.columns = append(w.columns, newShredder(&fields[i].Type, &leaves))
	}
	all := map[string]string{ArrowSchemaKey: encodeArrowSchema(fields)}
	maps.Copy(all, metadata)
	marks := map[string]string{}
	addMarks(marks, "", fields)
	if len(marks) > 0 {
		object, _ := json.Marshal(marks) // strings cannot fail
		all[TimesKey] = string(object)
	}
	config := &parquet.WriterConfig{
		Schema:      parquet.NewSchema("schema", parquetGroup(fields)),
		Compression: &parquet.Snappy, DataPageVersion: 1, KeyValueMetadata: all,
	}
	w.out = parquet.NewGenericWriter[any](to, config)
	return w
}

// Write adds rows.
func (w *ParquetWriter) Write(ctx context.Context, batch Batch) error {
	team := parallel.NewTeam(min(parallel.Workers(0), len(w.columns)))
	defer team.Close()
	mostBytes := int(min(groupBytes, memory.Spare()))
	for from := 0; from < batch.Rows; {
		to := min(batch.Rows, from+min(runRows, groupRows-w.rows))
		if err := w.writeRows(ctx, team, batch, from, to); err != nil {
			return err
		}
		if w.rows == groupRows || w.bytes >= mostBytes {
			w.rows, w.bytes = 0, 0
			if err := w.out.Flush(); err != nil {
				return err
			}
		}
		from = to
	}
	return nil
}

func (w *ParquetWriter) writeRows(ctx context.Context, team *parallel.Team, batch Batch, from, to int) error {
	writers, bytes := w.out.ColumnWriters(), make([]int, len(w.columns))
	err := team.For(ctx, len(w.columns), func(_, column int) error {
		s := w.columns[column]
		for row := from; row < to; row++ {
			s.shred(batch.At(column, row), levels{})
			for _, leaf := range s.leaves {
				if len(leaf.values) < runValues && row < to-1 {
					continue
				}
				if _, err := writers[leaf.index].WriteRowValues(leaf.values); err != nil {
					return err
				}
				bytes[column] += 8*len(leaf.values) + leaf.textBytes
				leaf.values, leaf.textBytes = leaf.values[:0], 0
			}
		}
		return nil
	})
	w.rows += to - from
	for _, n := range bytes {
		w.bytes += n
	}
	return err
}

// Close ends the file.
func (w *ParquetWriter) Close() error { return w.out.Close() }

// orderedGroup keeps its members in the order given, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetGroup(fields []Field) parquet.Node {
	group := orderedGroup{Group: parquet.Group{}}
	for _, f := range fields {
		group.Group[f.Name] = parquet.Optional(parquetNode(f.Type))
		group.fields = append(group.fields, parquet.Group{f.Name: group.Group[f.Name]}.Fields()[0])
	}
	return group
}

// onlyNulls marks integers as Parquet's type for a column that has no values.
type onlyNulls struct{ parquet.Type }

func (onlyNulls) LogicalType() *format.LogicalType { return parquet.NullType.LogicalType() }

func parquetNode(t Type) parquet.Node {
	unit := parquet.Microsecond
	if t.Nanos {
		unit = parquet.Nanosecond
	}
	switch t.Kind {
	case value.KindNull:
		return parquet.Leaf(onlyNulls{parquet.Int32Type})
	case value.KindBool:
		return parquet.Leaf(parquet.BooleanType)
	case value.KindInt, value.KindDuration:
		return parquet.Leaf(parquet.Int64Type)
	case value.KindDate:
		return parquet.Date()
	case value.KindLocalTime:
		return parquet.TimeAdjusted(unit, false)
	case value.KindLocalDateTime, value.KindDateTime:
		return parquet.TimestampAdjusted(unit, t.Kind == value.KindDateTime)
	case value.KindFloat:
		return parquet.Leaf(parquet.DoubleType)
	case value.KindList:
		return parquet.List(parquet.Optional(parquetNode(t.Members[0].Type)))
	case value.KindMap:
		return parquetGroup(t.Members)
	default:
		return parquet.Encoded(parquet.String(), &parquet.Plain) // which every reader knows
	}
}

// shredder takes the values of one type apart into those of its leaves (Melnik and others, "Dremel", 2010).
type shredder struct {
	*Type
	members []*shredder
	leaves  []*leaf
}

// leaf is the values of one stored column that are yet to be written.
type leaf struct {
	index     int
	values    []parquet.Value
	textBytes int
}

// levels is a value's place in its row.
type levels struct {
	repetition int // the depth of the list of which it starts a further item, or 0 if it starts the row
	definition int // how many of the things around it are there: each value that is not null, and each list with items
	lists      int // around it
}

func newShredder(t *Type, leaves *int) *shredder {
	s := &shredder{Type: t}
	for i := range t.Members {
		member := newShredder(&t.Members[i].Type, leaves)
		s.members, s.leaves = append(s.members, member), append(s.leaves, member.leaves...)
	}
	if s.members == nil {
		s.leaves = []*leaf{{index: *leaves}}
		*leaves++
	}
	return s
}

func (s *shredder) shred(v value.Value, at levels) {
	if v.IsNull() {
		s.put(parquet.NullValue(), at)
		return
	}
	at.definition++
	switch s.Kind {
	case value.KindBool:
		s.put(parquet.BooleanValue(v.Bool()), at)
	case value.KindInt:
		s.put(parquet.Int64Value(v.Int()), at)
	case value.KindFloat:
		s.put(parquet.DoubleValue(v.Float()), at)
	case value.KindDate:
		s.put(parquet.Int32Value(int32(s.Count(v))), at)
	case value.KindLocalTime, value.KindLocalDateTime, value.KindDateTime, value.KindDuration:
		s.put(parquet.Int64Value(s.Count(v)), at)
	case value.KindList:
		s.shredItems(v.List(), at)
	case value.KindMap:
		for i, member := range s.members {
			entry, _ := v.Get(s.Members[i].Name)
			member.shred(entry, at)
		}
	default:
		text := s.Text(v)
		s.leaves[0].textBytes += len(text)
		s.put(parquet.ByteArrayValue([]byte(text)), at)
	}
}

func (s *shredder) shredItems(items []value.Value, at levels) {
	if len(items) == 0 {
		s.put(parquet.NullValue(), at)
	}
	at.definition++
	at.lists++
	for _, item := range items {
		s.members[0].shred(item, at)
		at.repetition = at.lists
	}
}

// put gives a value to the only leaf, or a null to all of them.
func (s *shredder) put(v parquet.Value, at levels) {
	for _, leaf := range s.leaves {
		leaf.values = append(leaf.values, v.Level(at.repetition, at.definition, leaf.index))
	}
}
