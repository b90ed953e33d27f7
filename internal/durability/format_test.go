package durability

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/cgdb/cgdb"
)

// The samples of format 1 were written by release 0.1.0, and must never be written again.
const (
	releasedSample = "testdata/format-1"
	releasedCrash  = "testdata/format-1-crashed"
	releasedBackup = "testdata/format-1.backup"
	formatSample   = "testdata/format-2"
)

var writeSample = flag.Bool("write-sample", false, "write "+formatSample+" anew; never do so once that format has been released")

// sampleStatements make two 4-cliques and a bridge, with every kind of value, index and clustering state.
var sampleStatements = []string{
	"CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE",
	"UNWIND range(0, 7) AS i CREATE (:Node {id: i, name: 'né' + toString(i)})",
	"MATCH (a:Node), (b:Node) WHERE a.id < b.id AND a.id / 4 = b.id / 4 CREATE (a)-[:EDGE {weight: 1.5}]->(b)",
	"CREATE INDEX FOR ()-[r:EDGE]-() ON (r.weight)",
	"CREATE CONSTRAINT FOR (n:Node) REQUIRE (n.name, n.id) IS UNIQUE",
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
	t.Run("format 2", func(t *testing.T) { useSample(t, copyOf(t, formatSample)) })
	t.Run("format 1", func(t *testing.T) { useSample(t, copyOf(t, releasedSample)) })
	t.Run("format 1 after a kill", func(t *testing.T) {
		// The sample is stored without the zeros that end its logs.
		dir := copyOf(t, releasedCrash)
		must(t, os.Truncate(filepath.Join(dir, "data-1/00001.mem"), 32<<20))
		must(t, os.Truncate(filepath.Join(dir, "data-1/000004.vlog"), 512<<20))
		useSample(t, dir)
	})
	t.Run("a backup of format 1", func(t *testing.T) {
		backup, err := os.ReadFile(releasedBackup)
		must(t, err)
		useSample(t, restored(t, backup))
	})
}

// restored returns a new database that is made from a backup.
func restored(t *testing.T, backup []byte) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "restored")
	must(t, cgdb.Restore(t.Context(), bytes.NewReader(backup), dir))
	return dir
}

func expectValue(t *testing.T, db *cgdb.DB, statement, want string) {
	t.Helper()
	var got any
	must(t, db.QueryRow(t.Context(), statement, nil).Scan(&got))
	if cgdb.Format(got) != want {
		t.Errorf("%s gave %s, want %s", statement, cgdb.Format(got), want)
	}
}

func useSample(t *testing.T, dir string) {
	must(t, os.WriteFile(filepath.Join(dir, "CGDB.lock"), nil, 0o600))
	before := fingerprint(t, dir)
	reader := open(t, dir, cgdb.ReadOnly())
	must(t, reader.Check(t.Context()))
	read := mustDigest(t, reader)
	must(t, reader.Close())
	if fingerprint(t, dir) != before {
		t.Error("a read-only open changed the files")
	}

	db := open(t, dir)
	must(t, db.Check(t.Context()))
	if mustDigest(t, db) != read {
		t.Error("a reader and a writer find different graphs")
	}
	expect := func(statement, want string) {
		t.Helper()
		expectValue(t, db, statement, want)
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
	must(t, db.Close())
	marker, err := os.ReadFile(filepath.Join(dir, "CGDB"))
	if !bytes.HasPrefix(marker, []byte("cgdb format 2\n")) {
		t.Errorf("after a write the marker is %q (error: %v)", marker, err)
	}
	must(t, open(t, dir).Check(t.Context()))
}
