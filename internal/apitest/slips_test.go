package apitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

func expectNotices(t *testing.T, db *cgdb.DB, statement string, want ...string) {
	t.Helper()
	if got := noticesOf(t, db, statement); !slices.Equal(got, want) {
		t.Errorf("%s\n got: %q\nwant: %q", statement, got, want)
	}
}

func TestUnknownNamesRaiseNotices(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:Person {name: 'Ann'})-[:KNOWS {since: 1}]->(:Person)")
	const (
		label   = "there is no label named Persn; did you mean Person?"
		relType = "there is no relationship type named knows; did you mean KNOWS?"
		key     = "there is no property named nme; did you mean name?"
	)
	expectNotices(t, db, "MATCH (Persn:Persn)\n-[:KNOWS|knows]->(b {nme: 1}) RETURN b.nme, b.zzzzzz",
		"line 2, column 10: "+relType, "line 1, column 14: "+label, "line 2, column 22: "+key, "line 2, column 47: there is no property named zzzzzz")
	for statement, want := range map[string]string{
		"EXPLAIN MATCH (n:Persn) RETURN n":                            label,
		"MATCH (n) WHERE n:Person|Persn RETURN count(*)":              label,
		"MATCH (n) REMOVE n:Persn":                                    label,
		"MATCH ()-[r]->() WHERE r:knows RETURN r":                     relType,
		"MATCH (n) RETURN COUNT { (n)-[:knows]->+() }":                relType,
		"MATCH (n) RETURN n {.nme}":                                   key,
		"MATCH (n) SET n.name = coalesce(n.nme, n.name)":              key,
		"MATCH p = ()-->() RETURN [n IN nodes(p) | n.nme]":            key,
		"MATCH (n) WITH collect(n) AS ns UNWIND ns AS m RETURN m.nme": key,
	} {
		if got := noticesOf(t, db, statement); len(got) != 1 || !strings.HasSuffix(got[0], want) {
			t.Errorf("%s gave %q", statement, got)
		}
	}
	for _, statement := range []string{
		"MATCH (n:Person)-[r:KNOWS]->() WHERE r:KNOWS RETURN n.name, r.since",
		"UNWIND [{a: 1}] AS row RETURN row.a, row.b, row {.c}",
		"MATCH (n:Person) WHERE n.seen = 1 AND n:Seen SET n.seen = 2, n:Seen",
		"MATCH (n:Person)-[:NEW]->() MERGE (n)-[:NEW {k: 1}]->(:New {j: 1})",
		"MATCH (n:Person) SET n['dy' + 'namic'] = 1 RETURN n.dynamic",
		"CALL components.write('part') YIELD nodeCount MATCH (n) RETURN n.part",
	} {
		expectNotices(t, db, statement)
	}
}

func TestNoticesOfNamesFollowTheGraph(t *testing.T) {
	const statement, absent = "MATCH (n:Account) RETURN n", "line 1, column 10: there is no label named Account"
	db := open(t)
	expectNotices(t, db, statement, absent)

	tx, err := db.Begin(t.Context())
	check(t, err)
	run(t, tx, "CREATE (:Account)")
	equal(t, len(run(t, tx, statement).Notices), 0)
	tx.Rollback()
	expectNotices(t, db, statement, absent)

	run(t, db, "CREATE (:Accounts)")
	expectNotices(t, db, statement, absent+"; did you mean Accounts?")
	run(t, db, "CREATE (:Account)")
	expectNotices(t, db, statement)
}

func TestComparingTimesWithOtherKindsRaisesANotice(t *testing.T) {
	db := open(t)
	run(t, db, `UNWIND range(1, 9000) AS i WITH i, datetime('2024-01-01T00:00Z') + duration({hours: i}) AS at
		CREATE (:Day {i: i, on: date(at), text: toString(date(at)), millis: at.epochMillis})-[:PAID {at: at}]->(:Other {mixed: CASE i WHEN 9000 THEN 1 ELSE at END})`)
	const text = "r.at holds datetime values, which cannot be compared with string values; write "
	expectNotices(t, db, "MATCH ()-[r]->() WHERE r.at > '2024-06-01' RETURN count(*)", "line 1, column 24: "+text+"datetime('2024-06-01')")

	// Each case is a condition, what its notice says to write, and the condition with that written.
	cases := [][3]string{
		{"'2024-06-01' <= r.at", "datetime('2024-06-01')", "datetime('2024-06-01') <= r.at"},
		{"r.at > since", "datetime(since)", "r.at > datetime(since)"},
		{"n.on = row.day", "date(row.day)", "n.on = date(row.day)"},
		{"n.on >= row.day", "date(row.day)", "n.on >= date(row.day)"},
		{"n.on IN ['2024-06-01']", "date(...)", "n.on IN [date('2024-06-01')]"},
		{"r.at > 1717200000", "r.at.epochSeconds, r.at.epochMillis or r.at.year", "r.at.epochSeconds > 1717200000"},
		{"r.at < timestamp() - 1", "r.at.epochMillis or r.at.year", "r.at.epochMillis < timestamp() - 1"},
		{"2023 < n.on < 2025", "n.on.year", "2023 < n.on.year < 2025"},
		{"r.at > date(since)", "date(r.at)", "date(r.at) > date(since)"},
		{"n.on < datetime()", "date(datetime())", "n.on < date(datetime())"},
		{"n.text > date(since)", "date(n.text)", "date(n.text) > date(since)"},
		{"n.millis > datetime(since)", "datetime(since).year", "n.millis > datetime(since).epochMillis"},
	}
	for _, schema := range []string{"RETURN 1", "CREATE INDEX FOR (n:Day) ON (n.on)", "CREATE INDEX FOR ()-[r:PAID]-() ON (r.at)"} {
		run(t, db, schema)
		for _, c := range cases {
			for _, end := range []string{" RETURN count(*)", " WITH n LIMIT 1 RETURN count(n)"} {
				const start = "WITH '2024-06-01' AS since UNWIND [{day: since}] AS row MATCH (n:Day)-[r:PAID]->() WHERE "
				if got := noticesOf(t, db, start+c[0]+end); len(got) != 1 || !strings.HasSuffix(got[0], c[1]) {
					t.Errorf("after %s, %s gave %q", schema, c[0]+end, got)
				}
				expectNotices(t, db, start+c[2]+end)
				equal(t, one[int](t, db, start+c[2]+end) > 0, true)
			}
		}
	}
	expectNotices(t, db, "MATCH (n {on: $p}) RETURN n", "line 1, column 7: n.on holds date values, which cannot be compared with string values; write date($p)")
	expectNotices(t, db, "MATCH (n) WHERE n.mixed = 1 OR n.i = 'x' OR n.on = null RETURN count(*)")

	for _, given := range []any{time.Now(), "2024", time.Now(), 2024} {
		_, isTime := given.(time.Time)
		result, err := db.Exec(t.Context(), "MATCH ()-[r:PAID]->() WHERE r.at = $at RETURN r", cgdb.Params{"at": given})
		check(t, err)
		equal(t, len(result.Notices) == 0, isTime)
	}

	const cached = "MATCH (n:Day) WHERE n.text > '2024' RETURN count(*)"
	expectNotices(t, db, cached)
	run(t, db, "MATCH (n:Day) SET n.text = date(n.text)")
	equal(t, len(noticesOf(t, db, cached)), 1)
}
