package apitest

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func (f folderDB) drawn(o cgdb.DrawOptions) string {
	f.Helper()
	var out bytes.Buffer
	o.Stdout = &out
	_, err := f.Draw(f.Context(), "-", o)
	f.check(err)
	return out.String()
}

// pageScene is the part of a page's data that names communities and nodes.
type pageScene struct {
	Groups []struct{ Label, Hub string }
	Nodes  []struct{ Name string }
}

// pageData unpacks the JSON that a page holds.
func (f folderDB) pageData(o cgdb.DrawOptions) []byte {
	f.Helper()
	o.Format = "html"
	_, rest, _ := strings.Cut(f.drawn(o), `type="application/gzip">`)
	packed, _, _ := strings.Cut(rest, "<")
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	f.check(err)
	data, err := io.ReadAll(unzipped)
	f.check(err)
	return data
}

func (f folderDB) scene(o cgdb.DrawOptions) pageScene {
	f.Helper()
	var page struct{ Clusterings []struct{ Scene pageScene } }
	f.check(json.Unmarshal(f.pageData(o), &page))
	return page.Clusterings[0].Scene
}

func TestListsAndPicturesAgreeOnHubs(t *testing.T) {
	f := newFolderDB(t, nil)
	random := rand.New(rand.NewPCG(1, 1))
	var edges [][]any
	for range 200 { // with loops, parallel edges and many ties, in weights that do not rescale exactly
		u := random.IntN(60)
		edges = append(edges, []any{u, (u + random.IntN(7)) % 60, []float64{0.3, 0.6, 0.9, 7}[random.IntN(4)]})
	}
	_, err := f.Exec(f.Context(), `UNWIND $edges AS e MERGE (a:N {id: toString(e[0])}) MERGE (b:N {id: toString(e[1])})
		CREATE (a)-[:R {weight: e[2]}]->(b)`, cgdb.Params{"edges": edges})
	f.check(err)
	for _, write := range []string{"leiden.write('c')", "leiden.write('c', {directed: true})", "kclique.write('c', {k: 3})"} {
		run(t, f.DB, "CALL "+write)
		groups := f.scene(cgdb.DrawOptions{}).Groups
		if len(groups) < 3 {
			t.Fatalf("%s has the communities %v", write, groups)
		}
		for _, g := range groups {
			f.expect("CALL community.list('c') YIELD community, hub WHERE community = "+g.Label+" RETURN hub.id", spell([]any{g.Hub}))
			var drawn []string
			for _, node := range f.scene(cgdb.DrawOptions{Community: g.Label}).Nodes {
				drawn = append(drawn, spell([]any{node.Name}))
			}
			f.expect("CALL community.members('c', "+g.Label+") YIELD node RETURN node.id", strings.Join(drawn, " "))
		}
	}
}

func TestPicturesAndExportsShowNamesAsText(t *testing.T) {
	f := newFolderDB(t, nil)
	addBridge(t, f.DB, "A")
	run(t, f.DB, "CALL louvain.write('c')")
	const name = "=1+1<b>&\x1b[2J"
	_, err := f.Exec(f.Context(), "CALL community.set('c', 1, {name: $name})", cgdb.Params{"name": name})
	f.check(err)
	for _, kind := range []string{"network", "sizes", "dendrogram"} {
		svg := f.drawn(cgdb.DrawOptions{Format: "svg", Kind: kind})
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || !strings.Contains(svg, "=1+1") || strings.Contains(svg, "<b>") {
			t.Errorf("the %s has the name wrong (%v):\n%s", kind, err, svg)
		}
	}
	notes, err := f.Draw(f.Context(), filepath.Join(f.dir, "one.svg"), cgdb.DrawOptions{Community: name})
	if said := fmt.Sprint(notes); err != nil || !strings.Contains(said, "=1+1") || strings.Contains(said, "\x1b") {
		t.Errorf("drawing one community by name says %q, %v", said, err)
	}

	_, err = f.Export(f.Context(), filepath.Join(f.dir, "g.csv"), cgdb.ExportOptions{By: "c", Communities: true})
	f.check(err)
	table, err := os.ReadFile(filepath.Join(f.dir, "g.nodes.csv"))
	f.check(err)
	if lines := strings.Split(string(table), "\n"); !slices.Contains(strings.Split(lines[0], ","), "name") || !strings.Contains(lines[2], "'=1+1") {
		t.Errorf("the communities are %q", table)
	}
	summary, err := f.Export(f.Context(), filepath.Join(f.dir, "one.json"), cgdb.ExportOptions{By: "c", Community: name})
	if err != nil || summary.Nodes != 3 {
		t.Errorf("one community by name is %v, %v", summary, err)
	}
	run(t, f.DB, "UNWIND [0, 1] AS id CALL community.set('c', id, {name: 'twin'})")
	_, err = f.Export(f.Context(), filepath.Join(f.dir, "one.json"), cgdb.ExportOptions{By: "c", Community: "twin"})
	says(t, err, "2 communities of c are named twin")
}

func TestNamesCommitAndRollBackWithTheGraph(t *testing.T) {
	const names = "CALL community.list('c') YIELD properties RETURN collect(properties.name)"
	f := newFolderDB(t, nil)
	dir := filepath.Join(t.TempDir(), "db")
	withDatabase(t, dir, func(db *cgdb.DB) {
		f.DB = db
		addBridge(t, db, "A")
		run(t, db, "CALL louvain.write('c')")
		run(t, db, "CALL community.set('c', 0, {name: 'kept', at: date('2020-01-02')})")
		refused(t, db, "UNWIND [0, 1, 2] AS id CALL community.set('c', id, {name: 'lost'})", "no community with the id 2")
		undone := errors.New("undone")
		wantError(t, db.Update(t.Context(), func(tx *cgdb.Tx) error {
			_, err := tx.Exec(t.Context(), "CALL community.set('c', 1, {name: 'lost'}, {level: 0})", nil)
			return errors.Join(err, undone)
		}), undone)
	})
	withDatabase(t, dir, func(db *cgdb.DB) {
		f.DB = db
		f.expect(names, spell([]any{[]any{"kept"}}))
	})
}

// A statement's calls share one reading of the hierarchy, which must not outlast a write by another procedure.
func TestSetSeesAClusteringThatItsStatementRewrites(t *testing.T) {
	f := newFolderDB(t, nil)
	addBridge(t, f.DB, "A")
	run(t, f.DB, "CALL louvain.write('c')")
	run(t, f.DB, `CALL community.set('c', 0, {a: 1}, {level: 0}) CALL community.set('c', 0, {b: 2}, {level: 0})
		CALL clustering.drop('c') CALL components.write('c') YIELD communityCount
		CALL community.set('c', 0, {c: 3}, {level: 0}) CALL community.set('c', 0, {d: 4})`)
	f.expect("CALL community.list('c') YIELD properties, stale RETURN keys(properties), stale", spell([]any{[]any{"c", "d"}, false}))
}
