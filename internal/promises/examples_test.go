package promises

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The release's examples and manual become a module of their own, as a user's program is, that uses today's cgdb.
func TestTheExamplesOfTheReleaseRun(t *testing.T) {
	dir := checkOut(t, "README.md", "docs", "examples", "example_test.go", "internal/apitest", "cmd/cgdb/docs_test.go")
	today, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	command := build(t, today)
	t.Setenv("PATH", filepath.Dir(command)+string(os.PathListSeparator)+os.Getenv("PATH"))
	run(t, dir, "go", "mod", "init", "released")
	run(t, dir, "go", "work", "init", ".", today)

	for _, script := range []string{"tour", "compare"} {
		if out := run(t, dir, command, "-f", "examples/"+script+".cgdb"); !strings.Contains(out, "modularity") {
			t.Errorf("%s.cgdb printed:\n%s", script, out)
		}
	}

	// The ids above the labels differ, as the changelog says, so this program's own test cannot judge it.
	out := run(t, dir, "go", "run", "./examples/graphrag")
	for _, batch := range []string{"wrote 7 of 7 summaries", "wrote 2 of 7 summaries", "wrote 1 of 8 summaries"} {
		if !strings.Contains(out, batch) {
			t.Errorf("graphrag did not print %q, but:\n%s", batch, out)
		}
	}

	// Two pages are left out. One quotes errors whose words have changed, and the other the scores of a random search.
	run(t, dir, "go", "test", "-run", "^(Example.*|TestDocumentation|TestGoSnippetsRun|TestManual)$",
		"-skip", "TestManual/(files|walkthroughs)", ".", "./examples/fraud", "./internal/apitest", "./cmd/cgdb")
}
