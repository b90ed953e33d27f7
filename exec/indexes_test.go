package exec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query/plan"
)

// indexedValues are of every kind that an index orders, with the pairs that its order and the operators see differently.
var indexedValues = []string{
	"0", "1", "1.0", "2", "2.5", "-1", "0.0 / 0.0", "1 / 0.0", "''", "'a'", "'ab'", "'b'", "true", "false", "null", "[]", "[1]", "[1, 'a']", "[1, 2]", "[1, null]",
	"date('2024-03-01')", "datetime('2024-03-01T12:00Z')", "datetime('2024-03-01T13:00+01:00')", "datetime('2024-03-01T12:00:00.5Z')",
	"datetime('1024-03-01T12:00Z')", "localdatetime('2024-03-01T12:00')", "duration('P1D')", "duration('PT24H')",
}

func TestSeeksAgreeWithScans(t *testing.T) {
	sought := 0
	for seed := range *graphs {
		g := newGenerator(seed)
		values := [][]string{indexedValues, indexedValues[:8], indexedValues[8:20], indexedValues[20:]}[seed%4]
		some := func() string { return g.pick(values...) }
		db := newTestDB(t, "UNWIND range(0, 5) AS id CREATE (:N {id: id})", "CREATE INDEX FOR ()-[r:T]-() ON (r.v)",
			"CREATE INDEX FOR ()-[r:S]-() ON (r.k, r.v)", "CREATE INDEX FOR (n:M) ON (n.k, n.v)", "CREATE CONSTRAINT FOR ()-[r:T]-() REQUIRE r.id IS UNIQUE")
		for id := range 150 {
			db.rows(fmt.Sprintf("MATCH (a:N {id: %d}), (b:N {id: %d}) CREATE (a)-[:%s {id: %d, k: %s, v: %s}]->(b), (:M {k: %[5]s, v: %[6]s})",
				g.IntN(6), g.IntN(6), g.pick("S", "T"), id, g.pick("1", "1", "2", "null"), some()))
		}
		for range 150 {
			condition := strings.NewReplacer("@1", some(), "@2", some()).Replace(g.pick("r.v = @1", "r.v < @1", "r.v >= @1", "@1 >= r.v", "r.v > @1",
				"@1 < r.v <= @2", "r.v >= @1 AND r.v < @2 AND r.v <> 1", "r.v IN [@1, @2, 1]", "r.v STARTS WITH [@1][0]", "r.id = 3 + i", "r.v > i"))
			pattern := fmt.Sprintf(g.pick("(a)-[r:%s]->(b)", "(a)<-[r:%s]-(b:N)", "(a)-[r:%s]-(b)", "(a)-[r:%s]-(a)", "(a)-[r:%s]->(b)-[:T]-(a)", "(r:M%.0s)"), g.pick("S", "T"))
			text := g.pick("WITH 1 AS i", "UNWIND [0, 1] AS i", "MATCH (a:N) WITH a, a.id AS i") + g.pick(" ", " OPTIONAL ") + "MATCH " + pattern +
				" WHERE " + condition + g.pick("", " AND r.k = 1", " AND r.k = i") + " RETURN " + g.pick("*", "count(*)", "r.k, max(r.id)")
			want := db.with(plain).answer(text, false)
			for _, settings := range []plan.Settings{{}, {AlwaysParallel: true}, {AlwaysWide: true}, {AlwaysWide: true, AlwaysParallel: true}} {
				if got := db.with(settings).answer(text, false); !slices.Equal(got, want) {
					t.Fatalf("seed %d, %+v: %s\n%s\n got %.600v\nwant %.600v", seed, settings, text, db.plan(text), got, want)
				}
			}
			if strings.Contains(db.plan(text), "in index") {
				sought++
			}
		}
	}
	if sought < *graphs*40 {
		t.Errorf("only %d queries used an index", sought)
	}
}

func TestExpiringByTime(t *testing.T) {
	db := newTestDB(t, "UNWIND range(0, 9999) AS i CREATE ()-[:T {at: datetime('2024-03-01T00:00Z') + duration({minutes: i * 7919 % 10000})}]->()",
		"CREATE INDEX FOR ()-[r:T]-() ON (r.at)")
	db.rows("MATCH ()-[r:T]-() WHERE r.at < datetime('2024-03-01T00:00Z') + duration('PT2H') DELETE r")
	db.rows("MATCH ()-[r:T]->() WHERE r.at < datetime('2024-03-01T23:59:30+01:00') DELETE r")
	db.expect("MATCH ()-[r:T]->() RETURN count(*), toString(min(r.at))", "8620, '2024-03-01T23:00Z'")
	db.check(db.store.Check(t.Context()))
}

