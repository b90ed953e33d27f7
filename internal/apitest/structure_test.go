package apitest

import (
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/query"
)

func TestTheHashtagWalkThroughFindsItsTopics(t *testing.T) {
	db := open(t)
	steps, _, _ := strings.Cut(readPage(t, root+"/docs/structure.md"), "| topic |")
	for _, block := range exampleBlock.FindAllStringSubmatch(steps, -1) {
		for script := block[2]; query.Start(script) < len(script); {
			var statement string
			statement, script, _ = query.Cut(script)
			run(t, db, statement)
		}
	}
	equal(t, one[bool](t, db, `MATCH (tag:Hashtag) WITH tag.topic AS topic, collect(tag.id) AS tags ORDER BY topic
		RETURN collect(tags) = [['go', 'rust', 'zig'], ['bread', 'pasta', 'soup']]`), true)
}

func TestLimitAndTheBudgetStopStructureProcedures(t *testing.T) {
	db := open(t, cgdb.WithMemory(1<<20))
	run(t, db, "UNWIND range(0, 159) AS i CREATE (:Node {id: i})")
	for _, batch := range "0123" { // 2^80 cliques in all
		run(t, db, "MATCH (a), (b) WHERE a.id % 4 = "+string(batch)+" AND a.id / 2 < b.id / 2 CREATE (a)-[:EDGE]->(b)")
	}
	for _, call := range []string{"cliques() YIELD nodes", "bicliques() YIELD left", "bipartite.project({directed: true}) YIELD weight"} {
		equal(t, one[int](t, db, "CALL "+call+" WITH 1 AS row LIMIT 2 RETURN count(*)"), 2)
	}
	fail(t, db, "CALL bipartite.project.write('SHARES', {directed: true})", cgdb.ErrLimit)
	fail(t, db, "CALL polish()", cgdb.ErrLimit)
}
