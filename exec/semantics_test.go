package exec

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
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
	db.expect("CALL db.procedures() YIELD name, writes WHERE name ENDS WITH 'schema' RETURN name, writes", "'db.schema', false")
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
		2147483647, 2147483648, -2147483648, -2147483649, 4294967295, 4294967296, 7, 0, 0.0, -0.0, 1, 1.0, -1, -1.5, 9007199254740992, 9007199254740993, 9007199254740992.0, 9223372036854775807, 9223372036854775808.0,
		-9223372036854775808, -9223372036854775808.0, 1 / 0.0, -1 / 0.0, 0 / 0.0, -(0 / 0.0), [], [1], [1.0], [null], {}, {a: 1}, {a: 1.0},
		date('1970-01-02'), date('1969'), localtime('00:00:00.000000001'), time('10:00Z'), time('11:00+01:00'), localdatetime('2024'), localdatetime('0001'),
		datetime('2024'), datetime('2024-01-01T01:00+01:00'), datetime('2024-01-01T01:00[Europe/Paris]'), datetime('9999'), datetime('1400'),
		duration('P1D'), duration('PT24H'), duration('PT9999999999S')`)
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
	operators := []ast.Op{
		ast.Equal, ast.NotEqual, ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual, ast.Contains, ast.StartsWith, ast.EndsWith,
		ast.And, ast.Or, ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Modulo,
	}
	var budget charged.Budget
	budget.Bind(t.Context(), &function.Env{})
	for _, a := range values {
		for _, b := range values {
			x, y, order := &value.Column{Values: []value.Value{a}}, &value.Column{Values: []value.Value{b}}, value.Order(a, b)
			table := keytable.New(&budget, 1)
			table.Add(x.Values)
			found := table.Find(y.Values) >= 0
			if keytable.SameKey(x.Values, y.Values) != (order == 0) || found != (order == 0) ||
				order <= 0 && value.OrderPrefix(a) > value.OrderPrefix(b) {
				t.Errorf("%s and %s are hashed or sorted wrongly", a, b)
			}
			x.Pack()
			y.Pack()
			y.Repeats = true
			for _, op := range operators {
				var got value.Column
				want, err := function.Binary(op).Apply(&function.Env{}, a, b)
				if function.KernelOf(op)(&got, x, y) && (err != nil || got.At(0).String() != want.String()) {
					t.Errorf("%s %s %s: got %s in a column, want %s and %v", a, op, b, got.At(0), want, err)
				}
				if function.Comparison(op) != nil && function.NewComparer(op).Holds(a, b) != want.Bool() {
					t.Errorf("%s %s %s: want %s", a, op, b, want)
				}
			}
		}
	}
}

// Large inputs take ways that the random graphs are too small for.
func TestLargeInputsAgreeWithPlainPlans(t *testing.T) {
	setup := []string{
		"CREATE INDEX FOR (n:N) ON (n.i)",
		"UNWIND range(0, 8999) AS i CREATE (:N {i: i, c: i % 97, f: i / 4.0, odd: CASE WHEN i % 2 = 1 OR i < 5000 THEN i END})",
		"MATCH (a:N) UNWIND [7, 31] AS k MATCH (b:N {i: a.i * k % 9000}) CREATE (a)-[:T {w: k}]->(b)",
		"MATCH (hub {i: 5}), (n) WHERE n.i % 20 = 5 CREATE (hub)-[:T {w: 1}]->(n) FOREACH (k IN range(1, n.i % 3) | CREATE (n)-[:T {w: 2}]->(hub))",
	}
	fast, slow := newTestDB(t, setup...).with(plan.Settings{AlwaysParallel: true}), newTestDB(t, setup...).with(plain)
	const ends = "MATCH (a:N {i: 25}), (b:N) WHERE b.i IN [35, 65, 175, 315] "
	fast.expect(ends+"MATCH p = allShortestPaths((a)-[*]-(b)) RETURN b.i, length(p), count(*) ORDER BY b.i", strings.Join(slow.rows(
		ends+"WITH a, b LIMIT 4 MATCH p = (a)-[*..3]-(b) WITH b, length(p) AS k, count(*) AS n WITH b, min([k, n]) AS least RETURN b.i, least[0], least[1] ORDER BY b.i"), "; "))
	for _, text := range []string{
		"MATCH (n:N) WHERE n.i > 100 RETURN count(*), sum(n.f * 2), count(n.odd)",
		"MATCH (n) WHERE 4500.5 >= n.i AND n.c < 200 AND n.i >= 1024 RETURN count(*), min(n.i)",
		"MATCH (n:N) WHERE 100 < n.i < 700 RETURN count(*)",
		"MATCH (n) WHERE n.c = 0 OR 970 / n.c > 50 RETURN count(*)",
		"MATCH (n) RETURN n.i * 10 % 70001 AS k, sum(CASE WHEN n.c > 0 THEN n.i / n.c ELSE 0 END) AS s ORDER BY s DESC, k LIMIT 9",
		"MATCH (a)-[r]->(b) WITH a.c AS x, b.i / 2 AS y, sum(r.w) AS w RETURN count(*), sum(x * y * w)",
		"MATCH (a)-[r]-(b) WITH a.odd AS x, avg(b.f) AS f RETURN count(*), sum(x * f)",
		"MATCH (n) WHERE n.i < 300 AND n.c IN range(1, 50, 7) AND n.i < COUNT { ({c: 3}) } RETURN count(*)",
		"MATCH (n) WHERE n.i < 40 WITH collect(n) AS l UNWIND l AS n WITH l, n.i % 3 AS k, count(*) AS size RETURN k, size",
		"MATCH (a:N) WHERE a.i < 400 WITH a LIMIT 400 MATCH (a)-[r]-(b)--(c)--(a) RETURN count(*), sum(r.w * c.i)",
		"MATCH (a)<-[r]-(b) WHERE r.w > 7 AND a.i < 3 RETURN a.i, r, type(r), startNode(r).i ORDER BY r",
		"MATCH (a:N {i: 25})--(b)--(m) WHERE m <> a AND m.c <> b.c RETURN count(DISTINCT m), count(*), sum(m.f + b.i)",
		"MATCH (a:N {i: 5})--(m) WHERE m.c = 0 OR 970 / m.c > a.i * 4 RETURN m.odd, a.i, count(*) ORDER BY m.odd DESC LIMIT 12",
		"MATCH (a:N) WHERE a.i IN [5, 25, 45] MATCH (a)--(b)--(c) WHERE c.i > 50 AND NOT EXISTS { (a)--(c) } RETURN a.i, count(*) ORDER BY a.i",
		"MATCH (a:N {i: 5})-->(m) WHERE m.f > 100 AND NOT EXISTS { (a)<--(m) } WITH a, m ORDER BY m.i LIMIT 9 MERGE (a)<-[:U]-(m) RETURN sum(COUNT { (a)<--(m) })",
		"MATCH (n) WHERE n.c % 3 = 0 DETACH DELETE n",
		"MATCH (a)-[r]-(b) WHERE a.c = 1 DELETE r, a",
		"MATCH (n) SET n.f = n.f + 1, n.i = n.i + 1",
		"MATCH (a:N) WHERE a.i > 8950 OPTIONAL MATCH (a)-[r]-(b) RETURN count(*), sum(r.w * b.f)",
		"CALL db.schema()", "CALL db.indexes()",
	} {
		fast.expect(text, strings.Join(slow.rows(text), "; "))
	}
	fast.expect("MATCH (n) WHERE n.i < 99 RETURN count(DISTINCT COLLECT { RETURN rand() }) > 1", "true")
	fast.expect("MATCH (n) RETURN count(DISTINCT COLLECT { RETURN rand() }) > 1", "true")
	fast.expect("MATCH (n) WHERE EXISTS { WITH rand() AS r WHERE r < 0.5 RETURN r } RETURN 0 < count(*) < COUNT { () }", "true")
	fast.expect("UNWIND [1, 2, 3] AS i MERGE (m:M {k: COUNT { (:M) }}) RETURN count(DISTINCT m)", "3")
}

func TestDeleteNamesTheLinkedNode(t *testing.T) {
	db := newTestDB(t, "UNWIND range(1, 200) AS id CREATE (:N {id: id})-[:E]->()")
	if _, err := db.try(t.Context(), "MATCH (n:N) DELETE n"); err == nil || !strings.Contains(err.Error(), "(:N {id: 1})") {
		t.Errorf("got %v", err)
	}
}

func TestConditionsInPatternsAndComputedKeys(t *testing.T) {
	db := newTestDB(t, "CREATE (:A {i: 1})-[:S {w: 1}]->(:B {i: 2})-[:T {w: 2}]->(:A&B {i: 3})-[:U {w: 3}]->({i: 4})")
	for _, c := range [][2]string{
		{"MATCH (n:A|B) RETURN n.i", "1; 2; 3"},
		{"MATCH (n:!A&!B|A&B) RETURN n.i", "3; 4"},
		{"MATCH (:!(A|B))<--(n) RETURN n.i", "3"},
		{"MATCH (n)-[r]->() WHERE n:!A OR r:S|:T RETURN n.i", "1; 2"},
		{"MATCH (n) WITH collect(n) AS l RETURN [x IN l WHERE x:A | x.i], [x IN l WHERE x:A|B | x.i], [x IN l | x:A|B]", "[1, 3], [1, 2, 3], [true, true, true, false]"},
		{"MATCH (n {i: 2}) RETURN [(n)--(m:A|B) WHERE m:B | m.i]", "[3]"},
		{"MATCH (a WHERE a.i > 1)-[r WHERE r.w < b.i]->(b:A|B WHERE b.i > a.i) RETURN a.i", "2"},
		{"MATCH (n) OPTIONAL MATCH (n)-[WHERE n.i > 1]->(m:B WHERE m.i > 0) RETURN m.i", "null; 3; null; null"},
		{"MATCH (n) WHERE (n WHERE n.i > 1)-->(:A|B) RETURN n.i", "2"},
		{"MATCH p = shortestPath((a WHERE a.i = 1)-[*]-(:!A&!B)) RETURN length(p)", "3"},
		{"MATCH (n {i: 4}) FOREACH (k IN ['a', 'b'] | SET n[k + k] = k) REMOVE n['a' + 'a'] RETURN properties(n)", "{bb: 'b', i: 4}"},
	} {
		db.expect(c[0], c[1])
	}
	for text, class := range map[string]diag.Class{
		"CREATE (:A|B)":                                         diag.Syntax,
		"MERGE (n WHERE n.i = 1)":                               diag.Syntax,
		"CREATE ()-[r:T WHERE true]->()":                        diag.Syntax,
		"MATCH (n) SET n:A|B":                                   diag.Syntax,
		"MATCH (n:A:B|C) RETURN n":                              diag.Syntax,
		"MATCH ()-[r* WHERE true]-() RETURN r":                  diag.Syntax,
		"MATCH (n) RETURN head([n]):A|B":                        diag.Syntax,
		"MATCH (n) SET n[n.i] = 1":                              diag.Type,
		"MATCH (n) SET n[n.absent] = 1":                         diag.Type,
		"MATCH (n:" + strings.Repeat("!", 6000) + "A) RETURN n": diag.Limit,
	} {
		if _, err := db.try(t.Context(), text); !errors.Is(err, class) {
			t.Errorf("%.50s: got %v, want %s", text, err, class)
		}
	}
}

func TestCountingManyDistinctNodes(t *testing.T) {
	db := newTestDB(t, "UNWIND range(1, 20000) AS id CREATE (a:N {id: id})-[:E]->(b), (a)-[:E]->(b)")
	for _, db := range []*testDB{db.with(plain), db.with(plan.Settings{AlwaysParallel: true})} {
		db.expect("MATCH ()--(m) RETURN count(DISTINCT m)", "40000")
		db.expect("MATCH (n:N)-->(m) RETURN count(DISTINCT CASE WHEN n.id > 100 THEN m WHEN n.id > 50 THEN n.id % 7 END)", "19907")
		db.expect("MATCH (n:N) WHERE n.id < 9 RETURN sum(COUNT { MATCH (n)--(m) WITH count(DISTINCT m) AS k WHERE k = 1 RETURN k })", "8")
	}
}
