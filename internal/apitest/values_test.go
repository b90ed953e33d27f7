package apitest

import (
	"database/sql"
	"encoding/json"
	"math"
	"testing"

	"github.com/cgdb/cgdb"
)

type person struct {
	Name    string `cgdb:"name"`
	Age     *uint8
	Skipped int `cgdb:"-"`
}

func TestParameters(t *testing.T) {
	db := open(t)
	echo := func(v any) (got any, err error) {
		err = db.QueryRow(t.Context(), "RETURN $v", cgdb.Params{"v": v}).Scan(&got)
		return got, err
	}
	type name string
	got, err := echo([]any{
		nil, true, int8(-1), uint64(2), float32(0.5), name("a"), json.Number("9007199254740993"), json.Number("1.0"), []int(nil), [1]bool{},
		map[name]int{"k": 1}, &person{Name: "ann", Age: new(uint8(3))}, (*int)(nil), sql.NullInt64{}, cgdb.Params{"a": map[string]any{}},
	})
	check(t, err)
	equal(t, cgdb.Format(got), "[null, true, -1, 2, 0.5, 'a', 9007199254740993, 1.0, [], [false], {k: 1}, {Age: 3, name: 'ann'}, null, null, {a: {}}]")

	loop := map[string]any{}
	loop["self"] = loop
	for _, bad := range []any{uint64(math.MaxUint64), []byte("a"), map[int]int{}, "\xff", map[string]any{"\xff": 1}, loop, func() {}, cgdb.Node{ID: 7}, cgdb.Relationship{ID: -1}} {
		_, err := echo(bad)
		wantError(t, err, cgdb.ErrArgument)
	}
	fail(t, db, "RETURN $v", cgdb.ErrParameterMissing)
}

func TestScan(t *testing.T) {
	db := open(t)
	equal(t, one[float64](t, db, "RETURN 2"), 2.0)
	equal(t, one[int16](t, db, "RETURN 2.0"), int16(2))
	equal(t, one[[]*int](t, db, "RETURN [1, null]"), []*int{new(1), nil})
	equal(t, one[map[string][]string](t, db, "RETURN {a: ['b']}"), map[string][]string{"a": {"b"}})
	equal(t, one[sql.NullString](t, db, "RETURN 'a'"), sql.NullString{String: "a", Valid: true})
	equal(t, one[person](t, db, "CREATE (n {name: 'ann', age: 3, skipped: 1}) RETURN n"), person{Name: "ann", Age: new(uint8(3))})
	for expression, dest := range map[string]any{
		"1.5": new(int), "256": new(uint8), "-1": new(uint), "9007199254740993": new(float64), "null": new(int64), "1": new(string),
		"'1'": new(int), "['a']": new([]int), "{age: 'x'}": new(person), "{}": new(cgdb.Node), "2": 0, "3": (*int64)(nil),
	} {
		wantError(t, db.QueryRow(t.Context(), "RETURN "+expression, nil).Scan(dest), cgdb.ErrType)
	}
	wantError(t, db.QueryRow(t.Context(), "RETURN 1, 2", nil).Scan(new(int)), cgdb.ErrArgument)
	wantError(t, db.QueryRow(t.Context(), "UNWIND [] AS x RETURN x", nil).Scan(new(int)), cgdb.ErrNoRows)
}

func TestElementsOutliveTheDatabaseAndCanBePassedBack(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:A {name: 'a'})-[:T {w: 1.0}]->(:`B b`)<-[:U]-()")
	path := one[cgdb.Path](t, db, "MATCH p = (:A)-[*2]-() RETURN p")
	var same bool
	check(t, db.QueryRow(t.Context(), "MATCH (a)-[r]->() WHERE a = $node RETURN r = $rel",
		cgdb.Params{"node": path.Nodes[2], "rel": &path.Relationships[1]}).Scan(&same))
	equal(t, same, true)
	check(t, db.Close())
	equal(t, path.String(), "(:A {name: 'a'})-[:T {w: 1.0}]->(:`B b`)<-[:U]-()")
}

func TestRowsOfReadsAndWritesBehaveAlike(t *testing.T) {
	db := open(t)
	for _, statement := range []string{"UNWIND [1, 2] AS x RETURN x", "UNWIND [1, 2] AS x CREATE () RETURN x"} {
		rows, err := db.Query(t.Context(), statement, nil)
		check(t, err)
		wantError(t, rows.Scan(new(int)), cgdb.ErrArgument)
		var all []any
		for rows.Next() {
			values, err := rows.Values()
			check(t, err)
			all = append(all, values...)
		}
		equal(t, []any{rows.Columns(), all, rows.Next()}, []any{[]string{"x"}, []any{int64(1), int64(2)}, false})
		check(t, rows.Close())

		rows, err = db.Query(t.Context(), statement, nil)
		check(t, err)
		check(t, rows.Close())
		equal(t, rows.Next(), false)
		check(t, rows.Close())
	}
	equal(t, one[int](t, db, countNodes), 4)
}
