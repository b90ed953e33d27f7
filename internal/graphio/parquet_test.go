package graphio

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
)

func parquetOf[Row any](t *testing.T, rows []Row, options ...parquet.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// parquetColumn makes a table of loops at node 1, with a column v.
func parquetColumn(t *testing.T, node parquet.Node, values []parquet.Value, options ...parquet.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	schema := parquet.NewSchema("t", parquet.Group{"dst": parquet.Int(64), "src": parquet.Int(64), "v": node})
	w := parquet.NewWriter(&file, append(options, schema)...)
	for _, v := range values {
		one := parquet.Int64Value(1)
		if _, err := w.WriteRows([]parquet.Row{{one.Level(0, 0, 0), one.Level(0, 0, 1), v.Level(0, 0, 2)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// annotated is a type that the library cannot write by itself.
type annotated struct {
	parquet.Type
	logical   *parquetformat.LogicalType
	converted *deprecated.ConvertedType
}

func (a annotated) LogicalType() *parquetformat.LogicalType  { return a.logical }
func (a annotated) ConvertedType() *deprecated.ConvertedType { return a.converted }

func TestParquetScalars(t *testing.T) {
	float16 := parquet.Leaf(annotated{Type: parquet.FixedLenByteArrayType(2), logical: &parquetformat.LogicalType{Value: &parquetformat.Float16Type{}}})
	interval := parquet.Leaf(annotated{Type: parquet.FixedLenByteArrayType(12), converted: new(deprecated.Interval)})
	fixed := func(b string) parquet.Value { return parquet.FixedLenByteArrayValue([]byte(b)) }
	bytesOf := func(b string) parquet.Value { return parquet.ByteArrayValue([]byte(b)) }
	for _, c := range []struct {
		node   parquet.Node
		stored parquet.Value
		want   string
	}{
		{float16, fixed("\x00\xbe"), "-1.5"},
		{float16, fixed("\xff\x7b"), "65504.0"},
		{interval, fixed("\x0e\x00\x00\x00\x03\x00\x00\x00\x84\x61\x01\x00"), "duration('P1Y2M3DT1M30.5S')"},
		{parquet.Time(parquet.Millisecond), parquet.Int32Value(11_045_500), "localtime('03:04:05.500')"},
		{parquet.Timestamp(parquet.Millisecond), parquet.Int64Value(-750), "datetime('1969-12-31T23:59:59.250Z')"},
		{parquet.TimestampAdjusted(parquet.Microsecond, false), parquet.Int64Value(0), "localdatetime('1970-01-01T00:00')"},
		{parquet.Timestamp(parquet.Microsecond), parquet.Int64Value(math.MaxInt64), "datetime('+294247-01-10T04:00:54.775807Z')"},
		{parquet.Date(), parquet.Int32Value(-1), "date('1969-12-31')"},
		{parquet.Leaf(parquet.Int96Type), parquet.Int96Value(deprecated.Int96{1500, 0, 2440589}), "datetime('1970-01-02T00:00:00.000001500Z')"},
		{parquet.Leaf(parquet.ByteArrayType), bytesOf("\xff\x00"), "'ff00'"},
		{parquet.Leaf(parquet.ByteArrayType), bytesOf("ff00"), "'66663030'"},
		{parquet.Uint(32), parquet.Int32Value(-1), "4294967295"},
		{parquet.Uint(64), parquet.Int64Value(-1), "'18446744073709551615'"},
		{parquet.Decimal(2, 4, parquet.FixedLenByteArrayType(2)), fixed("\xff\xf6"), "-0.1"},
		{parquet.Enum(), bytesOf("red"), "'red'"},
		{parquet.JSON(), bytesOf(`{"a":1}`), `'{"a":1}'`},
		{parquet.Encoded(parquet.String(), &parquet.RLEDictionary), bytesOf("a"), "'a'"},
	} {
		g, err := readText(parquetColumn(t, c.node, []parquet.Value{c.stored}), input.Options{})
		if err != nil {
			t.Errorf("%s: %v", c.want, err)
		} else if got := g.Edges[0].Find("v").At(0).String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	expectErrors(t, []reads{{text: parquetColumn(t, parquet.String(), []parquet.Value{bytesOf("\xff")}), want: `"v"|UTF-8`}})
}

func TestDecimalsAreTheNearestFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var stored []parquet.Value
	var want []float64
	for range 2000 {
		power := new(big.Int).Exp(big.NewInt(10), big.NewInt(random.Int64N(20)), nil)
		unscaled := power.Mul(power, big.NewInt(random.Int64()>>random.IntN(64)))
		nearest, _ := new(big.Rat).SetFrac(unscaled, big.NewInt(1e18)).Float64()
		stored, want = append(stored, parquet.FixedLenByteArrayValue(unscaled.FillBytes(make([]byte, 16)))), append(want, nearest)
	}
	g, err := readText(parquetColumn(t, parquet.Decimal(18, 38, parquet.FixedLenByteArrayType(16)), stored), input.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for row, nearest := range want {
		if got := g.Edges[0].Find("v").At(row).Float(); got != nearest {
			t.Fatalf("row %d: got %v, want %v", row, got, nearest)
		}
	}
}

func TestArrowDurations(t *testing.T) {
	b := flatbuffers.NewBuilder(0)
	object := func(fill func()) flatbuffers.UOffsetT {
		b.StartObject(7)
		fill()
		return b.EndObject()
	}
	const arrowInt, arrowDuration, microseconds = 2, 18, 2
	unit := object(func() { b.PrependInt16Slot(0, microseconds, 1) })
	integer := object(func() { b.PrependByteSlot(2, arrowInt, 0) })
	duration := object(func() { b.PrependByteSlot(2, arrowDuration, 0); b.PrependUOffsetTSlot(3, unit, 0) })
	fields := b.CreateVectorOfTables([]flatbuffers.UOffsetT{integer, integer, duration})
	schema := object(func() { b.PrependUOffsetTSlot(1, fields, 0) })
	b.FinishSizePrefixed(object(func() { b.PrependUOffsetTSlot(2, schema, 0) }))
	metadata := parquet.KeyValueMetadata("ARROW:schema", base64.StdEncoding.EncodeToString(append([]byte{255, 255, 255, 255}, b.FinishedBytes()...)))
	file := parquetColumn(t, parquet.Int(64), []parquet.Value{parquet.Int64Value(90e6), parquet.Int64Value(-5e5)}, metadata)
	expectGraphs(t, []reads{{text: file, want: "1 | 1>1{v: duration('PT1M30S')} 1>1{v: duration('PT-0.5S')}"}})
}

func TestNestedParquet(t *testing.T) {
	type stop struct {
		Name string `parquet:"name"`
		Wait *int64 `parquet:"wait,optional"`
	}
	type row struct {
		Src   int64              `parquet:"src"`
		Dst   int64              `parquet:"dst"`
		Grid  [][]int64          `parquet:"grid,list"`
		Stops []stop             `parquet:"stops,list"`
		Tags  map[string][]int64 `parquet:"tags"`
	}
	rows := []row{{1, 2, [][]int64{{1, 2}, {}, {3}}, []stop{{"a", new(int64(5))}, {"b", nil}}, map[string][]int64{"k": {7, 8}}}, {Src: 2, Dst: 1}}
	want := `1 2 | 1>2{grid: [[1, 2], [], [3]], stops: '[{"name": "a", "wait": 5}, {"name": "b", "wait": null}]', tags: '{"k": [7, 8]}'}` +
		` 2>1{grid: [], stops: '[]', tags: '{}'}`
	expectGraphs(t, []reads{{text: parquetOf(t, rows), want: want}, {text: parquetOf(t, rows, parquet.MaxRowsPerRowGroup(1)), want: want}})
}

type link struct {
	Src int64 `parquet:"src"`
	Dst int64 `parquet:"dst"`
}

func TestPandasIndexes(t *testing.T) {
	index := func(levels string) parquet.WriterOption {
		return parquet.KeyValueMetadata("pandas", `{"index_columns": [`+levels+`]}`)
	}
	span := func(name string, start, stop, step int) parquet.WriterOption {
		return index(fmt.Sprintf(`{"kind": "range", "name": %s, "start": %d, "stop": %d, "step": %d}`, name, start, stop, step))
	}
	type person struct {
		Age int64 `parquet:"age"`
	}
	type named struct {
		Age   int64  `parquet:"age"`
		Index string `parquet:"__index_level_0__"`
	}
	type numbered struct {
		link
		Index int64 `parquet:"__index_level_0__"`
	}
	type pair struct {
		W float64 `parquet:"w"`
		A int64   `parquet:"a"`
		B int64   `parquet:"b"`
	}
	unnamed := index(`"__index_level_0__"`)
	expectGraphs(t, []reads{
		{text: parquetOf(t, []person{{30}, {40}}, span(`"id"`, 9, 4, -3)), want: "6{age: 40} 9{age: 30} |"},
		{text: parquetOf(t, []link{{1, 2}}, span("null", 0, 1, 1)), want: "1 2 | 1>2"},
		{text: parquetOf(t, []link{{1, 2}}, span("null", 5, 6, 1)), want: "1 2 | 1>2{index: 5}"},
		{text: parquetOf(t, []numbered{{link{1, 2}, 0}}, unnamed), want: "1 2 | 1>2"},
		{text: parquetOf(t, []numbered{{link{1, 2}, 8}}, unnamed), want: "1 2 | 1>2{index: 8}"},
		{text: parquetOf(t, []named{{30, "ann"}, {40, "bob"}}, unnamed), want: "ann{age: 30} bob{age: 40} |"},
		{text: parquetOf(t, []pair{{0.5, 1, 2}, {0.6, 2, 3}}, index(`"a", "b"`)), want: "1 2 3 | 1>2{w: 0.5} 2>3{w: 0.6}"},
	})
}

func TestExportsAreKnownByTheirMark(t *testing.T) {
	for file, want := range map[string]bool{
		parquetOf(t, []link{{1, 2}}): false,
		parquetOf(t, []link{{1, 2}}, parquet.KeyValueMetadata(table.IDsKey, table.IDsBySpelling)): true,
		parquetOf(t, []link{{1, 2}}, parquet.NewSchema("graph", parquet.SchemaOf(link{}))):        true,
	} {
		r := &input.Import{Options: input.Options{Stdin: strings.NewReader(file)}, Context: t.Context(), Spaces: map[string]*records.Space{}}
		in := newFile(r, "-", "parquet")
		in.Stream, _ = r.Open("-")
		if err := table.ReadParquet(in); err != nil || in.IDsBySpelling != want {
			t.Errorf("got %v and the error %v, want %v", in.IDsBySpelling, err, want)
		}
	}
}

// readFolderOf saves files in a new folder, and reads a path in it.
func readFolderOf(t *testing.T, files map[string]string, path string) (*records.Graph, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(t.Context(), filesystem.Own{}, []string{filepath.Join(dir, path)}, input.Options{}, nil)
}

func TestFolders(t *testing.T) {
	first, second := parquetOf(t, []link{{1, 2}}), parquetOf(t, []link{{2, 3}})
	type target struct {
		Dst int64 `parquet:"dst"`
	}
	type vertex struct {
		ID int64 `parquet:"id"`
	}
	for _, c := range []struct {
		files     map[string]string
		want      string
		described int
	}{
		{map[string]string{
			"y=1/k=7/a.parquet": first, "y=2/k=a%2Fb/000000_0": second, "y=__HIVE_DEFAULT_PARTITION__/k=8/a.parquet": first,
			"_SUCCESS": "", "_metadata": first, "_temporary/a.parquet": first, "y=1/k=7/.a.parquet.crc": "x", "README": "text",
		}, "1 2 3 | 1>2{k: '7', y: 1} 2>3{k: 'a/b', y: 2} 1>2{k: '8'}", 1},
		{map[string]string{"src=5/a.parquet": parquetOf(t, []target{{6}})}, "5 6 | 5>6", 1},
		{map[string]string{"edges.parquet": first, "nodes.parquet": parquetOf(t, []vertex{{1}, {2}, {9}})}, "1 2 9 | 1>2", 2},
		{map[string]string{"d=1/part-0.csv": "src,dst\n1,2\n", "d=2/part-0.csv": "src,dst\n2,3\n", "d=2/part-1.csv": ""}, "1 2 3 | 1>2{d: 1} 2>3{d: 2}", 1},
	} {
		g, err := readFolderOf(t, c.files, "")
		if err != nil {
			t.Errorf("%s: %v", c.want, err)
		} else if got := show(g); got != c.want || len(g.Files) != c.described {
			t.Errorf("got %s in %d files, want %s in %d", got, len(g.Files), c.want, c.described)
		}
	}
	for _, c := range []struct{ other, path, want string }{
		{"_delta_log/0.json", "", "Delta Lake"},
		{"metadata/v1.metadata.json", "", "Iceberg"},
		{"metadata/v1.metadata.json", "data/d=1", "Iceberg"},
		{"src=1/part-0.csv", "", `partitioned by "src"`},
		{"data/d=2/cut.parquet", "", "cut.parquet"},
	} {
		_, err := readFolderOf(t, map[string]string{"data/d=1/a.parquet": first, c.other: "{}"}, c.path)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
