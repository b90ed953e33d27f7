package exec

import (
	"errors"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func TestAClauseSeesEarlierWritesAndNoLaterOnes(t *testing.T) {
	for _, c := range [][2]string{
		{"MATCH (n) CREATE (:A) WITH count(*) AS made MATCH (n) RETURN made, count(*)", "3, 6"},
		{"UNWIND [1, 2] AS i CREATE (:B) WITH i MATCH (b:B) RETURN i, count(b)", "1, 2; 2, 2"},
		{"MATCH (a), (b {x: a.x + 1}) SET b.x = b.x + 1 WITH count(*) AS k MATCH (n) RETURN k, collect(n.x)", "2, [1, 3, 4]"},
		{"MATCH (a), (b) SET b.last = a.x RETURN DISTINCT b.last", "3"},
		{"MATCH (a) SET a.seen = true RETURN COUNT { (n {seen: true}) } AS k LIMIT 1", "3"},
		{"UNWIND [1, 1, 2] AS i MERGE (n:M {i: i}) ON CREATE SET n.hits = 1 ON MATCH SET n.hits = n.hits + 1 RETURN n.hits", "2; 2; 1"},
		{"CREATE (:B {id: 9}) WITH 1 AS one MATCH (n:A) RETURN count(*)", "3"},
		{"CREATE (:B) CREATE (c {k: COUNT { (:B) }}) RETURN c.k", "1"},
		{"CREATE (:B) RETURN 0 AS k UNION ALL MATCH (n:B) RETURN count(*) AS k", "0; 1"},
		{"FOREACH (i IN [1, 2] | CREATE (n:B {i: i}) FOREACH (j IN [i] | SET n.j = j)) WITH 1 AS one MATCH (n:B) RETURN n.j", "1; 2"},
		{"MATCH (a {x: 1}), (b {x: 2}) CREATE (a)-[r:T]->(b) DELETE a DELETE r WITH b MATCH (n) RETURN count(*)", "2"},
	} {
		newTestDB(t, "UNWIND [1, 2, 3] AS x CREATE (:A {x: x})").expect(c[0], c[1])
	}
}

func TestIndexStatements(t *testing.T) {
	db := newTestDB(t, "CREATE (:A {x: 1})-[:T {w: 1}]->(:A {x: 1, y: 2})", "CREATE INDEX FOR (n:A) ON (n.x)",
		"CREATE INDEX IF NOT EXISTS FOR (n:A) ON (n.x)", "CREATE CONSTRAINT one FOR (n) REQUIRE n.y IS UNIQUE", "DROP INDEX absent IF EXISTS")
	db.expect("CALL db.indexes()", "'A_x_index', 'A', 'x', false, 2; 'one', null, 'y', true, 1")
	db.expect("CALL db.schema() YIELD kind, name, count WHERE name <> 'y'",
		"'label', 'A', 2; 'relationship type', 'T', 1; 'node property', 'x', 2; 'relationship property', 'w', 1")
	db.expect("CALL db.procedures() YIELD name, writes", "'db.indexes', false; 'db.procedures', false; 'db.schema', false")
	for text, class := range map[string]diag.Class{
		"CREATE INDEX FOR (n:A) ON (n.x)":                   diag.Semantic,
		"CREATE INDEX one FOR (n:B) ON (n.x)":               diag.Semantic,
		"CREATE CONSTRAINT FOR (n:A) REQUIRE n.x IS UNIQUE": diag.Unique,
		"CREATE ({y: 2.0})":                                 diag.Unique,
		"DROP INDEX one":                                    diag.Semantic,
		"DROP CONSTRAINT absent":                            diag.Semantic,
	} {
		if _, err := db.try(t.Context(), text); !errors.Is(err, class) {
			t.Errorf("%s: got %v, want %s", text, err, class)
		}
	}
	db.rows("DROP CONSTRAINT one")
	db.rows("DROP INDEX A_x_index")
	db.expect("CALL db.indexes()", "")
}

// The shortcuts for hashing, sorting and comparing must agree with package value on every pair of awkward values.
func TestShortcutsAgreeWithTheRelationsOfValues(t *testing.T) {
	db := newTestDB(t, "CREATE ()-[:T]->()")
	program, err := db.compile(`MATCH p = (a)-[r]->(b) RETURN a, b, r, p, null, true, false, '', 'a', 'abcdefgh1', 'abcdefgh2', 'é',
		0, 0.0, -0.0, 1, 1.0, -1, -1.5, 9007199254740992, 9007199254740993, 9007199254740992.0, 9223372036854775807, 9223372036854775808.0,
		-9223372036854775808, -9223372036854775808.0, 1 / 0.0, -1 / 0.0, 0 / 0.0, -(0 / 0.0), [], [1], [1.0], [null], {}, {a: 1}, {a: 1.0}`)
	db.check(err)
	tx, err := db.store.Read()
	db.check(err)
	defer tx.Rollback()
	var values []value.Value
	_, err = program.Run(t.Context(), Request{Tx: tx, Yield: func(row []value.Value) error {
		values = slices.Clone(row)
		return nil
	}})
	db.check(err)
	comparers := collect([]ast.Op{ast.Equal, ast.NotEqual, ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual, ast.Contains}, newComparer)
	for _, a := range values {
		for _, b := range values {
			x, y, order := []value.Value{a}, []value.Value{b}, value.Order(a, b)
			if sameKey(x, y) != (order == 0) || order == 0 && hashKey(x) != hashKey(y) || order <= 0 && orderPrefix(a) > orderPrefix(b) {
				t.Errorf("%s and %s are hashed or sorted wrongly", a, b)
			}
			for i, c := range comparers {
				if want := bit(c.general(a, b).Bool()); c.holds(a, b) != want || len(c.choose([]uint32{0}, x, y)) != int(want) {
					t.Errorf("comparison %d of %s and %s", i, a, b)
				}
			}
		}
	}
}
