package apitest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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

// TestGoSnippetsRun runs those of the README and the page on the Go API.
func TestGoSnippetsRun(t *testing.T) {
	t.Chdir(t.TempDir())
	inSocial := func(do func(*cgdb.DB)) {
		db, err := cgdb.Open("social.db")
		check(t, err)
		defer db.Close()
		do(db)
	}
	inSocial(func(db *cgdb.DB) {
		run(t, db, "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE")
		run(t, db, "CREATE (:Node {id: 7})-[:EDGE]->(:Node {id: 8})-[:EDGE]->(:Node {id: 'ann'})")
	})
	check(t, lookUpSnippet(t.Context()))
	check(t, rowsSnippet(t.Context()))
	inSocial(func(db *cgdb.DB) {
		check(t, updateSnippet(t.Context(), db))
		equal(t, one[int](t, db, "MATCH (n) RETURN count(n.community)"), 2)
		_, err := db.Exec(t.Context(), "CREATE (:Node {id: 8})", nil)
		wantError(t, err, cgdb.ErrUnique)
		errorSnippet(err)
	})
}

func lookUpSnippet(ctx context.Context) error {
	db, err := cgdb.Open("social.db")
	if err != nil {
		return err
	}
	defer db.Close()

	// From now on, every commit updates the labels.
	if _, err := db.Exec(ctx, "CALL louvain.write('community', {live: true})", nil); err != nil {
		return err
	}
	var community int64
	err = db.QueryRow(ctx, "MATCH (n:Node {id: $id}) RETURN n.community", cgdb.Params{"id": "ann"}).Scan(&community)
	return err
}

func rowsSnippet(ctx context.Context) error {
	db, err := cgdb.Open("social.db")
	if err != nil {
		return err
	}
	defer db.Close()

	if _, err := db.Exec(ctx, "CALL louvain.write('community', {live: true})", nil); err != nil {
		return err
	}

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
