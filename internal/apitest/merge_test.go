package apitest

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func importText(t *testing.T, db *cgdb.DB, o cgdb.ImportOptions, text string) (*cgdb.ImportSummary, error) {
	t.Helper()
	o.Stdin = strings.NewReader(text)
	return db.Import(t.Context(), []string{"-"}, o)
}

func mergeText(t *testing.T, db *cgdb.DB, text string, on ...string) *cgdb.ImportSummary {
	t.Helper()
	summary, err := importText(t, db, cgdb.ImportOptions{Merge: true, MergeOn: on}, text)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func hashFiles(t *testing.T, dir string) map[string][sha256.Size]byte {
	t.Helper()
	hashes := map[string][sha256.Size]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := os.ReadFile(path)
		hashes[path] = sha256.Sum256(contents)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return hashes
}

func withDatabase(t *testing.T, dir string, use func(*cgdb.DB)) {
	t.Helper()
	db, err := cgdb.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	use(db)
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestASecondMergeWritesNothing(t *testing.T) {
	const edges = `source,target,weight,score,tags,at
a,b,1,NaN,"[1, 2]",2024-03-01T10:00:00Z
a,b,2,0.5,[3],2024-03-01T10:00:00Z
b,c,2.5,NaN,,2024-03-02T10:00:00+02:00
c,c,1,,[],
`
	const nodes = "id,score,born\na,1.5,1990-01-01\na,NaN,\nd,2,2001-02-03\n"
	for _, on := range [][]string{nil, {"at"}, {"score", "tags"}} {
		dir := filepath.Join(t.TempDir(), "db")
		feed := func(db *cgdb.DB) {
			mergeText(t, db, edges, on...)
			mergeText(t, db, nodes)
		}
		withDatabase(t, dir, func(db *cgdb.DB) {
			mergeText(t, db, "source,target\na,c\n")
			run(t, db, "CALL louvain.write('stored')")
			run(t, db, "CALL leiden.write('live', {live: true})")
			feed(db)
		})
		before := hashFiles(t, dir)
		withDatabase(t, dir, feed)
		if !maps.Equal(before, hashFiles(t, dir)) {
			t.Errorf("a second merge on %v changed the files", on)
		}
	}
}

func TestOnlyAMergedWeightIsAPendingChange(t *testing.T) {
	withDatabase(t, filepath.Join(t.TempDir(), "db"), func(db *cgdb.DB) {
		addBridge(t, db, "Node")
		run(t, db, "CALL louvain.write('stored')")
		run(t, db, "CALL louvain.write('live', {live: true})")
		expect := func(pending, version int) {
			t.Helper()
			const list = "CALL clustering.list() YIELD property, pendingChanges, version WHERE property = "
			gotPending, gotVersion := one[int](t, db, list+"'stored' RETURN pendingChanges"), one[int](t, db, list+"'live' RETURN version")
			if gotPending != pending || gotVersion != version {
				t.Errorf("got %d pending changes and version %d, want %d and %d", gotPending, gotVersion, pending, version)
			}
		}
		summary := mergeText(t, db, "source,target,note\n2,3,bridge\n0,1,\n0,2,\n").String()
		if !strings.HasSuffix(summary, "merged 4 nodes: 0 created, 0 updated, 4 unchanged\nmerged 3 relationships: 0 created, 1 updated, 2 unchanged") {
			t.Errorf("got the summary %q", summary)
		}
		expect(0, 1)
		for range 2 {
			mergeText(t, db, "source,target,weight\n2,3,10\n0,1,\n")
			expect(1, 2)
		}
		if !one[bool](t, db, "MATCH (a {id: 2}), (b {id: 3}) RETURN a.live = b.live") {
			t.Error("the live clustering has not followed the weight")
		}
	})
}
