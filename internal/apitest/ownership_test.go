package apitest

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// addBridge adds two triangles and the relationship between them, with the ids 0 to 5.
func addBridge(t *testing.T, db *cgdb.DB, label string) {
	t.Helper()
	run(t, db, "UNWIND range(0, 5) AS i CREATE (:"+label+" {id: i})")
	run(t, db, fmt.Sprintf(`UNWIND [[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5], [2, 3]] AS ends
		MATCH (a:%[1]s {id: ends[0]}), (b:%[1]s {id: ends[1]}) CREATE (a)-[:EDGE]->(b)`, label))
}

// refused checks that a statement fails with a message that has each of some texts.
func refused(t *testing.T, db *cgdb.DB, statement string, texts ...string) {
	t.Helper()
	_, err := db.Exec(t.Context(), statement, nil)
	says(t, err, texts...)
}

func says(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

// eachAlgorithm tests the catalogue. write spells a call that stores the clustering c, with some options.
func eachAlgorithm(t *testing.T, test func(t *testing.T, a runner.Algorithm, write func(options string) string)) {
	for _, a := range catalogue.All() {
		t.Run(a.Name, func(t *testing.T) {
			test(t, a, func(options string) string {
				if a.Name == "partition" {
					options += ", communities: 2"
				}
				return "CALL " + a.Name + ".write('c', {" + options + "})"
			})
		})
	}
}

func labelCount(t *testing.T, db *cgdb.DB, label string) int {
	t.Helper()
	return one[int](t, db, "MATCH (n:"+label+") RETURN count(n.c)")
}

func isLive(t *testing.T, db *cgdb.DB) bool {
	t.Helper()
	return one[bool](t, db, "CALL clustering.list() YIELD live RETURN live")
}

func TestAnotherSubgraphNeedsOverwrite(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, _ runner.Algorithm, write func(string) string) {
		db := open(t)
		addBridge(t, db, "A")
		addBridge(t, db, "B")
		run(t, db, write("nodeLabels: 'A'"))
		for _, other := range []string{"nodeLabels: 'B'", "nodeLabels: ['A', 'B']", "nodeLabels: null", "nodeLabels: 'A', relationshipTypes: 'EDGE'"} {
			refused(t, db, write(other), "c is a clustering of the nodes labelled A", "overwrite: true")
		}
		run(t, db, write("nodeLabels: ['A', 'A'], weight: null"))
		equal(t, []int{labelCount(t, db, "A"), labelCount(t, db, "B")}, []int{6, 0})

		run(t, db, "CREATE (:Street {c: 'Soho'})")
		run(t, db, write("nodeLabels: 'B', overwrite: true"))
		equal(t, []int{labelCount(t, db, "A"), labelCount(t, db, "B"), labelCount(t, db, "Street")}, []int{0, 6, 1})
		check(t, db.Check(t.Context()))
	})
}

func TestAClusteringIsLiveUntilToldOtherwise(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a runner.Algorithm, write func(string) string) {
		db := open(t)
		addBridge(t, db, "A")
		run(t, db, "CALL leiden.write('c', {live: true})")
		for _, options := range []string{"randomSeed: 2", "live: null", "nodeLabels: 'A', overwrite: true"} {
			if a.Updater == nil {
				refused(t, db, write(options), "c is live", "live: false")
			} else {
				run(t, db, write(options))
			}
			equal(t, isLive(t, db), true)
		}
		run(t, db, write("live: false, overwrite: true"))
		run(t, db, write("randomSeed: 3"))
		equal(t, isLive(t, db), false)
	})
}

