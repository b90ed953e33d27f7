package graphio

import (
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

var parquetWriter = writer{parts: []string{"vertices", "edges"}, writePart: writeParquet}

// orderedGroup is a schema that keeps its columns in the order given, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// writeParquet writes the vertices (id) or the edges (src, dst) as Spark GraphFrames reads them.
func writeParquet(x *export, class int, w io.Writer) error {
	keyKinds := value.TypeInt
	if slices.ContainsFunc(x.keys, func(key value.Value) bool { return key.Kind() != value.KindInt }) {
		keyKinds = value.TypeString
	}
	fields := []field{{Property: Property{"id", func(row int) value.Value { return x.keys[row] }}, kinds: keyKinds}}
	if class == edgeClass {
		fields = []field{
			{Property: Property{"src", func(row int) value.Value { return x.keys[x.Sources[row]] }}, kinds: keyKinds},
			{Property: Property{"dst", func(row int) value.Value { return x.keys[x.Targets[row]] }}, kinds: keyKinds},
		}
	}
	fields = append(fields, x.fields[class]...)
	schema := orderedGroup{Group: parquet.Group{}}
	for _, f := range fields {
		node := parquetLeaf(f.kind())
		if f.isParquetList() {
			node = parquet.List(parquetLeaf(records.SoleKind(f.items)))
		} else if f.kind() == value.KindList {
			x.notes = append(x.notes, input.Excerpt(f.Name)+" has lists of mixed items, and is written as JSON text")
		}
		schema.Group[f.Name] = parquet.Optional(node)
		schema.fields = append(schema.fields, parquet.Group{f.Name: schema.Group[f.Name]}.Fields()[0])
	}
	out := parquet.NewWriter(w, parquet.NewSchema("graph", schema), parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1),
		parquet.KeyValueMetadata(table.IDsKey, table.IDsBySpelling))
	const groupRows, batchRows = 1 << 20, 4096
	for first := 0; first < x.rows(class); first += groupRows {
		last, columns := min(first+groupRows, x.rows(class)), out.ColumnWriters()
		err := parallel.For(x.ctx, parallel.Workers(0), len(fields), func(_, i int) error {
			var values []parquet.Value
			for from := first; from < last; from += batchRows {
				values = fields[i].appendParquet(values[:0], i, from, min(from+batchRows, last))
				if _, err := columns[i].WriteRowValues(values); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// isParquetList reports whether the field holds lists whose items fit one Parquet type.
func (f field) isParquetList() bool {
	item := records.SoleKind(f.items)
	return f.kind() == value.KindList && item != value.KindList && (item != value.KindString || f.items&^value.TypeString == 0)
}

func parquetLeaf(kind value.Kind) parquet.Node {
	switch kind {
	case value.KindBool:
		return parquet.Leaf(parquet.BooleanType)
	case value.KindInt:
		return parquet.Leaf(parquet.Int64Type)
	case value.KindFloat:
		return parquet.Leaf(parquet.DoubleType)
	default:
		return parquet.Encoded(parquet.String(), &parquet.Plain) // which every reader knows
	}
}

// appendParquet gives rows' values their levels: defined at 1 is a value or an empty list, and at 2 an item.
func (f field) appendParquet(values []parquet.Value, column, from, to int) []parquet.Value {
	kind, item, isList := f.kind(), records.SoleKind(f.items), f.isParquetList()
	for row := from; row < to; row++ {
		switch v := f.At(row); {
		case v.IsNull():
			values = append(values, parquet.NullValue().Level(0, 0, column))
		case !isList:
			values = append(values, toParquet(v, kind).Level(0, 1, column))
		case len(v.List()) == 0:
			values = append(values, parquet.NullValue().Level(0, 1, column))
		default:
			for i, each := range v.List() {
				values = append(values, toParquet(each, item).Level(min(i, 1), 2, column))
			}
		}
	}
	return values
}

func toParquet(v value.Value, kind value.Kind) parquet.Value {
	switch kind {
	case value.KindBool:
		return parquet.BooleanValue(v.Bool())
	case value.KindInt:
		return parquet.Int64Value(v.Int())
	case value.KindFloat:
		return parquet.DoubleValue(v.Float())
	default:
		return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(literal.PlainText(v), "\uFFFD")))
	}
}
