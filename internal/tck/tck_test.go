package tck

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

func TestTCK(t *testing.T) {
	dir := os.Getenv("CGDB_TCK")
	if dir == "" {
		t.Skip("CGDB_TCK does not name the directory of the openCypher scenarios")
	}
	passed, failed := runKit(t, dir)
	fmt.Printf("tck: %d passed, %d failed\n", passed, failed)
}

func TestOwnScenarios(t *testing.T) { runKit(t, "testdata") }

// runKit runs each feature as a subtest. It skips nothing: a scenario with a step that it does not know fails.
func runKit(t *testing.T, dir string) (passed, failed int) {
	t.Helper()
	err := filepath.WalkDir(filepath.Join(dir, "features"), func(path string, _ fs.DirEntry, err error) error {
		name, isFeature := strings.CutSuffix(filepath.Base(path), ".feature")
		if err != nil || !isFeature {
			return err
		}
		t.Run(name, func(t *testing.T) {
			for _, pickle := range readFeature(t, path) {
				if err := runScenario(t.Context(), dir, pickle.Steps); err != nil {
					failed++
					t.Errorf("%s\n%v", pickle.Name, err)
				} else {
					passed++
				}
			}
		})
		return nil
	})
	if err != nil || passed+failed == 0 {
		t.Fatalf("no scenarios were run from %s: %v", dir, err)
	}
	return passed, failed
}

// readFeature returns a file's scenarios, one for each example of an outline.
func readFeature(t *testing.T, path string) []*messages.Pickle {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(string(text)), newID)
	if err != nil {
		t.Fatal(err)
	}
	return gherkin.Pickles(*document, path, newID)
}

func docString(step *messages.PickleStep) string {
	if step.Argument == nil || step.Argument.DocString == nil {
		return ""
	}
	return step.Argument.DocString.Content
}

func table(step *messages.PickleStep) (rows [][]string) {
	if step.Argument == nil || step.Argument.DataTable == nil {
		return nil
	}
	for _, row := range step.Argument.DataTable.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Value)
		}
		rows = append(rows, cells)
	}
	return rows
}

// TestRunnerIsStrict gives the runner scenarios that are each wrong in one way.
func TestRunnerIsStrict(t *testing.T) {
	for _, pickle := range readFeature(t, "testdata/wrong.feature") {
		if runScenario(t.Context(), "testdata", pickle.Steps) == nil {
			t.Errorf("passed in spite of %s", pickle.Name)
		}
	}
}
