package result

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/govalue"
)

type object = map[string]any

func tableOf(t *testing.T, column []any) *Table {
	t.Helper()
	table := NewTable([]string{"v"})
	t.Cleanup(table.Close)
	for _, v := range column {
		if err := table.Add([]any{v}); err != nil {
			t.Fatal(err)
		}
	}
	return table
}

// readArrow returns the type of a table's only column, and its values as JSON.
func readArrow(t *testing.T, table *Table) (string, []string) {
	t.Helper()
	var stream bytes.Buffer
	if err := table.WriteArrow(t.Context(), &stream); err != nil {
		t.Fatal(err)
	}
	r, err := ipc.NewReader(&stream)
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for r.Next() {
		column := r.RecordBatch().Column(0)
		for row := range column.Len() {
			text, _ := json.Marshal(column.GetOneForMarshal(row))
			values = append(values, string(text))
		}
	}
	return strings.NewReplacer(", nullable", "", " nullable", "").Replace(fmt.Sprint(r.Schema().Field(0).Type)), values
}

func readParquet(t *testing.T, table *Table) (values []string) {
	t.Helper()
	var file bytes.Buffer
	if err := table.WriteParquet(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	rows, err := parquet.Read[any](bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		text, _ := json.Marshal(row.(object)["v"])
		values = append(values, string(text))
	}
	return values
}

// arrowTypeInParquet has the Arrow library read the schema that is written without it.
func arrowTypeInParquet(t *testing.T, table *Table) string {
	t.Helper()
	var written bytes.Buffer
	if err := table.WriteParquet(t.Context(), &written); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(written.Bytes()), int64(written.Len()))
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := file.Lookup("ARROW:schema")
	r, err := ipc.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(r.Schema().Field(0).Type)
}

func TestColumnsHoldAllTheirValues(t *testing.T) {
	ann := govalue.Node{ID: 4, Labels: []string{"P"}, Properties: object{"name": "ann"}}
	knows := govalue.Relationship{ID: 1, Source: 4, Target: 4, Type: "K", Properties: object{}}
	for _, c := range []struct {
		column     []any
		kind, want string
		notes      int
	}{
		{nil, "null", "", 0},
		{[]any{nil, nil}, "null", "null null", 0},
		{[]any{true, nil}, "bool", "true null", 0},
		{[]any{nil, int64(-1 << 63)}, "int64", "null -9223372036854775808", 0},
		{[]any{int64(1), 2.5}, "float64", "1 2.5", 0},
		{[]any{int64(1<<53 + 1), 2.0}, "utf8", `"9007199254740993" "2.0"`, 1},
		{[]any{int64(1), "1", nil, object{"a": []any{true}}}, "utf8", `"1" "\"1\"" null "{\"a\": [true]}"`, 1},
		{[]any{"", "a\xff"}, "utf8", `"" "a` + "\uFFFD" + `"`, 0},
		{[]any{[]any{}, nil, []any{int64(1), int64(2)}}, "list<item: int64>", "[] null [1,2]", 0},
		{[]any{[]any{[]any{"a", "b"}, []any{}, []any{"c"}}}, "list<item: list<item: utf8>>", `[["a","b"],[],["c"]]`, 0},
		{[]any{[]any{int64(1), "a"}}, "list<item: utf8>", `["1","\"a\""]`, 1},
		{[]any{object{"b": int64(1)}, nil, object{"a": "x"}}, "struct<a: utf8, b: int64>", `{"a":null,"b":1} null {"a":"x","b":null}`, 0},
		{[]any{object{}}, "utf8", `"{}"`, 0},
		{[]any{ann}, "struct<id: int64, labels: list<item: utf8>, properties: struct<name: utf8>>", `{"id":4,"labels":["P"],"properties":{"name":"ann"}}`, 0},
		{[]any{govalue.Path{Nodes: []govalue.Node{ann}, Relationships: []govalue.Relationship{knows}}}, "",
			`{"nodes":[{"id":4,"labels":["P"],"properties":{"name":"ann"}}],"relationships":[{"id":1,"properties":"{}","source":4,"target":4,"type":"K"}]}`, 0},
	} {
		table := tableOf(t, c.column)
		kind, values := readArrow(t, table)
		if got := strings.Join(values, " "); got != c.want || kind != c.kind && c.kind != "" || len(table.Notes()) != c.notes {
			t.Errorf("%v in Arrow is %s of %s, with the notes %q", c.column, got, kind, table.Notes())
		}
		if got := strings.Join(readParquet(t, table), " "); got != c.want {
			t.Errorf("%v in Parquet is %s", c.column, got)
		}
	}
}

func TestTimesTakeTheFormatsTypesWhereThoseAreExact(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	noon, day := time.Date(2024, 1, 2, 12, 0, 0, 0, paris), govalue.Date{Year: 2024, Month: 1, Day: 2}
	for _, c := range []struct {
		column     []any
		kind, want string
		notes      int
	}{
		{[]any{day}, "date32", `"2024-01-02"`, 0},
		{[]any{noon, noon.AddDate(0, 6, 0)}, "timestamp[us, tz=Europe/Paris]", "2024-07-02", 0},
		{[]any{noon, noon.UTC().Add(1)}, "timestamp[ns, tz=UTC]", "11:00:00.000000001Z", 1},
		{[]any{noon.UTC().AddDate(1000, 0, 0).Add(1)}, "utf8", `"3024-01-02T11:00:00.000000001Z"`, 1},
		{[]any{govalue.LocalTime{Hour: 9}}, "time64[us]", "09:00:00", 0},
		{[]any{govalue.Duration{Days: 1, Seconds: 1}}, "duration[us]", "86401000000", 0},
		{[]any{govalue.Duration{Days: 1}, govalue.Duration{Seconds: 86400}}, "utf8", `"P1D" "PT24H"`, 1},
		{[]any{govalue.Duration{Months: 1}, day}, "utf8", `"P1M" "2024-01-02"`, 1},
	} {
		table := tableOf(t, c.column)
		kind, values := readArrow(t, table)
		if inParquet := arrowTypeInParquet(t, table); inParquet != kind {
			t.Errorf("%v is %s in Arrow, but %s in Parquet", c.column, kind, inParquet)
		}
		if got := strings.Join(values, " "); !strings.Contains(got, c.want) || kind != c.kind || len(table.Notes()) != c.notes {
			t.Errorf("%v is %s of %s, with the notes %q", c.column, got, kind, table.Notes())
		}
	}
}

func TestKeysThatAreDataMakeJSON(t *testing.T) {
	var column []any
	for i := range 300 {
		column = append(column, object{fmt.Sprint("k", i): true})
	}
	if kind, values := readArrow(t, tableOf(t, column)); kind != "utf8" || values[299] != `"{\"k299\": true}"` {
		t.Errorf("got %s of %s", values[299], kind)
	}
}

func TestTheLastRowOfManyCanChangeTheType(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	defer func(old int) { heldBytes = old }(heldBytes)
	heldBytes = batchValues * 5
	var column []any
	for i := range 3 * batchValues {
		column = append(column, int64(i))
	}
	table := tableOf(t, append(column, 0.5))
	kind, values := readArrow(t, table)
	if kind != "float64" || len(values) != len(column)+1 || len(table.spool.held) == 0 || table.spool.file == nil {
		t.Fatalf("got %d values of %s, of which %d batches were in memory", len(values), kind, len(table.spool.held))
	}
	for i := range column {
		if values[i] != fmt.Sprint(i) {
			t.Fatalf("row %d is %s", i, values[i])
		}
	}
	table.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}
