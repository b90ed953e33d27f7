package arrowstream_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/graphio/arrowstream"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sample is the same two rows twice, in batches of their own.
func sample(asFile bool) []byte {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "source", Type: arrow.PrimitiveTypes.Uint32},
		{Name: "target", Type: arrow.PrimitiveTypes.Float64},
		{Name: "kind", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, Nullable: true},
		{Name: "at", Type: &arrow.TimestampType{Unit: arrow.Second, TimeZone: "Europe/Paris"}, Nullable: true},
		{Name: "tags", Type: arrow.ListOf(arrow.BinaryTypes.LargeString), Nullable: true},
		{Name: "geo", Type: arrow.StructOf(arrow.Field{Name: "x", Type: arrow.PrimitiveTypes.Int8}), Nullable: true},
	}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"source": 1, "target": 2, "kind": "a", "at": 0, "tags": ["x", "y"], "geo": {"x": -1}},
		{"source": 4000000000, "target": 1}]`))
	var data bytes.Buffer
	var w interface {
		Write(arrow.RecordBatch) error
		io.Closer
	} = ipc.NewWriter(&data, ipc.WithSchema(schema))
	if asFile {
		w = must(ipc.NewFileWriter(&data, ipc.WithSchema(schema)))
	}
	err = errors.Join(err, w.Write(batch), w.Write(batch), w.Close())
	return must(data.Bytes(), err)
}

func answer(t *testing.T, db *cgdb.DB, statement string, params cgdb.Params) string {
	t.Helper()
	var got any
	if err := db.QueryRow(t.Context(), statement, params).Scan(&got); err != nil {
		t.Fatal(err)
	}
	return cgdb.Format(got)
}

const paris = "datetime('1970-01-01T01:00+01:00[Europe/Paris]')"

func TestStreamsAndFilesAreTablesForImportAndLoad(t *testing.T) {
	for name, data := range map[string][]byte{"a.arrow": sample(false), "a.feather": sample(true), "stream": sample(false), "file": sample(true)} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		db := must(cgdb.OpenTemporary(cgdb.WithFiles(dir)))
		defer db.Close()
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if summary, err := db.Import(t.Context(), []string{path}, cgdb.ImportOptions{}); err != nil || summary.Relationships != 4 {
			t.Fatalf("%s: %v, %v", name, summary, err)
		}
		want := "[[1, 2, {at: " + paris + ", geo_x: -1, kind: 'a', tags: ['x', 'y']}], [4000000000, 1, {}]]"
		if got := answer(t, db, "MATCH (a)-[r]->(b) WITH DISTINCT [a.id, b.id, properties(r)] AS e ORDER BY e[0] RETURN collect(e)", nil); got != want {
			t.Errorf("%s imports as %s", name, got)
		}
		want = "[[1, -1], [4000000000, null], [1, -1], [4000000000, null]]"
		if got := answer(t, db, "LOAD FROM $name AS row RETURN collect([row.source, row.geo_x])", cgdb.Params{"name": name}); got != want {
			t.Errorf("%s loads as %s", name, got)
		}
	}
}

func TestAStreamIsAParameter(t *testing.T) {
	db := must(cgdb.OpenTemporary())
	defer db.Close()
	rows := must(arrowstream.ReadRows(t.Context(), bytes.NewReader(sample(false))))
	want := "[4, {at: " + paris + ", geo: {x: -1}, kind: 'a', source: 1, tags: ['x', 'y'], target: 2.0}, null]"
	if got := answer(t, db, "RETURN [size($rows), $rows[0], $rows[3].geo]", cgdb.Params{"rows": rows}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestDataThatIsCutShortIsAnInputError(t *testing.T) {
	db := must(cgdb.OpenTemporary())
	defer db.Close()
	for _, data := range [][]byte{sample(false), sample(true)} {
		for end := 1; end < len(data)-8; end += 8 { // never between two messages, where a stream may end
			_, err := db.Import(t.Context(), []string{"-"}, cgdb.ImportOptions{Format: "arrow", Stdin: bytes.NewReader(data[:end])})
			if !errors.Is(err, cgdb.ErrInput) {
				t.Fatalf("%d of %d bytes give %v", end, len(data), err)
			}
		}
	}
}

func TestEdgesAndNodesSayWhatARowIs(t *testing.T) {
	for _, c := range []struct {
		table   string
		options cgdb.ImportOptions
		want    string
	}{
		{"id,friend\nann,bob\nraj,eve\n", cgdb.ImportOptions{}, "2 nodes and 0 rel"},
		{"id,friend\nann,bob\nraj,eve\n", cgdb.ImportOptions{Edges: true}, "4 nodes and 2 rel"},
		{"id,from,to\n1,ann,bob\n2,raj,eve\n", cgdb.ImportOptions{}, "4 nodes and 2 rel"},
		{"id,from,to\n1,ann,bob\n2,raj,eve\n", cgdb.ImportOptions{Nodes: true}, "2 nodes and 0 rel"},
		{"source,target\nann,bob\n", cgdb.ImportOptions{Nodes: true}, "as in --id"},
		{"id,age\n1,2\n", cgdb.ImportOptions{Edges: true, ID: "id"}, "contradicts"},
	} {
		db := must(cgdb.OpenTemporary())
		defer db.Close()
		c.options.Stdin = strings.NewReader(c.table)
		summary, err := db.Import(t.Context(), []string{"-"}, c.options)
		if got := fmt.Sprint(summary, err); !strings.Contains(got, c.want) {
			t.Errorf("%q with %+v gives %s", c.table, c.options, got)
		}
	}
}

func TestOnlyOneBatchMustFitTheBudget(t *testing.T) {
	const rows, budget = 1 << 18, 2 << 20
	schema := arrow.NewSchema([]arrow.Field{{Name: "source", Type: arrow.PrimitiveTypes.Int64}, {Name: "target", Type: arrow.PrimitiveTypes.Int64}}, nil)
	ids := array.NewInt64Builder(memory.DefaultAllocator)
	for row := range int64(rows) {
		ids.Append(row % 50_000)
	}
	column := ids.NewArray()
	all := array.NewRecordBatch(schema, []arrow.Array{column, column}, rows)
	for _, batchRows := range []int64{rows / 64, rows} {
		var stream, file bytes.Buffer
		streamWriter, fileWriter := ipc.NewWriter(&stream, ipc.WithSchema(schema)), must(ipc.NewFileWriter(&file, ipc.WithSchema(schema), ipc.WithLZ4()))
		for first := int64(0); first < rows; first += batchRows {
			batch := all.NewSlice(first, first+batchRows)
			must(0, errors.Join(streamWriter.Write(batch), fileWriter.Write(batch)))
		}
		must(0, errors.Join(streamWriter.Close(), fileWriter.Close()))
		for _, data := range []io.Reader{&stream, &file} {
			db := must(cgdb.Open(t.TempDir(), cgdb.WithMemory(budget)))
			summary, err := db.Import(t.Context(), []string{"-"}, cgdb.ImportOptions{Stdin: data, Edges: true})
			switch {
			case batchRows < rows && (err != nil || summary.Relationships != rows):
				t.Errorf("small batches gave %v, %v", summary, err)
			case batchRows == rows && (!errors.Is(err, cgdb.ErrLimit) || !strings.HasPrefix(err.Error(), "standard input: a batch of rows")):
				t.Errorf("one large batch gave %v", err)
			}
			must(0, db.Close())
		}
	}
}
