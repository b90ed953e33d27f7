package graphio

import (
	"io"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

var parquetWriter = writer{parts: []string{"vertices", "edges"}, writePart: writeParquet}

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
	var columns []columnar.Field
	for _, f := range fields {
		columns = append(columns, columnar.Field{Name: f.Name, Type: x.parquetType(class, f)})
	}
	out := columnar.NewParquetWriter(w, columns, map[string]string{table.IDsKey: table.IDsBySpelling})
	at := func(column, row int) value.Value { return fields[column].At(row) }
	if err := out.Write(x.ctx, columnar.Batch{Rows: x.rows(class), At: at}); err != nil {
		return err
	}
	return out.Close()
}

func (x *export) parquetType(class int, f field) columnar.Type {
	if f.kind() != value.KindList && f.kinds&^value.TypeTemporal != 0 {
		return columnar.Type{Kind: f.kind()}
	}
	var survey columnar.Survey
	for row := range x.rows(class) {
		survey.Add(f.At(row))
	}
	t := survey.Type()
	if t.HasJSON() {
		x.notes = append(x.notes, input.Excerpt(f.Name)+" has lists of mixed items, and is written as JSON text")
		return columnar.Type{Kind: value.KindString}
	}
	x.notes = append(x.notes, columnar.Field{Name: input.Excerpt(f.Name), Type: t}.Losses()...)
	return t
}