func TestAWideRangeIsScanned(t *testing.T) {
	db := newTestDB(t, "CREATE INDEX FOR ()-[r:T]-() ON (r.at)", "CREATE (a) WITH a UNWIND range(1, 30000) AS at CREATE (a)-[:T {at: at}]->(a)")
	for bound, want := range map[int]string{100: "0", 20000: "30000"} {
		rows := db.rows(fmt.Sprintf("PROFILE MATCH ()-[r:T]->() WHERE r.at <= %d RETURN count(*)", bound))
		expand := rows[slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, "Expand") })]
		if !strings.HasSuffix(expand, ", "+want) {
			t.Errorf("up to %d: got %s, want %s rows", bound, expand, want)
		}
	}
}

func TestUniquenessOverSeveralProperties(t *testing.T) {
	db := newTestDB(t, "CREATE CONSTRAINT FOR (n:P) REQUIRE (n.a, n.b) IS UNIQUE", "CREATE CONSTRAINT FOR ()-[r:T]-() REQUIRE (r.a, r.b) IS UNIQUE",
		"CREATE CONSTRAINT FOR ()-[r:T]-() REQUIRE r.tx IS UNIQUE",
		"UNWIND [[1, 1], [1, 2], [2, 1], [1, null], [1, null]] AS v CREATE (n:P {a: v[0], b: v[1]})-[:T {a: v[0], b: v[1]}]->(n)",
		"CREATE (:Q {a: 1, b: 1})-[:T {tx: 7}]->()-[:S {tx: 7}]->()")
	for text, message := range map[string]string{
		"CREATE (:P {a: 1, b: 2.0})":                               "two P nodes would have the a 1 and the b 2.0",
		"MATCH (n:Q) SET n:P":                                      "the a 1 and the b 1",
		"MATCH (n:P {a: 2}) SET n.a = 1":                           "the a 1 and the b 1",
		"MATCH (n:P) WHERE n.b IS NULL SET n += {b: 5}":            "the a 1 and the b 5",
		"MATCH ()-[r:T {a: 2}]->() SET r = {a: 1, b: 2}":           "two T relationships would have the a 1 and the b 2",
		"MERGE (:X)-[:T {tx: 7}]->(:X)":                            "two T relationships would have the tx 7",
		"CREATE CONSTRAINT FOR ()-[r:T]-() REQUIRE r.a IS UNIQUE":  "the a 1",
		"CREATE CONSTRAINT FOR (n) REQUIRE (n.b, n.a) IS UNIQUE  ": "two nodes would have the b 1 and the a 1",
	} {
		if _, err := db.try(t.Context(), text); !errors.Is(err, diag.Unique) || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: got %v, want %s", text, err, message)
		}
	}
	// On the way from (1, 1) to (2, 2), each has the values of another.
	db.rows("MATCH (n:P {a: 1, b: 1})-[r]->() SET n.a = 2, n.b = 2, r += {a: 2, b: 2}")
	db.expect("UNWIND [1, 2] AS v MERGE (n:P {a: v, b: v}) RETURN COUNT { (n)-[:T {a: 2, b: 2}]->() }", "0; 1")
	db.rows("MATCH (n:Q) DETACH DELETE n CREATE ()-[:T {tx: 7}]->()")
	deepest := strings.Repeat("[", 16) + strings.Repeat("]", 16)
	db.rows("UNWIND range(1, 100) AS b CREATE (:P {a: " + deepest + ", b: b})")
	db.check(db.store.Check(t.Context()))
}

func TestShow(t *testing.T) {
	db := newTestDB(t, "CREATE RANGE INDEX FOR ()-[r:`PAID TO`]->() ON (r.at)", "CREATE CONSTRAINT `for` FOR (n:P) REQUIRE (n.a, n.b) IS UNIQUE",
		"CREATE (:P {a: 1, b: 2})-[:`PAID TO` {at: 1}]->()")
	const indexes = "'PAID TO_at_index', 'RANGE', 'RELATIONSHIP', ['PAID TO'], ['at'], null, 1; 'for', 'RANGE', 'NODE', ['P'], ['a', 'b'], 'for', 1"
	for text, want := range map[string]string{
		"SHOW INDEXES":                                                indexes,
		"show range index":                                            indexes,
		"SHOW FULLTEXT INDEXES":                                       "",
		"SHOW REL UNIQUE CONSTRAINTS":                                 "",
		"SHOW CONSTRAINTS WHERE name <> ''":                           "'for', 'UNIQUENESS', 'NODE', ['P'], ['a', 'b']",
		"SHOW CONSTRAINTS YIELD * RETURN ownedIndex":                  "'for'",
		"SHOW INDEXES YIELD state, name AS n ORDER BY n DESC LIMIT 1": "'ONLINE', 'for'",
		"SHOW INDEXES YIELD properties WHERE 'at' IN properties RETURN count(*) AS k": "1",
		"WITH 1 AS show, 2 AS indexes CREATE range = () RETURN show + indexes":        "3",
	} {
		db.expect(text, want)
	}
	statements := db.rows("SHOW INDEXES YIELD createStatement")
	db.rows("DROP INDEX `PAID TO_at_index` IF EXISTS")
	db.rows("DROP CONSTRAINT `for` IF EXISTS")
	for _, statement := range statements {
		db.rows(strings.Trim(statement, "'"))
	}
	db.expect("SHOW INDEXES", indexes)
}
