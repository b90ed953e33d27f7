package graphio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/load"
)

func TestLoadWorkbook(t *testing.T) {
	dir := t.TempDir()
	book := workbookOf(t, "People", "name|age|zip;Ann\nLee|#34|007;Bo|#2.5|12", "Notes", "text;hello")
	if err := os.WriteFile(filepath.Join(dir, "book.xlsx"), []byte(book), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"book.xlsx#people": `[2 3] [{age: 34.0, name: 'Ann\nLee', zip: '007'} {age: 2.5, name: 'Bo', zip: '12'}]`,
		"book.xlsx#2":      `[2] [{text: 'hello'}]`,
		"book.xlsx":        "name one, as in 'book.xlsx#People'",
		"book.xlsx#Absent": `the sheets are "People", "Notes"`,
	} {
		var got string
		files, failure := filesystem.Within(dir)
		if failure != nil {
			t.Fatal(failure)
		}
		err := Loader(files)(t.Context(), load.Request{Path: path}, func(batch load.Batch) error {
			if len(batch.Rows) > 0 {
				got += fmt.Sprint(batch.Lines, batch.Rows)
			}
			return nil
		})
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%s gave %s, want %s", path, got, want)
		}
	}
}