func TestNodesOutsideTheSubgraphKeepTheirValues(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a runner.Algorithm, write func(string) string) {
		for _, live := range []bool{false, a.Updater != nil} {
			db := open(t)
			addBridge(t, db, "A")
			run(t, db, "CREATE (:Street {id: 10, c: 'Soho'})")
			options := fmt.Sprint("nodeLabels: 'A', live: ", live)
			run(t, db, write(options))
			run(t, db, "CREATE (:Street {id: 11, c: 0}), (:Street {id: 12, c: [0, 'x']}), (:Street {id: 13})")
			run(t, db, "MATCH (s:Street), (a:A {id: 0}) CREATE (s)-[:EDGE {weight: 'long'}]->(a)")
			equal(t, one[int](t, db, "CALL clustering.list() YIELD pendingChanges RETURN pendingChanges"), 0)
			// One node leaves with a value of its own, and another with the label, which is taken back.
			run(t, db, "MATCH (n:A {id: 5}) REMOVE n:A SET n:Street, n.c = 'Strand'")
			run(t, db, "MATCH (n:A {id: 4}) REMOVE n:A SET n:Closed")
			for _, statement := range []string{
				"CALL recluster('c')",
				"MATCH (a:A {id: 0}), (b:A {id: 3}) CREATE (a)-[:EDGE]->(b)", "CALL recluster('c')",
				"MATCH (a:A {id: 0}), (b:A {id: 1}) UNWIND range(1, 200) AS i CREATE (:Street)-[:EDGE]->(a), (b)-[:EDGE]->(a)",
				"MATCH (n:A {id: 3}) SET n.c = null", "CALL recluster('c')",
				write(options), write(options + ", overwrite: true"), "CALL clustering.drop('c')",
			} {
				run(t, db, statement)
				equal(t, one[[]any](t, db, "MATCH (s:Street) WITH s ORDER BY s.id RETURN collect(s.c)"),
					[]any{"Strand", "Soho", int64(0), []any{int64(0), "x"}})
				equal(t, one[int](t, db, "MATCH (s {c: 'Soho'}) RETURN s.id"), 10)
				equal(t, labelCount(t, db, "Closed"), 0)
				check(t, db.Check(t.Context()))
			}
			equal(t, labelCount(t, db, "A"), 0)
		}
	})
}

func TestFullRunsAndDropsTakeBackOnlyTheLabelsOfNodesThatLeft(t *testing.T) {
	for _, last := range []string{"CALL recluster('c')", "CALL louvain.write('c', {nodeLabels: 'A'})", "CALL clustering.drop('c')"} {
		db := open(t)
		addBridge(t, db, "A")
		run(t, db, "CALL louvain.write('c', {nodeLabels: 'A'})")
		run(t, db, "UNWIND range(1, 5000) AS i CREATE (:A), (:Street {c: 1})") // too many to track or log
		run(t, db, "MATCH (n:A) WHERE n.id IN [0, 1] REMOVE n:A SET n:Closed")
		run(t, db, "MATCH (n:Closed {id: 1}) SET n.c = 77")
		run(t, db, last)
		equal(t, one[[]int](t, db, "MATCH (n:Closed) RETURN collect(n.c)"), []int{77})
		equal(t, labelCount(t, db, "Street"), 5000)
		check(t, db.Check(t.Context()))
	}
}

func TestANodeCannotBringOtherDataIntoAClustering(t *testing.T) {
	db := open(t)
	addBridge(t, db, "A")
	run(t, db, "CREATE CONSTRAINT FOR (s:Street) REQUIRE s.c IS UNIQUE")
	run(t, db, "CREATE (:Street {c: 'Soho'})")
	refused(t, db, "CALL louvain.write('c', {overwrite: true})", "unique key")
	run(t, db, "CALL louvain.write('c', {nodeLabels: 'A'})")
	refused(t, db, "MATCH (s:Street) SET s:A", "'Soho'", "another property")
	run(t, db, "MATCH (s:Street) SET s:A, s.district = s.c REMOVE s.c, s:Street")
}

func TestMeasuresPicturesAndExportsTakeOnlyLabelsForLabels(t *testing.T) {
	db := open(t)
	addBridge(t, db, "A")
	run(t, db, "CALL louvain.write('c', {nodeLabels: 'A'})")
	run(t, db, "CALL louvain.write('all')")
	run(t, db, "CREATE (:Street {id: 10, c: 'Soho'})-[:EDGE]->(:Street {id: 11, c: 0})")
	run(t, db, "CALL recluster('all')")
	for _, options := range []string{"{}", "{nodeLabels: ['A', 'Street']}"} {
		equal(t, one[[]int](t, db, "CALL community.list('c', "+options+") YIELD size RETURN collect(size)"), []int{3, 3})
	}
	equal(t, one[int](t, db, "CALL community.compare('all', 'c') YIELD nodeCount RETURN nodeCount"), 6)

	var out strings.Builder
	for want, o := range map[int]cgdb.ExportOptions{2: {Communities: true}, 3: {Community: "0"}} {
		o.By, o.Format, o.Stdout = "c", "graphml", &out
		summary, err := db.Export(t.Context(), "-", o)
		check(t, err)
		equal(t, summary.Nodes, want)
	}
	_, err := db.Draw(t.Context(), "-", cgdb.DrawOptions{By: []string{"c"}, Format: "svg", Stdout: &out})
	check(t, err)
	equal(t, strings.Contains(out.String(), "Soho"), false)
	_, err = db.Export(t.Context(), "-", cgdb.ExportOptions{By: "c", Community: "Soho", Format: "graphml", Stdout: io.Discard})
	says(t, err, " has no community Soho")
}

