package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func (f folderDB) exported(o cgdb.ExportOptions) string {
	f.Helper()
	var out bytes.Buffer
	o.Stdout = &out
	_, err := f.Export(f.Context(), "-", o)
	f.check(err)
	return out.String()
}

// exportedNodes returns one property of each node of an export.
func (f folderDB) exportedNodes(o cgdb.ExportOptions, property string) (values []string) {
	f.Helper()
	o.Format = "json"
	var graph struct{ Nodes []map[string]any }
	f.check(json.Unmarshal([]byte(f.exported(o)), &graph))
	for _, node := range graph.Nodes {
		values = append(values, fmt.Sprint(node[property]))
	}
	return values
}

func (f folderDB) drawnNodes(o cgdb.DrawOptions) (names []string) {
	f.Helper()
	for _, node := range f.scene(o).Nodes {
		names = append(names, node.Name)
	}
	slices.Sort(names)
	return names
}

// openTriangles makes a ring of triangles, which modularity groups at more than one level.
func openTriangles(t *testing.T) folderDB {
	t.Helper()
	f := newFolderDB(t, nil)
	run(t, f.DB, `UNWIND range(0, 59) AS i UNWIND CASE i % 3 WHEN 2 THEN [i - 2, (i + 1) % 60] ELSE [i + 1] END AS j
		MERGE (a:N {id: 100 + i}) MERGE (b:N {id: 100 + j}) CREATE (a)-[:R]->(b)`)
	return f
}

func TestAnyLevelsCommunityCanBeDrawnAndExported(t *testing.T) {
	for _, write := range []string{"leiden.write('c', {maxCommunitySize: 3})", "louvain.write('c')", "fastGreedy.write('c')"} {
		f := openTriangles(t)
		run(t, f.DB, "CALL "+write)
		const rows = `CALL community.hierarchy('c', {members: true}) YIELD level, community, members, size WHERE size > 2 AND size < 13 `
		run(t, f.DB, rows+"CALL community.set('c', community, {name: 'n' + members[0].id + 'x' + size}, {level: level})")
		page, tree := string(f.pageData(cgdb.DrawOptions{})), f.drawn(cgdb.DrawOptions{Format: "svg", Kind: "dendrogram"})
		all := table(t, f.DB, rows+"RETURN level, community, 'n' + members[0].id + 'x' + size, [n IN members | n.id]", nil)
		if all[0][0] == all[len(all)-1][0] {
			t.Fatalf("%s has one level", write)
		}
		for i, row := range all {
			name := row[2].(string)
			if !strings.Contains(page, `"`+name+`"`) || !strings.Contains(tree, ">"+name+"<") {
				t.Errorf("%s: the page or the dendrogram lacks the name of %v", write, row)
			}
			if i > 0 && i < len(all)-1 {
				continue
			}
			choices := []string{name, fmt.Sprintf("L%d-%d", row[0], row[1])}
			if strings.Contains(write, "maxCommunitySize") {
				choices = append(choices, fmt.Sprint(row[1]))
			}
			for _, choice := range choices {
				equal(t, fmt.Sprint(f.drawnNodes(cgdb.DrawOptions{Community: choice})), fmt.Sprint(row[3]))
				equal(t, fmt.Sprint(f.exportedNodes(cgdb.ExportOptions{By: "c", Community: choice}, "id")), fmt.Sprint(row[3]))
			}
		}
		for choice, want := range map[string]string{"9999": "c has no community 9999", "L0-9999": "no community 9999 at level 0", "L99-0": "no level 99", "L-1-0": "no community L-1-0"} {
			_, err := f.Export(f.Context(), "-", cgdb.ExportOptions{By: "c", Community: choice, Format: "json", Stdout: &bytes.Buffer{}})
			says(t, err, want)
		}
	}
}

func TestAParentIsExportedWithItsLinkers(t *testing.T) {
	f := openTriangles(t)
	run(t, f.DB, "MATCH (n) WHERE n.id % 3 > 0 SET n:Member")
	run(t, f.DB, "CALL leiden.write('c', {maxCommunitySize: 3, memberLabels: 'Member'})")
	top := table(t, f.DB, "CALL community.hierarchy('c') YIELD community, depth, size WHERE depth = 0 AND size > 2 RETURN community, size / 2 * 3", nil)[0]
	equal(t, int64(len(f.exportedNodes(cgdb.ExportOptions{By: "c", Community: fmt.Sprint(top[0])}, "id"))), top[1])
}

func TestExportsCarryTheNamesOfCommunities(t *testing.T) {
	f := newFolderDB(t, nil)
	addBridge(t, f.DB, "A")
	run(t, f.DB, "CALL louvain.write('c') YIELD nodeCount CALL community.set('c', 1, {name: 'right'})")
	run(t, f.DB, "CALL kclique.write('k', {k: 3}) YIELD nodeCount CALL community.set('k', 0, {name: 'left'})")
	equal(t, fmt.Sprint(f.exportedNodes(cgdb.ExportOptions{By: "c"}, "c_name")), "[<nil> <nil> <nil> right right right]")
	equal(t, fmt.Sprint(f.exportedNodes(cgdb.ExportOptions{By: "k"}, "k_name")), "[[left] [left] [left] [] [] []]")
	run(t, f.DB, "MATCH (n) SET n.c_name = 'mine'")
	equal(t, fmt.Sprint(f.exportedNodes(cgdb.ExportOptions{By: "c", Community: "right"}, "c_name")), "[mine mine mine]")
	equal(t, fmt.Sprint(f.exportedNodes(cgdb.ExportOptions{By: "c", Community: "right"}, "c_name_")), "[right right right]")
	gexf := f.exported(cgdb.ExportOptions{By: "c", Communities: true, Format: "gexf"})
	if !strings.Contains(gexf, `<node id="0" label="0"`) || !strings.Contains(gexf, `<node id="1" label="right"`) {
		t.Errorf("the labels are wrong in\n%s", gexf)
	}
}

func TestAUniqueKeyNamesANodeEverywhere(t *testing.T) {
	f := newFolderDB(t, nil)
	_, err := importText(t, f.DB, cgdb.ImportOptions{IDProperty: "acct"}, "source,target\nann,bea\nbea,cem\n")
	f.check(err)
	run(t, f.DB, "CREATE CONSTRAINT FOR (d:Device) REQUIRE d.serial IS UNIQUE")
	run(t, f.DB, "CREATE (:Device {serial: 7, acct: 'not a key here'}), (:Device {serial: 8, id: 'own'})")
	run(t, f.DB, "CALL components.write('c', {live: true})")
	equal(t, f.drawnNodes(cgdb.DrawOptions{}), []string{"7", "ann", "bea", "cem", "own"})
	equal(t, f.drawnNodes(cgdb.DrawOptions{Around: "ann", Hops: 1}), []string{"ann", "bea"})
	equal(t, f.exportedNodes(cgdb.ExportOptions{}, "id"), []string{"ann", "bea", "cem", "7", "own"})
	equal(t, f.exportedNodes(cgdb.ExportOptions{}, "acct")[:3], []string{"ann", "bea", "cem"})

	run(t, f.DB, "MATCH (n {acct: 'cem'}) DETACH DELETE n")
	f.expect("CALL community.at('c', {version: 1}) YIELD nodeId RETURN collect(nodeId)", spell([]any{[]any{"ann", "bea", "cem", 7, "own"}}))
	for event, err := range watch(t.Context(), t, f.DB, 1) {
		f.check(err)
		equal(t, event.Left[0].ID, "cem")
		break
	}
}
