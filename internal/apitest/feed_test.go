package apitest

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// imported imports a file of some text, and returns the error as a user reads it, or "".
func (f folderDB) imported(text string, o cgdb.ImportOptions) string {
	f.write("day.csv", text)
	_, err := f.Import(f.T.Context(), []string{filepath.Join(f.dir, "day.csv")}, o)
	if err == nil {
		return ""
	}
	if !errors.Is(err, cgdb.ErrInput) {
		f.Error(err)
	}
	return err.Error()
}

func expectParts(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("%q lacks %q", message, part)
		}
	}
}

func TestOneBadCellCannotRetypeWhatAClusteringReads(t *testing.T) {
	const bad = "source,target,rating\nb,c,7\nc,d,?\n"
	f := newFolderDB(t, nil)
	equal(t, f.imported("source,target,rating\na,b,9\n", cgdb.ImportOptions{}), "")
	run(t, f.DB, "CALL components.write('ring', {live: true, relationshipFilter: 'r.rating >= 5'})")
	expectParts(t, f.imported(bad, cgdb.ImportOptions{}), "day.csv:3", "hint: correct or empty cells such as '?'")
	expectParts(t, f.imported(bad, cgdb.ImportOptions{Text: []string{"rating"}}), "the clustering ring reads it")
	f.expect("MATCH (n) RETURN count(*), count(DISTINCT n.ring)", "[2 1]")
}

func TestAForgottenIDPropertyStoresNoNodeTwice(t *testing.T) {
	f := newFolderDB(t, nil)
	equal(t, f.imported("title,kind\nann,person\nbob,person\n", cgdb.ImportOptions{ID: "title", IDProperty: "title"}), "")
	expectParts(t, f.imported("title,kind\nann,robot\n", cgdb.ImportOptions{ID: "title", Merge: true}), "--id-property title")
	expectParts(t, f.imported("source,target\nzed,bob\n", cgdb.ImportOptions{}), "such as 'bob' in title")
	equal(t, f.imported("source,target\nzed,bob\n", cgdb.ImportOptions{IDProperty: "title"}), "")
	f.expect("MATCH (n) RETURN count(*)", "[3]")
}

func TestAnIndexOnAWindowsPropertyOutlastsTheClustering(t *testing.T) {
	f := openLogins(t)
	run(t, f.DB, "CALL components.write('ring', {live: true, window: {property: 'day', from: 1, to: 5}})")
	run(t, f.DB, "CREATE INDEX expiry IF NOT EXISTS FOR ()-[r:USED]-() ON (r.day)")
	run(t, f.DB, "CALL clustering.window('ring', 1, 6)")
	f.expect("MATCH (n) RETURN count(DISTINCT n.ring)", "[1]")
	run(t, f.DB, "CALL clustering.drop('ring')")
	f.expect("SHOW INDEXES YIELD name RETURN name", `["expiry"]`)
}
