package cgdb

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cgdb/cgdb/exec/community/reference"
)

var rewriteReference = flag.Bool("reference", false, "rewrite docs/procedures.md")

func TestReference(t *testing.T) {
	const page = "docs/procedures.md"
	db, err := OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	want := reference.Page(db.procedures.All())
	if *rewriteReference {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(string(got), want); difference != "" {
		t.Errorf("%s is out of date; run go test . -run TestReference -reference\n%s", page, difference)
	}
}
