package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

type toldFile struct {
	Clusterings []struct {
		Scene       toldScene
		Communities []toldCommunity
	}
	Nodes     []toldNode
	Directory struct{ Keys []int64 }
}

func (f folderDB) file(o cgdb.DrawOptions) (file toldFile) {
	f.Helper()
	f.check(json.Unmarshal(f.pageData(o), &file))
	return file
}

func TestAFileCarriesOnlyThePropertiesAskedFor(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE (:N {id: 1, name: 'Ann', label: 'secret a', card: 'secret b', city: 'Oslo'})-[:R {note: 'secret c'}]->(:N {id: 2})")
	run(t, f.DB, "CALL components.write('c')")
	run(t, f.DB, "CALL community.set('c', 0, {name: 'Pair', summary: 'secret d'})")
	for asked, want := range map[string]string{
		"":             "0 [[id 1] [name Ann]] 3 [[name Pair]]",
		"city summary": "1 [[city Oslo] [id 1] [name Ann]] 2 [[name Pair] [summary secret d]]",
		"*":            "3 [[c 0] [card secret b] [city Oslo] [id 1] [label secret a] [name Ann]] 0 [[name Pair] [summary secret d]]",
	} {
		o := cgdb.DrawOptions{Properties: strings.Fields(asked)}
		file := f.file(o)
		ann, secrets := file.Nodes[0], bytes.Count(f.pageData(o), []byte("secret"))
		equal(t, fmt.Sprint(secrets, ann.Properties, ann.Withheld, file.Clusterings[0].Communities[0].Properties), want)
	}
	_, err := f.Draw(f.Context(), "-", cgdb.DrawOptions{Properties: []string{"citty"}, Format: "html", Stdout: &bytes.Buffer{}})
	wantError(t, err, cgdb.ErrArgument)
}

func TestAFileOfAPartNamesNoOtherNodeButHubs(t *testing.T) {
	f := openLocalGraph(t)
	run(t, f.DB, "MATCH (n) SET n.name = '<' + toString(n.id) + '>'")
	run(t, f.DB, "CALL louvain.write('c')")
	run(t, f.DB, "CALL kclique.write('k', {k: 3})")
	for _, o := range []cgdb.DrawOptions{{Community: "1"}, {Around: "20", Hops: 1}} {
		file := f.file(o)
		equal(t, len(file.Directory.Keys), len(file.Clusterings[0].Scene.Nodes))
		data := regexp.MustCompile(`"hub":"[^"]*"`).ReplaceAllString(string(f.pageData(o)), "")
		for key := range int64(200) {
			if strings.Contains(data, fmt.Sprintf(`\u003c%d\u003e`, key)) != slices.Contains(file.Directory.Keys, key) {
				t.Errorf("%+v: the node %d is named but not drawn, or the reverse", o, key)
			}
		}
	}
}

func TestAFileHasTheServersAnswers(t *testing.T) {
	f := openLocalGraph(t)
	run(t, f.DB, "CALL louvain.write('a')")
	run(t, f.DB, "CALL leiden.write('b', {weight: 'at'})")
	run(t, f.DB, "CALL kclique.write('c', {k: 3})")
	o := cgdb.DrawOptions{MaxNodes: 10}
	a, file := f.asker(o), f.file(o)
	equal(t, file.Directory.Keys, f.numbers("MATCH (n) RETURN id(n) ORDER BY id(n)"))
	for i, by := range []string{"a", "b", "c"} {
		for _, c := range file.Clusterings[i].Communities {
			equal(t, fmt.Sprint(c), fmt.Sprint(ask[toldCommunity](a, "community", "by", by, "id", c.ID)))
		}
	}
}
