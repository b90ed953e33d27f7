package apitest

import (
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/neo4j"
)

func TestHintsHoldWithLoopsAndParallelRelationships(t *testing.T) {
	const graph = `CREATE (a:Person {name: 'Ann', years: 9}), (b:Person {name: 'Bo'}), (c:Person:Admin {name: 'Cy', age: 5}), (d:Person {name: 'Di'}),
		(a)-[:KNOWS {n: 1}]->(b), (a)-[:KNOWS {n: 2}]->(b), (a)-[:KNOWS {n: 3}]->(a), (c)-[:KNOWS {n: 4}]->(b), (c)-[:KNOWS {n: 5}]->(b),
		(a)-[:KNOWS {n: 6}]->(c), (c)-[:KNOWS {n: 7}]->(c), (c)-[:KNOWS {n: 8}]->(d), (c)-[:KNOWS {n: 9}]->(d)`
	const links = "MATCH (x)-[r]->(y) WITH * ORDER BY r.n RETURN reduce(s = '', link IN collect(left(x.name, 1) + left(y.name, 1) + toString(r.n)) | s + link)"
	for _, c := range []struct{ name, then, want string }{
		{"gds.triangleCount", "", `["Ann" 1] ["Bo" 1] ["Cy" 1] ["Di" 0]`},
		{"gds.triangles", "", `["Ann" "Bo" "Cy"]`},
		{"gds.localClusteringCoefficient", "", `["Ann" 1.0] ["Bo" 1.0] ["Cy" 0.3] ["Di" 0.0]`},
		{"apoc.refactor.mergeNodes", links, `["AB1AB2AA3AB4AB5AA6AA7AD8AD9"]`},
		{"apoc.refactor.mergeNodes", "MATCH (n:Admin) RETURN n.name, n.age, n.years", `["Ann" 5 9]`},
		{"apoc.refactor.invert", links, `["BA1BA2AA3BC4BC5CA6CC7DC8DC9"]`},
		{"apoc.refactor.setType", links, `["AB1AB2AA3CB4CB5AC6CC7CD8CD9"]`},
		{"apoc.refactor.rename.nodeProperty", "MATCH (n) RETURN collect(n.years)", "[[9 5]]"},
	} {
		f := newFolderDB(t, nil)
		run(t, f.DB, graph)
		_, example, _ := strings.Cut(neo4j.ForCall(c.name), ", as in ")
		if c.then == "" {
			f.expect(example, c.want)
			continue
		}
		f.expect(example, "")
		f.expect(c.then, c.want)
	}
}
