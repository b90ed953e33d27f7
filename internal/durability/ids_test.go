package durability

import (
	"testing"

	"github.com/cgdb/cgdb"
)

func TestARelationshipsIDNeverMeansAnother(t *testing.T) {
	t.Parallel()
	db := open(t, t.TempDir())
	run := func(statement string) {
		t.Helper()
		_, err := db.Exec(t.Context(), statement, nil)
		must(t, err)
	}
	run("CREATE (:A), (:B)")
	var first cgdb.Relationship
	for round := range 4 {
		run("MATCH ()-[r]->() DELETE r")
		run("MATCH (a:A), (b:B) UNWIND range(1, 1000) AS i CREATE (a)-[r:T]->(b) SET r.was = id(r)")
		if round == 0 {
			must(t, db.QueryRow(t.Context(), "MATCH ()-[r {was: 0}]->() RETURN r", nil).Scan(&first))
		}
	}
	expectValue(t, db, "MATCH ()-[r]->() RETURN [min(id(r)), max(id(r)), count(DISTINCT elementId(r))]", "[3000, 3999, 1000]")
	expectValue(t, db, "MATCH ()-[r]->() WHERE id(r) = r.was RETURN count(*)", "1000")
	var last cgdb.Relationship
	must(t, db.QueryRow(t.Context(), "MATCH ()-[r {was: 3500}]->() RETURN r", nil).Scan(&last))
	var was int64
	must(t, db.QueryRow(t.Context(), "WITH $r AS r RETURN r.was", map[string]any{"r": last}).Scan(&was))
	if last.ID != 3500 || was != 3500 {
		t.Errorf("relationship 3500 has the id %d, and as a parameter means %d", last.ID, was)
	}
	if db.QueryRow(t.Context(), "WITH $r AS r RETURN r.was", map[string]any{"r": first}).Scan(&was) == nil {
		t.Errorf("a deleted relationship has come to mean %d", was)
	}
	must(t, db.Check(t.Context()))
}
