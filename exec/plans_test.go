package exec

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rewritePlans = flag.Bool("plans", false, "rewrite testdata/plans.txt")

// TestPlans checks testdata/plans.txt, in which each paragraph is a comment, a statement and its plan.
func TestPlans(t *testing.T) {
	db := newTestDB(t, "CREATE CONSTRAINT ids FOR (n:Node) REQUIRE n.id IS UNIQUE", "CREATE INDEX labels FOR (n) ON (n.community)",
		"UNWIND range(0, 19999) AS i CREATE (:Node {id: i, community: i % 100})", "MATCH (n) WHERE n.id < 50 SET n:Rare",
		"MATCH (a:Node) UNWIND [1, 7, 31] AS step MATCH (b:Node {id: a.id + step}) CREATE (a)-[:EDGE]->(b)",
		"CREATE INDEX times FOR ()-[r:EDGE]-() ON (r.at)", "CREATE CONSTRAINT payments FOR ()-[r:EDGE]-() REQUIRE r.tx IS UNIQUE",
		"CREATE CONSTRAINT names FOR (n:Node) REQUIRE (n.first, n.last) IS UNIQUE")
	db.indexMemberships("groups")
	const path = "testdata/plans.txt"
	want, err := os.ReadFile(path)
	db.check(err)
	got := strings.Join(collect(strings.Split(string(want), "\n\n"), func(paragraph string) string {
		lines := strings.Split(paragraph, "\n")
		return lines[0] + "\n" + lines[1] + "\n    " + strings.ReplaceAll(db.plan(lines[1]), "\n", "\n    ") + "\n"
	}), "\n")
	if *rewritePlans {
		db.check(os.WriteFile(path, []byte(got), 0o600))
	} else if difference := cmp.Diff(string(want), got); difference != "" {
		t.Errorf("plans differ (-want +got); if the new ones are better, run with -plans:\n%s", difference)
	}
}

func TestAProgramPlansAgainWhenItsAssumptionsFail(t *testing.T) {
	db := newTestDB(t, "CREATE (:A {id: 1}), (:A {id: 2})")
	db.settings.AlwaysParallel = true
	texts := []string{"MATCH (n {id: 1}) RETURN count(*)", "MATCH (n:A) RETURN count(*)", "MATCH (n:A) WITH n.id AS id, count(*) AS k RETURN max(k)"}
	programs := collect(texts, func(text string) *Program {
		program, err := db.compile(text)
		db.check(err)
		return program
	})
	for _, step := range [][2]string{
		{"CREATE CONSTRAINT ids FOR (n:A) REQUIRE n.id IS UNIQUE", "1 2 1"},
		{"CREATE (:B {id: 1})", "2 2 1"},
		{"CREATE (:A), (:A)", "2 4 2"},
		{"MATCH (n:B) DELETE n", "1 4 2"},
		{"DROP CONSTRAINT ids", "1 4 2"},
	} {
		db.rows(step[0])
		got := collect(programs, func(program *Program) string {
			rows, err := db.run(t.Context(), program)
			db.check(err)
			return rows[0]
		})
		if strings.Join(got, " ") != step[1] {
			t.Errorf("after %s: got %v, want %s", step[0], got, step[1])
		}
	}
}

func TestExplainAndProfile(t *testing.T) {
	db := newTestDB(t, "UNWIND range(1, 40) AS i CREATE ({i: i})")
	db.expect("EXPLAIN MATCH (n) WHERE n.i > $least DELETE n", "'Scan', '(n)', 40; 'Filter', 'n.i > $least', 20; 'Barrier', '', 20; 'Delete', 'n', 20")
	db.settings.AlwaysParallel = true
	rows := db.rows("PROFILE MATCH (n) WHERE n.i > 37 RETURN count(*) AS k")
	const want = "'Parallel', '', 20, 3; '  Scan', '(n)', 40, 40; '  Filter', 'n.i > 37', 20, 3; 'Group', 'count(*) AS k', 1, 1; 'Time'"
	if got := strings.Join(rows, "; "); !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}
