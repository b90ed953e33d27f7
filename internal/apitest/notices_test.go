package apitest

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

const staleRing = "clustering 'ring' has 1 pending change; CALL recluster('ring') brings it up to date"

// openStale has a stale clustering of enough accounts for a scan to be split, and a street with a ring of its own.
func openStale(t testing.TB) *cgdb.DB {
	db := open(t)
	run(t, db, "UNWIND range(0, 9999) AS i CREATE (:Account {id: 2 * i})-[:PAID {ring: 1}]->(:Account {id: 2 * i + 1})")
	run(t, db, "CREATE (:Street {id: -1})")
	run(t, db, "CALL louvain.write('ring', {nodeLabels: 'Account', weight: null})")
	run(t, db, "MATCH (a:Account {id: 0}), (b:Account {id: 2}) CREATE (a)-[:PAID]->(b)")
	return db
}

func noticesOf(t *testing.T, db *cgdb.DB, statement string) []string {
	t.Helper()
	rows, err := db.Query(t.Context(), statement, cgdb.Params{"p": "ring", "other": "id"})
	check(t, err)
	for rows.Next() {
		_, err := rows.Values()
		check(t, err)
	}
	check(t, rows.Close())
	return rows.Result().Notices
}

func TestEveryReadOfAStaleLabelRaisesTheNotice(t *testing.T) {
	db := openStale(t)
	check(t, db.RegisterProcedure(cgdb.Procedure{
		Name: "inspect", Params: []cgdb.Param{{Name: "node"}}, Run: func(context.Context, *cgdb.Call) error { return nil },
	}))
	statements := []string{
		"MATCH (n:Account {id: 4}) CALL inspect(n) RETURN 1",
		"MATCH (n) RETURN n.ring", "MATCH (n) RETURN n[$p]", "MATCH (n) RETURN n['ri' + 'ng']",
		"MATCH (n) RETURN properties(n)", "MATCH (n) RETURN keys(n)", "MATCH (n) RETURN n {.*}", "MATCH (n) RETURN n {.ring}",
		"MATCH (n) RETURN n", "MATCH (n) RETURN collect(n)", "MATCH (n) RETURN {found: [n]} LIMIT 1",
		"MATCH p = (:Account {id: 4})-->() RETURN p", "MATCH ()-[r]->() RETURN startNode(r).ring",
		"MATCH (n) RETURN count(n.ring)", "MATCH (n) RETURN n.ring, count(*)", "MATCH (n) RETURN n.id ORDER BY n.ring LIMIT 1",
		"MATCH (a)-->(b) WHERE a.ring <> b.ring RETURN count(*)", "MATCH (n:Account) WHERE n.ring IS NULL RETURN count(*)",
		"MATCH (n {ring: 3}) RETURN count(*)", "MATCH (n {ring: 1000000}) RETURN count(*)",
		"MATCH (n) WHERE n.ring IN [1000000] RETURN count(*)", "MATCH (n) WHERE n.ring > 1000000 RETURN count(*)",
		"MATCH (n) WHERE n.ring >= 0 RETURN count(*)", "MATCH (n:Account {id: 4}) SET n.copy = n[$p]",
		"CALL community.quality($p)", "CALL community.list('ri' + 'ng')", "CALL community.compare('id', $p)",
		"CALL community.graph($p)", "CALL community.cut($p)", "CALL community.hierarchy($p)",
		"CALL labelPropagation.stats({seedProperty: $p, weight: null})",
	}
	for _, statement := range statements {
		if got := noticesOf(t, db, statement); !slices.Equal(got, []string{staleRing}) {
			t.Errorf("%s gave %q", statement, got)
		}
	}
	run(t, db, "CALL recluster('ring')")
	for _, statement := range statements {
		if got := noticesOf(t, db, statement); got != nil {
			t.Errorf("when up to date, %s gave %q", statement, got)
		}
	}
}

func TestWhatReadsNoStaleLabelRaisesNoNotice(t *testing.T) {
	db := openStale(t)
	for _, statement := range []string{
		"MATCH (n) RETURN n.id", "MATCH (n) RETURN n[$other]", "MATCH ()-[r]->() RETURN r.ring", "MATCH ()-[r]->() RETURN r",
		"UNWIND [{ring: 1}] AS row RETURN row.ring", "MATCH (s:Street) RETURN s, s.ring", "MATCH (s:Street {ring: 'Soho'}) RETURN s.id",
		"EXPLAIN MATCH (n) RETURN n.ring", "CALL community.quality('id', {weight: null})", "CALL clustering.list()",
		"CALL recluster('ring') YIELD mode MATCH (n) RETURN n.ring",
	} {
		if got := noticesOf(t, db, statement); got != nil {
			t.Errorf("%s gave %q", statement, got)
		}
	}
}

func TestANodeThatHasLeftStillShowsAStaleLabel(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:Account {id: 1}), (:Account {id: 2})")
	run(t, db, "CALL louvain.write('ring', {nodeLabels: 'Account'})")
	run(t, db, "MATCH (n {id: 1}) REMOVE n:Account SET n:Closed")
	equal(t, noticesOf(t, db, "MATCH (n:Closed) RETURN n.ring"), []string{staleRing})
}

