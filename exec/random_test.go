package exec

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

var graphs = flag.Int("graphs", 4, "how many random graphs to test on")

var plain = plan.Settings{NoIndexes: true, NoRewrites: true, NoParallel: true}

func randomDB(t *testing.T, g *generator, store *storage.Store) *testDB {
	t.Helper()
	db := newTestDB(t)
	db.store = store
	for _, text := range append(g.graph(), "CREATE CONSTRAINT FOR (n:A) REQUIRE n.id IS UNIQUE", "CREATE INDEX FOR (n) ON (n.x)", "CREATE INDEX FOR (n:B) ON (n.s)",
		"CREATE INDEX FOR (n:A) ON (n.x, n.s)", "CREATE INDEX FOR ()-[r:T]-() ON (r.w)") {
		db.rows(text)
	}
	db.indexMemberships("groups")
	return db
}

func (db *testDB) answer(text string, ordered bool) []string {
	db.Helper()
	rows := db.rows(text)
	if !ordered {
		slices.Sort(rows)
	}
	return rows
}

func TestRandomQueriesAgreeUnderEverySetting(t *testing.T) {
	const queries = 250
	withRows := 0
	for seed := range *graphs {
		g, dir := newGenerator(seed), t.TempDir()
		store, err := storage.Open(dir, storage.Options{})
		if err != nil {
			t.Fatal(err)
		}
		db := randomDB(t, g, store)
		var afterReopening []func()
		for range queries {
			text, ordered := g.query()
			want := db.with(plain).answer(text, ordered)
			withRows += min(len(want), 1)
			compare := func(db *testDB) {
				if got := db.answer(text, ordered); !slices.Equal(got, want) {
					t.Fatalf("seed %d, %+v: %s\n%s\n got %d rows: %.600v\nwant %d rows: %.600v", seed, db.settings, text, db.plan(text), len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
				}
			}
			for _, settings := range []plan.Settings{{NoIndexes: true, AlwaysHash: true}, {NoRewrites: true}, {AlwaysParallel: true}, {AlwaysParallel: true, AlwaysWide: true}} {
				compare(db.with(settings))
			}
			afterReopening = append(afterReopening, func() { compare(db) })
		}
		db.check(db.store.Close())
		db.store, err = storage.Open(dir, storage.Options{})
		db.check(err)
		for _, check := range afterReopening {
			check()
		}
		db.check(db.store.Close())
	}
	if withRows < *graphs*queries/3 {
		t.Errorf("only %d queries gave rows", withRows)
	}
}

func TestThreadsKeepTheOrderOfRows(t *testing.T) {
	for seed := range *graphs {
		g := newGenerator(-seed - 1)
		db := randomDB(t, g, storage.OpenMemory())
		for range 100 {
			text, _ := g.query()
			one, many := db.with(plan.Settings{NoParallel: true}).rows(text), db.with(plan.Settings{AlwaysParallel: true}).rows(text)
			if !slices.Equal(one, many) {
				t.Fatalf("seed %d: %s\none thread: %v\nseveral: %v", seed, text, one, many)
			}
		}
	}
}

func TestRandomMergesAgreeWithPlainScans(t *testing.T) {
	for seed := range *graphs * 10 {
		var results [2][]string
		for i, settings := range []plan.Settings{plain, {AlwaysHash: seed%2 == 0}} {
			g := newGenerator(seed)
			db := randomDB(t, g, storage.OpenMemory()).with(settings)
			merge := fmt.Sprintf("MERGE (a%s {%s}) %s", g.pick("", ":B", ":New"), g.pick("k: i % 3", "x: i % 4", "k: i % 2, j: i % 3", "s: 'a'"),
				g.pick("", "ON MATCH SET a.k = i % 5", "ON CREATE SET a.k = 1, a:New", "ON MATCH SET a.x = i % 3, a:B", "ON MATCH SET a = {}"))
			db.rows(fmt.Sprintf(g.pick("UNWIND range(1, 20) AS i %s", "UNWIND range(1, 9) AS i %s MERGE (b:New {k: i %% 2}) MERGE (a)-[:T]-(b)",
				"FOREACH (i IN range(1, 20) | %s FOREACH (j IN range(6, i %% 7) | DETACH DELETE a))"), merge))
			results[i] = db.rows("MATCH (n) RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY id(n)")
		}
		if !slices.Equal(results[0], results[1]) {
			t.Fatalf("seed %d:\n%v\n%v", seed, results[0], results[1])
		}
	}
}