func TestAnImportCannotWriteAClusteringsLabels(t *testing.T) {
	db := open(t)
	load := func(text string, o cgdb.ImportOptions) error {
		o.Stdin = strings.NewReader(text)
		_, err := db.Import(t.Context(), []string{"-"}, o)
		return err
	}
	addBridge(t, db, "Node")
	run(t, db, "CALL louvain.write('truth', {nodeLabels: 'Node', live: true})")
	for _, rows := range []string{"0,7\n", "0,0\n", "0,Soho\n", "9,7\n"} {
		says(t, load("id,truth\n"+rows, cgdb.ImportOptions{}), "column truth", "--columns")
	}
	says(t, load(`graph [ node [ id 0 truth 7 ] ]`, cgdb.ImportOptions{Format: "gml"}), "column truth")
	equal(t, one[int](t, db, countNodes), 6)

	check(t, load("id,truth\n0,7\n", cgdb.ImportOptions{Columns: []string{"id", "truth_imported"}}))
	equal(t, one[[]int](t, db, "MATCH (n:Node {id: 0}) RETURN [n.truth, n.truth_imported]"), []int{0, 7})
	check(t, load("source,target,truth\n0,1,7\n", cgdb.ImportOptions{}))
	check(t, load("id,truth\n0,Soho\n", cgdb.ImportOptions{Label: "Street"}))
	equal(t, one[string](t, db, "MATCH (s:Street) RETURN s.truth"), "Soho")

	run(t, db, "CALL generate.girvanNewman({label: 'Planted'})")
	run(t, db, "CALL louvain.write('truth', {overwrite: true})")
	refused(t, db, "CALL generate.girvanNewman({label: 'More'})", "truth has the name of a clustering")
	says(t, load("7 8\n", cgdb.ImportOptions{Label: "Other", IDProperty: "truth"}), "--id-property")
}

func TestWeightsThatAreNotReadCannotFailACommit(t *testing.T) {
	for _, name := range []string{"components", "kclique", "bigclam", "kcore", "roles"} {
		for _, weight := range []any{-1, math.NaN(), math.Inf(1), math.MaxFloat64, "heavy", []int{1}} {
			db := open(t)
			addBridge(t, db, "A")
			write := fmt.Sprintf("CALL %s.write('c', {live: %v})", name, name != "kcore" && name != "roles")
			run(t, db, write)
			for _, statement := range []string{
				"MATCH (a:A {id: 5}) CREATE (a)-[:EDGE {weight: $w}]->(b:A {id: 6}), (b)-[:EDGE {weight: $w}]->(a), (b)-[:EDGE {weight: $w}]->(b)",
				"MATCH (:A {id: 0})-[r]->() SET r.weight = $w", "CALL recluster('c')", write,
				"MATCH (:A {id: 2})-[r]->(:A {id: 3}) DELETE r", "MATCH ()-[r]->() REMOVE r.weight", "CALL recluster('c')",
			} {
				if _, err := db.Exec(t.Context(), statement, cgdb.Params{"w": weight}); err != nil {
					t.Fatalf("%s with the weight %v: %s: %v", name, weight, statement, err)
				}
				check(t, db.Check(t.Context()))
			}
			if name == "components" {
				equal(t, one[[]int](t, db, "CALL community.list('c') YIELD size RETURN collect(size)"), []int{4, 3})
				if got := one[float64](t, db, "CALL clustering.list() YIELD modularity RETURN modularity"); math.Abs(got-4.0/9) > 1e-9 {
					t.Errorf("after the weight %v, the modularity is %v", weight, got)
				}
			}
		}
	}
}

func TestWeightsThatAreReadStillFailALiveCommit(t *testing.T) {
	for _, write := range []string{"leiden.write('c', {live: true})", "kclique.write('c', {live: true, minWeight: 1})"} {
		db := open(t)
		addBridge(t, db, "A")
		run(t, db, "CALL "+write)
		refused(t, db, "MATCH (:A {id: 0})-[r]->() SET r.weight = -1", "the live clustering c cannot take this change")
	}
}

func TestAFormerSeedPropertyCannotFailACommit(t *testing.T) {
	for _, name := range []string{"louvain", "leiden", "labelPropagation"} {
		for _, change := range []string{"SET n.seed = [1, 2]", "REMOVE n.seed"} {
			db := open(t)
			addBridge(t, db, "A")
			run(t, db, "MATCH (n) SET n.seed = n.id / 3")
			run(t, db, "CALL "+name+".write('c', {seedProperty: 'seed', live: true})")
			run(t, db, "MATCH (n) "+change)
			run(t, db, "UNWIND range(1, 500) AS i CREATE (:A)-[:EDGE]->(:A)") // enough for a full run
			equal(t, labelCount(t, db, "A"), 1006)
		}
	}
}
