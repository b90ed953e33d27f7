package apitest

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// callsWith spells a call of every procedure that takes a weight, by name.
func callsWith(db *cgdb.DB, options string) map[string]string {
	calls := map[string]string{}
	for _, p := range db.Procedures() {
		if !slices.ContainsFunc(p.Options, func(o cgdb.Param) bool { return o.Name == "weight" }) {
			continue
		}
		var args []string
		for _, param := range p.Params {
			switch {
			case param.Name == "config" && strings.HasPrefix(p.Name, "partition"):
				args = append(args, "{communities: 2, "+options+"}")
			case param.Name == "config":
				args = append(args, "{"+options+"}")
			case param.Name == "node":
				args = append(args, "n")
			case p.Writes:
				args = append(args, "'"+p.Name+"'")
			default:
				args = append(args, "'id'")
			}
		}
		calls[p.Name] = "MATCH (n:A {id: 0}) CALL " + p.Name + "(" + strings.Join(args, ", ") + ") YIELD " + p.Columns[0].Name + " RETURN count(*)"
	}
	return calls
}

func TestEveryProcedureRefusesAWeightThatNoRelationshipHas(t *testing.T) {
	db := open(t)
	addBridge(t, db, "A")
	run(t, db, "MATCH (a)-[r]->() SET a.amount = 1, r.value = 2")
	run(t, db, "CREATE (:B)-[:PAID {paid: 3}]->(:B)")
	for options, texts := range map[string][]string{
		"weight: 'nope'":   {"no relationship has the property nope", "numbers in paid, value"},
		"WEIGHT: 'valeu'":  {"did you mean value?"},
		"weight: 'amount'": {"only nodes have it"},
		"weight: 'paid', relationshipTypes: 'EDGE'": {"no relationship of the subgraph has the property paid"},
		"weight: 'paid', nodeLabels: 'A'":           {"no relationship of the subgraph has the property paid"},
	} {
		for _, call := range callsWith(db, options) {
			refused(t, db, call, texts...)
		}
	}
	run(t, db, "CALL louvain.stats({weight: 'paid'})")
}

func TestOptionsRefuseANodePropertyThatTheSubgraphLacks(t *testing.T) {
	db := open(t)
	addBridge(t, db, "A")
	run(t, db, "CREATE (:B {size: 1})-[:PAID {paid: 3}]->(:B)")
	for _, start := range []string{"louvain({seedProperty: ", "labelPropagation({seedProperty: ", "roles({colorProperty: ", "partition({communities: 2, nodeWeight: "} {
		refused(t, db, "CALL "+start+"'sise'})", "did you mean size?")
		refused(t, db, "CALL "+start+"'paid'})", "only relationships have it")
		refused(t, db, "CALL "+start+"'size', nodeLabels: 'A'})", "no node labelled A has the property size")
	}
}

func TestAClusteringOutlastsItsWeights(t *testing.T) {
	db := open(t)
	run(t, db, "CALL leiden.write('c', {weight: 'amount', live: true})") // nothing yet can have it
	addBridge(t, db, "A")
	run(t, db, "MATCH (a:A {id: 0}), (b:A {id: 5}) CREATE (a)-[:EDGE {amount: 9}]->(b)")
	run(t, db, "MATCH ()-[r]->() WHERE r.amount > 0 DELETE r")
	run(t, db, "UNWIND range(1, 500) AS i CREATE (:A)-[:EDGE]->(:A)") // enough for a full run
	equal(t, labelCount(t, db, "A"), 1006)
	run(t, db, "CALL community.quality('c')")
	_, err := db.Draw(t.Context(), "-", cgdb.DrawOptions{Kind: "profile", Format: "svg", Stdout: io.Discard})
	check(t, err)
}

func TestARunWithoutWeightsNamesThePropertiesThatCouldServe(t *testing.T) {
	db := open(t)
	addBridge(t, db, "A")
	equal(t, len(run(t, db, "CALL louvain()").Notices), 0)
	run(t, db, "MATCH ()-[r]->() SET r.value = 2, r.note = 'text'")
	run(t, db, "MATCH (:A {id: 4})-[r]->() SET r.cost = 0.5")
	run(t, db, "CREATE (:B)-[:PAID {weight: 3, paid: 3}]->(:B)")
	want := []string{"no relationship has a weight, so each counts as 1; they have numbers in cost, value: " +
		"pass {weight: 'cost'} to use one, or {weight: null} for none"}
	calls := callsWith(db, "nodeLabels: 'A'")
	for _, name := range []string{
		"louvain", "leiden.stats", "walktrap.write", "community.quality", "community.sweep", "community.around", "community.significance",
	} {
		equal(t, run(t, db, calls[name]).Notices, want)
	}
	equal(t, run(t, db, "UNWIND [1, 2] AS i CALL louvain.stats({nodeLabels: 'A'}) YIELD modularity RETURN i").Notices, want)
	for _, call := range []string{
		calls["components"], calls["kcore"], calls["cliques"], calls["polish"], calls["community.compare"], "CALL louvain()",
		"CALL louvain({nodeLabels: 'A', weight: null})", "CALL louvain({nodeLabels: 'A', weight: 'value'})",
	} {
		equal(t, len(run(t, db, call).Notices), 0)
	}
}

func sharedInput(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(os.Getenv("CGDB_SHARED"), "inputs", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("CGDB_SHARED does not hold the file")
	}
	return path
}

func TestAWeightUnderAnotherNameIsPointedOut(t *testing.T) {
	db := open(t)
	_, err := db.Import(t.Context(), []string{sharedInput(t, "d3-value.json")}, cgdb.ImportOptions{})
	check(t, err)
	if notices := run(t, db, "CALL louvain.write('c')").Notices; len(notices) != 1 || !strings.Contains(notices[0], "{weight: 'value'}") {
		t.Errorf("got %q", notices)
	}
}

func TestReleasedClusteringsOverZeroWeightsStayConnected(t *testing.T) {
	backup, err := os.Open(sharedInput(t, "zero-weights.backup"))
	check(t, err)
	defer backup.Close()
	dir := filepath.Join(t.TempDir(), "db")
	check(t, cgdb.Restore(t.Context(), backup, dir))
	db, err := cgdb.Open(dir)
	check(t, err)
	defer db.Close()
	for _, statement := range []string{
		"MATCH (a:Node {id: 102}), (b:Node {id: 100}) CREATE (a)-[:EDGE {weight: 2}]->(b)",
		"CREATE (:Node {id: -102})-[:EDGE {weight: 2}]->(:Node {id: -100})",
		"MATCH (a)-[r]->() WHERE id(a) % 40 = 0 DELETE r",
	} {
		run(t, db, statement)
		equal(t, one[int](t, db, "CALL community.quality('lei') YIELD disconnected RETURN disconnected"), 0)
		check(t, db.Check(t.Context()))
	}
}
