package apitest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/query"
)

const root = "../.."

var exampleBlock = regexp.MustCompile("(?ms)^```cypher( fails)?\r?\n(.*?)^```")

// TestDocumentation runs the cypher blocks of each page in order, on a database of the page's own. That starts empty,
// or with the bundled example if the page holds <!-- example graph -->. A block marked "cypher fails" must fail.
func TestDocumentation(t *testing.T) {
	ran := 0
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) { ran += runPage(t, readPage(t, page)) })
	}
	if ran == 0 {
		t.Error("found no examples")
	}
}

func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(root + "/docs/*.md")
	check(t, err)
	internals, err := filepath.Glob(root + "/docs/internals/*.md")
	check(t, err)
	return slices.Concat(paths, internals, []string{root + "/README.md"})
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func runPage(t *testing.T, text string) (ran int) {
	t.Helper()
	db := open(t)
	if strings.Contains(text, "<!-- example graph -->") {
		_, err := db.Import(t.Context(), []string{root + "/examples/lesmis.csv"}, cgdb.ImportOptions{})
		check(t, err)
	}
	session := db.Session()
	defer session.Close()
	for _, block := range exampleBlock.FindAllStringSubmatch(text, -1) {
		mustFail, script := block[1] != "", block[2]
		for ; query.Start(script) < len(script); ran++ {
			var statement string
			statement, script, _ = query.Cut(script)
			if _, err := session.Exec(t.Context(), statement, nil); (err != nil) != mustFail {
				t.Errorf("%s\ngave the error: %v", strings.TrimSpace(statement), err)
			}
		}
	}
	return ran
}

func TestTheLanguagePageNamesEveryFunction(t *testing.T) {
	page := readPage(t, root+"/docs/language.md")
	for _, name := range cgdb.Functions() {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "OrNull"), "List")
		if dot := strings.Index(name, "."); dot >= 0 { // one kind of time stands for all
			name = `\w*\` + name[dot:]
		}
		if !regexp.MustCompile("`" + name + "[`(]").MatchString(page) {
			t.Errorf("%s is missing", name)
		}
	}
}
