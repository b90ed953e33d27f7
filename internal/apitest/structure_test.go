package apitest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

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

func TestAGraphPastTheChosenBudgetIsRefused(t *testing.T) {
	db, err := cgdb.Open(t.TempDir(), cgdb.WithMemory(1<<20))
	check(t, err)
	defer db.Close()
	var edges strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&edges, i, i+1)
	}
	_, err = db.Import(t.Context(), []string{"-"}, cgdb.ImportOptions{Stdin: strings.NewReader(edges.String())})
	check(t, err)
	for _, call := range []string{"CALL labelPropagation.stats()", "CALL community.quality('id')"} {
		if _, err := db.Exec(t.Context(), call, nil); !errors.Is(err, cgdb.ErrLimit) || !strings.Contains(err.Error(), "the graph needs 1.6 MB") {
			t.Errorf("%s gave %v", call, err)
		}
	}
}
