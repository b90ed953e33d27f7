package apitest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

var goBlock = regexp.MustCompile("(?ms)^```go\r?\n(.*?)^```")

// TestGoSnippetsAreRealCode looks for each go block of the manual, spacing aside, in the code that is compiled.
func TestGoSnippetsAreRealCode(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var code strings.Builder
	check(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" {
			code.WriteString(words(readPage(t, path)))
		}
		return err
	}))
	for _, page := range pages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			if !strings.Contains(code.String(), words(block[1])) {
				t.Errorf("%s has a snippet that is in no Go file:\n%s", page, block[1])
			}
		}
	}
}

func TestTheGuidesProgramRuns(t *testing.T) {
	_, friends, _ := strings.Cut(readPage(t, root+"/docs/guide.md"), "$ cat friends.csv")
	friends, _, _ = strings.Cut(friends, "$")
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("friends.csv", []byte(friends), 0o600))
	check(t, liveLabels(t.Context()))

	db, err := cgdb.Open("friends.db")
	check(t, err)
	defer db.Close()
	equal(t, one[int](t, db, "MATCH (eve:Node {id: 'eve'}), (n) WHERE n.community = eve.community RETURN count(n)"), 4)
	_, err = os.Stat("communities.html")
	check(t, err)
}

func TestTheGoPagesSnippetsRun(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE")
	run(t, db, "CREATE (:Node {id: 7})-[:EDGE]->(:Node {id: 8})-[:EDGE]->(:Node {id: 'ann'})")
	run(t, db, "CALL louvain.write('community')")
	check(t, rowsSnippet(t.Context(), db))
	check(t, updateSnippet(t.Context(), db))
	equal(t, one[int](t, db, "MATCH (n) RETURN count(n.community)"), 2)
	_, err := db.Exec(t.Context(), "CREATE (:Node {id: 8})", nil)
	wantError(t, err, cgdb.ErrUnique)
	errorSnippet(err)
}

func liveLabels(ctx context.Context) error {
	db, err := cgdb.Open("friends.db")
	if err != nil {
		return err
	}
	defer db.Close()

	if _, err := db.Import(ctx, []string{"friends.csv"}, cgdb.ImportOptions{}); err != nil {
		return err
	}
	if _, err := db.Exec(ctx, "CALL louvain.write('community', {live: true})", nil); err != nil {
		return err
	}

	// The commit of this statement also updates the labels.
	const befriend = "MATCH (n:Node) WHERE n.id IN $friends MERGE (new:Node {id: $id}) CREATE (new)-[:EDGE]->(n)"
	if _, err := db.Exec(ctx, befriend, cgdb.Params{"id": "eve", "friends": []string{"raj", "sam"}}); err != nil {
		return err
	}

	var community int64
	row := db.QueryRow(ctx, "MATCH (n:Node {id: $id}) RETURN n.community", cgdb.Params{"id": "eve"})
	if err := row.Scan(&community); err != nil {
		return err
	}
	fmt.Println("eve is in community", community)

	_, err = db.Draw(ctx, "communities.html", cgdb.DrawOptions{})
	return err
}

func rowsSnippet(ctx context.Context, db *cgdb.DB) error {
	rows, err := db.Query(ctx, "MATCH (:Node {id: $id})--(n) RETURN n.id, n.community", cgdb.Params{"id": 7})
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id, community int64
		if err := rows.Scan(&id, &community); err != nil {
			return err
		}
		fmt.Println(id, community)
	}
	return rows.Err()
}

func updateSnippet(ctx context.Context, db *cgdb.DB) error {
	err := db.Update(ctx, func(tx *cgdb.Tx) error {
		if _, err := tx.Exec(ctx, "MATCH (n:Node {id: $id}) DETACH DELETE n", cgdb.Params{"id": 7}); err != nil {
			return err // rolls back, as a panic does
		}
		_, err := tx.Exec(ctx, "CALL recluster('community')", nil)
		return err
	})
	return err
}

func errorSnippet(err error) {
	if errors.Is(err, cgdb.ErrUnique) {
		fmt.Println("two nodes would have had one key")
	}
	if failure, ok := errors.AsType[*cgdb.Error](err); ok {
		fmt.Println(failure.Class, failure.Detail, failure.Position.Line, failure.Hint)
	}
}
