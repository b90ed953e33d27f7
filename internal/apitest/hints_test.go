package apitest

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/neo4j"
)

func openForHints(t *testing.T) *cgdb.DB {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "people.csv"), []byte("name\nDi\n"), 0o600))
	db := open(t, cgdb.WithFiles(dir))
	run(t, db, `CREATE (ann:Person {name: 'Ann', age: 34, lat: 0, lon: 0, embedding: [1, 0]}), (bo:Person {name: 'Bo', age: 27, lat: 0, lon: 90}),
		(cy:Person {name: 'Cy'}), (tea:Item), (ann)-[:BOUGHT]->(tea), (bo)-[:BOUGHT]->(tea),
		(ann)-[:KNOWS {amount: 2}]->(bo), (bo)-[:KNOWS {amount: 1}]->(cy)`)
	return db
}

func hintOf(t *testing.T, db *cgdb.DB, statement string) string {
	t.Helper()
	_, err := db.Exec(t.Context(), statement, nil)
	failure, ok := errors.AsType[*cgdb.Error](err)
	if !ok {
		t.Fatalf("%s gave %v", statement, err)
	}
	return failure.Hint
}

// exampleValues holds what each example that is an expression must give, by its first name, as worked out from the
// definition of the function that it stands for.
var exampleValues = map[string]string{
	"gds.degree":                         "1",
	"gds.similarity.cosine":              "(3 * 2 + 1 * 4 + 2 * 3) / sqrt(14 * 29)",
	"gds.similarity.euclidean":           "1 / 12.0",
	"gds.similarity.euclideanDistance":   "sqrt(11)",
	"gds.similarity.jaccard":             "0.5",
	"gds.linkprediction.commonNeighbors": "1",
	"apoc.meta.cypher":                   "false",
	"apoc.create.uuid":                   "left(got, 36)",
	"apoc.coll.toSet":                    "[3, 1, 2]",
	"apoc.coll.union":                    "[3, 1, 2, 4]",
	"apoc.coll.unionAll":                 "[3, 1, 2, 2, 4, 3]",
	"apoc.coll.sort":                     "[1, 2, 3]",
	"apoc.coll.intersection":             "[3, 2]",
	"apoc.coll.subtract":                 "[1]",
	"apoc.coll.contains":                 "true",
	"apoc.coll.containsAll":              "false",
	"apoc.coll.indexOf":                  "2",
	"apoc.coll.flatten":                  "[3, 1, 2, 2, 4, 3]",
	"apoc.coll.sum":                      "3",
	"apoc.coll.pairs":                    "[[3, 1], [1, 2]]",
	"apoc.coll.partition":                "[[3, 1], [2]]",
	"apoc.coll.zip":                      "[[3, 2], [1, 4], [2, 3]]",
	"apoc.coll.frequencies":              "[{item: 1, count: 1}, {item: 2, count: 2}, {item: 3, count: 2}, {item: 4, count: 1}]",
	"apoc.coll.randomItem":               "head([x IN a WHERE x = got])",
	"apoc.coll":                          "[6, 4]",
	"apoc.map":                           "{name: 'Ann', age: null, lat: 0, lon: 0, embedding: [1, 0], seen: true}",
	"apoc.text.join":                     "'x, y'",
	"apoc.text.replace":                  "'a c'",
	"apoc.text.split":                    "['a', 'b']",
	"apoc.text.capitalize":               "'A b'",
	"apoc.node.relationship.types":       "[x IN got WHERE x IN ['BOUGHT', 'KNOWS']]",
	"apoc.date":                          "172800000",
	"point":                              "6371000 * pi() / 2",
	"filter":                             "[6, 4]",
}

func TestHintsForCallsAreTrue(t *testing.T) {
	for _, hint := range neo4j.Calls {
		names := strings.Fields(hint.Names)
		t.Run(names[0], func(t *testing.T) {
			db := openForHints(t)
			if strings.Contains(hint.Example, "CALL community.") {
				run(t, db, "CALL louvain.write('community')")
			}
			for _, name := range names {
				equal(t, hintOf(t, db, "CALL "+name+"('g')"), hint.String())
				equal(t, hintOf(t, db, "RETURN "+strings.ToUpper(name)+"(1)"), hint.String())
			}
			want, isExpression := exampleValues[names[0]]
			if !isExpression {
				if hint.Example != "" {
					run(t, db, hint.Example)
				}
				return
			}
			var got, wanted any
			check(t, db.QueryRow(t.Context(), "MATCH (n {name: 'Ann'}), (m {name: 'Bo'}) WITH *, [3, 1, 2] AS a, [2, 4, 3] AS b, 'a b' AS s, ['x', 'y'] AS words "+
				"WITH *, "+hint.Example+" AS got RETURN got, "+want+" AS wanted", nil).Scan(&got, &wanted))
			if x, isFloat := got.(float64); isFloat {
				equal(t, math.Abs(x/wanted.(float64)-1) < 1e-12, true)
			} else {
				equal(t, got, wanted)
			}
		})
	}
}

