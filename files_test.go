package cgdb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func ExampleDB_Import() {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	ctx, file := context.Background(), strings.NewReader("From;To;Weight\nann;raj;1,5\nraj;li;2\n")
	summary, err := db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Stdin: file})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(summary)
	if _, err := db.Export(ctx, "-", cgdb.ExportOptions{Format: "csv", Stdout: os.Stdout}); err != nil {
		log.Panic(err)
	}
	// Output:
	// standard input (edges)
	//   separated by semicolons, with a header
	//   source: column 1 "From", target: column 2 "To"
	//   the column "Weight" has decimal commas
	//   relationship properties: weight (float)
	// imported 3 nodes and 2 relationships (0 loops, 0 repeats)
	// Source,Target,Type,Weight
	// ann,raj,Directed,1.5
	// raj,li,Directed,2.0
}

func TestImportIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	db, err := cgdb.Open(filepath.Join(dir, "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	good := filepath.Join(dir, "good.txt")
	if err := os.WriteFile(good, []byte("1 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := db.Exec(t.Context(), "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.mail IS UNIQUE", nil); err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	for _, c := range []struct {
		ctx      context.Context
		text     string
		progress func(done, total int64)
		want     error
	}{
		{t.Context(), "3 4\n5\n", nil, cgdb.ErrInput},
		{t.Context(), "id,mail\n1,a\n2,a\n", nil, cgdb.ErrUnique}, // fails after the nodes are made
		{cancelled, "3 4\n", func(int64, int64) { cancel() }, context.Canceled},
	} {
		_, err := db.Import(c.ctx, []string{good, "-"}, cgdb.ImportOptions{Stdin: strings.NewReader(c.text), Progress: c.progress})
		if schema, _ := db.Schema(t.Context()); !errors.Is(err, c.want) || schema.Nodes != 0 {
			t.Errorf("%q: got %v and %d nodes", c.text, err, schema.Nodes)
		}
	}
}

func TestImportSummaryListsBadRowsSafely(t *testing.T) {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	file := strings.NewReader("source,target,\x1b[2Jnote\na,a,x\nb\na,a,y\n")
	summary, err := db.Import(t.Context(), []string{"-"}, cgdb.ImportOptions{Stdin: file, SkipBadRows: true})
	if err != nil {
		t.Fatal(err)
	}
	text := summary.String()
	if strings.Contains(text, "\x1b") || !strings.Contains(text, "standard input:3:") || !strings.Contains(text, "(2 loops, 1 repeat)") {
		t.Errorf("got %q", text)
	}
}
