package result

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/cgdb/cgdb"
)

func TestOnlyColumnsThatArrowWouldChangeGetATwin(t *testing.T) {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for statement, want := range map[string]string{
		"UNWIND [1, null] AS v RETURN v, [[v]], date('2024-01-31'), 'a'":     "",
		"UNWIND [1, 2.0, null] AS v RETURN 0, v":                             `1 2.0 null`,
		"UNWIND [[1], 'a', {b: null}] AS v RETURN [0], v":                    `[1] "a" {"b":null}`,
		"CREATE (v:A {x: 1}) RETURN v, 2":                                    `{"$node":[0,["A"],{"x":1}]}`,
		"RETURN [duration('P1M')], localtime('01:02:03.000000004')":          `[{"$duration":[1,0,0,0]}] {"$localtime":"01:02:03.000000004"}`,
		"UNWIND range(1, 200000) AS i RETURN CASE i WHEN 200000 THEN {} END": strings.Repeat("null ", 199999) + "{}",
	} {
		rows, err := db.Query(t.Context(), statement, nil)
		if err != nil {
			t.Fatal(err)
		}
		var stream bytes.Buffer
		if err := WriteRows(t.Context(), rows, &stream); err != nil {
			t.Fatal(err)
		}
		r, err := ipc.NewReader(&stream)
		if err != nil {
			t.Fatal(err)
		}
		var spelt []string
		for r.Next() {
			for _, twin := range r.RecordBatch().Columns()[len(rows.Columns()):] {
				for row := range twin.Len() {
					spelt = append(spelt, fmt.Sprint(twin.GetOneForMarshal(row)))
				}
			}
		}
		if got := strings.Join(spelt, " "); got != want {
			t.Errorf("%s has the twins %.200s", statement, got)
		}
	}
}