func TestHintsForAlgorithmsAreTrue(t *testing.T) {
	for statement, want := range map[string]string{
		"CALL gds.louvain.stream('g')":                  "CALL louvain() YIELD node, community",
		"CALL gds.beta.leiden.write('g', {})":           "CALL leiden.write('community')",
		"CALL gds.wcc.stats.estimate('g', {})":          "CALL components.stats()",
		"CALL gds.labelPropagation.mutate('g')":         "CALL labelPropagation.write('community')",
		"CALL gds.modularityOptimization.stream('g')":   "CALL louvain()",
		"CALL gds.pageRank.stream('g')":                 "CALL pagerank() YIELD node, score",
		"CALL gds.betweenness.write('g', {})":           "CALL betweenness.write('betweenness')",
		"CALL gds.kcore.stream('g')":                    "CALL kcore()",
		"CALL gds.modularity.stats('g')":                "CALL community.quality('community')",
		"CALL gds.alpha.conductance.stream('g')":        "CALL community.list('community')",
		"CALL gds.graph.project.cypher('g')":            "CALL louvain.write('community', {",
		"CALL gds.fastRP.stream('g')":                   "cgdb has none",
		"CALL algo.unionFind.stream()":                  "CALL components()",
		"CALL wcc()":                                    "CALL components()",
		"CALL wcc.write('c')":                           "CALL components.write(",
		"CALL kclique.stream()":                         "YIELD node, communities",
		"CALL louvain.mutate('c')":                      "CALL louvain.write(",
		"CALL louvain('g')":                             "CALL louvain()",
		"CALL louvain.stats('g', {})":                   "CALL louvain.stats()",
		"CALL louvain.write({writeProperty: 'c'})":      "CALL louvain.write('community')",
		"CALL louvain.write('g', {writeProperty: 'c'})": "first argument",
		"CALL louvain({writeProperty: 'c'})":            "write form",
		"CALL bigclam() YIELD communityId RETURN 1":     "yield communities",
		"CALL infomap({gamma: 1})":                      "its options are",
		"CALL db.schema() YIELD nodeId RETURN 1":        "its columns are",
	} {
		db := openForHints(t)
		run(t, db, "CALL components.write('community')")
		hint := hintOf(t, db, statement)
		if !strings.Contains(hint, want) {
			t.Errorf("%s: the hint %q lacks %q", statement, hint, want)
		}
		if _, example, found := strings.Cut(hint, "as in "); found {
			if strings.Contains(example, ".write(") {
				run(t, db, "CALL clustering.drop('community')")
			}
			run(t, db, example)
		}
	}
}

func TestHintsForOptionsAndColumnsAreTrue(t *testing.T) {
	db := openForHints(t)
	run(t, db, "CALL louvain.write('community')")
	config, call := regexp.MustCompile(`\{.*\}`), regexp.MustCompile(`CALL .*`)
	for _, field := range neo4j.Options {
		base := cmp.Or(map[string]string{"samples": "betweenness("}[field.Ours], "louvain(")
		procedure := base
		if field.Ours == "overwrite" {
			procedure = "louvain.write('g', "
		}
		for name := range strings.FieldsSeq(field.Names) {
			equal(t, hintOf(t, db, "CALL "+procedure+"{"+name+": 1})"), field.Advice)
		}
		run(t, db, cmp.Or(call.FindString(field.Advice), "CALL "+base+config.FindString(field.Advice)+")"))
	}
	for _, field := range neo4j.Columns {
		procedure := cmp.Or(map[string]string{"node": "louvain", "community": "louvain", "communities": "kclique", "mean": "pagerank.stats"}[field.Ours], "louvain.stats")
		for name := range strings.FieldsSeq(field.Names) {
			equal(t, hintOf(t, db, "CALL "+procedure+"() YIELD "+name), field.Advice)
		}
		run(t, db, cmp.Or(call.FindString(field.Advice), "CALL "+procedure+"() YIELD "+field.Ours))
	}
}
