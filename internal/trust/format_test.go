package trust

import (
	"flag"
	"os"
	"testing"

	"github.com/cgdb/cgdb"
)

const formatSample = "testdata/format-1"

var writeSample = flag.Bool("write-sample", false, "write "+formatSample+" anew; never do so for a format that has been released")

// sampleStatements make two 4-cliques and a bridge, with every kind of value, index and clustering state.
var sampleStatements = []string{
	"CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE",
	"UNWIND range(0, 7) AS i CREATE (:Node {id: i, name: 'né' + toString(i)})",
	"MATCH (a:Node), (b:Node) WHERE a.id < b.id AND a.id / 4 = b.id / 4 CREATE (a)-[:EDGE {weight: 1.5}]->(b)",
	"CALL louvain.write('live', {live: true})",
	"CALL kclique.write('cliques', {k: 4})",
	"CALL bigclam.write('circles', {communities: 2})",
	"CALL infomap.write('flow')",
	"CALL walktrap.write('tree')",
	"MATCH (a:Node {id: 3}), (b:Node {id: 4}) CREATE (a)-[:BRIDGE]->(b) SET a:End, a.mixed = [true, -1, 0.25, 'x', [null]]",
}

// A database written in an earlier release must open whole and go on working. If this fails, write a migration.
func TestStoredFormat(t *testing.T) {
	if *writeSample {
		must(t, os.RemoveAll(formatSample))
		db := open(t, formatSample)
		for _, statement := range sampleStatements {
			_, err := db.Exec(t.Context(), statement, nil)
			must(t, err)
		}
		must(t, db.Close())
	}
	db := open(t, copyOf(t, formatSample))
	must(t, db.Check(t.Context()))
	expect := func(statement, want string) {
		t.Helper()
		var got any
		must(t, db.QueryRow(t.Context(), statement, nil).Scan(&got))
		if cgdb.Format(got) != want {
			t.Errorf("%s gave %s, want %s", statement, cgdb.Format(got), want)
		}
	}
	expect("MATCH (a:End {id: 3})-[:BRIDGE]->(b) RETURN [a.mixed, b.name]", "[[true, -1, 0.25, 'x', [null]], 'né4']")
	expect("MATCH ()-[r:EDGE]->() RETURN sum(r.weight)", "18.0")
	expect("CALL community.cut('tree', {communities: 2}) YIELD node, community WITH community, count(*) AS size RETURN collect(size)", "[4, 4]")
	expect("MATCH (a:Node) WHERE a.id < 4 WITH collect(a) AS clique CREATE (n:Node {id: 8}) FOREACH (a IN clique | CREATE (n)-[:EDGE]->(a)) RETURN n.id", "8")
	for _, property := range []string{"live", "cliques", "circles", "flow", "tree"} {
		expect("CALL recluster('"+property+"') YIELD communityCount RETURN communityCount", "2")
		expect("MATCH (a:Node {id: 0}), (b:Node) WHERE a."+property+" = b."+property+" WITH b ORDER BY b.id RETURN collect(b.id)", "[0, 1, 2, 3, 8]")
	}
	must(t, db.Check(t.Context()))
}
