package apitest

import (
	"context"
	"io"
	"slices"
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