func TestExportsAndPicturesTellOfStaleLabels(t *testing.T) {
	db := openStale(t)
	tells := func() (told []bool) {
		for _, o := range []cgdb.ExportOptions{{}, {By: "ring", Community: "5"}, {By: "ring", Communities: true}, {By: "id", Communities: true}} {
			o.Format, o.Stdout = "graphml", io.Discard
			summary, err := db.Export(t.Context(), "-", o)
			check(t, err)
			told = append(told, slices.Contains(summary.Notes, staleRing))
		}
		for _, by := range [][]string{nil, {"ring"}, {"id"}} {
			summary, err := db.Draw(t.Context(), "-", cgdb.DrawOptions{By: by, Kind: "sizes", Format: "svg", Stdout: io.Discard})
			check(t, err)
			told = append(told, slices.Contains(summary.Notes, staleRing))
		}
		return told
	}
	equal(t, tells(), []bool{true, true, true, false, true, true, false})
	run(t, db, "CALL recluster('ring')")
	equal(t, tells(), make([]bool, 7))
}

const (
	pay          = "MATCH (a:Account {id: 0}), (b:Account {id: 2}) CREATE (a)-[:PAID]->(b)"
	changedRing  = "clustering 'ring' has pending changes from this transaction; CALL recluster('ring') brings it up to date"
	changedLive  = "clustering 'ring' has pending changes from this transaction; the commit, or CALL recluster('ring') before it, brings it up to date"
	manyAccounts = "UNWIND range(1, 6000) AS i CREATE (:Account)"
)

// inRolledBack runs statements in one transaction, and returns the notices of the last.
func inRolledBack(t *testing.T, db *cgdb.DB, statements ...string) (notices []string) {
	t.Helper()
	tx, err := db.Begin(t.Context())
	check(t, err)
	defer tx.Rollback()
	for _, statement := range statements {
		rows, err := tx.Query(t.Context(), statement, nil)
		if err != nil && statement == failingStatement {
			continue
		}
		check(t, err)
		for rows.Next() {
		}
		check(t, rows.Close())
		notices = rows.Result().Notices
	}
	return notices
}

const failingStatement = "MATCH (a:Account) WHERE a.id < 20 CREATE (a)-[:KNOWS]->(a) SET a.x = a.ring / (18 - a.id)"

func TestReadingAClusteringThatTheTransactionChangedRaisesTheNotice(t *testing.T) {
	const read = "MATCH (n:Account {id: 4}) RETURN n.ring"
	for live, want := range map[string]string{"false": changedRing, "true": changedLive} {
		db := openStale(t)
		run(t, db, "CALL louvain.write('ring', {nodeLabels: 'Account', relationshipTypes: 'PAID', weight: null, overwrite: true, live: "+live+"})")
		for _, statements := range [][]string{
			{pay, read}, {pay, "MATCH (n) RETURN n"}, {pay, "MATCH (n {ring: 3}) RETURN count(*)"},
			{pay, "MATCH (n:Account) SET n.copy = n.ring"}, {pay, "CALL community.list('ring')"}, {pay, "CALL community.events('ring')"},
			{pay + " RETURN a.ring"}, {pay + " SET b.copy = a.ring"}, {"MATCH (n:Account {id: 4}) SET n.ring = 1", read},
			{"MATCH (n:Account {id: 6}) DETACH DELETE n", read}, {manyAccounts, read}, {"MATCH (n:Account) SET n.x = 1", manyAccounts, read},
			{"MATCH (a:Account {id: 0}) CREATE (a)-[:KNOWS]->(a)", read, pay, read}, {failingStatement, pay, read},
		} {
			if got := inRolledBack(t, db, statements...); !slices.Equal(got, []string{want}) {
				t.Errorf("%q gave %q", statements, got)
			}
		}
		seeded := inRolledBack(t, db, pay, "CALL leiden.write('other', {seedProperty: 'ring', weight: null})")
		if len(seeded) != 1 || !strings.HasPrefix(seeded[0], "clustering 'ring' has 1 pending change;") {
			t.Errorf("a write that starts from the labels gave %q", seeded)
		}
		for _, statements := range [][]string{
			{pay}, {pay, pay}, {pay + " RETURN a"}, {"CREATE (n:Account) RETURN n"}, {pay, "MATCH (n) RETURN n.id"},
			{"MATCH (n {ring: 3}) DETACH DELETE n"}, {"MATCH (n:Account {id: 4}) SET n.ring = n.ring + 1"},
			{"MATCH (n:Account) SET n.copy = n.ring"}, {"MATCH (n:Account) SET n.copy = n.ring", read},
			{"MATCH (a:Account) CREATE (a)-[:KNOWS]->(:Street)", read}, {pay, "CALL recluster('ring')", read},
			{pay, "MATCH (s:Street) RETURN s.ring"},
		} {
			if got := inRolledBack(t, db, statements...); got != nil {
				t.Errorf("%q gave %q", statements, got)
			}
		}
		equal(t, noticesOf(t, db, pay+" RETURN a.ring"), []string{want})
	}
}

func TestAWriteThatReadsStaleLabelsRaisesTheNotice(t *testing.T) {
	db := openStale(t)
	equal(t, noticesOf(t, db, "CALL leiden.write('other', {seedProperty: 'ring', weight: null})"), []string{staleRing})
	equal(t, inRolledBack(t, db, pay, "MATCH (n) RETURN n.ring"),
		[]string{"clustering 'ring' has 1 pending change, and more from this transaction; CALL recluster('ring') brings it up to date"})
}
