package exec

import (
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/query/plan"
)

// newHubDB has hubs at nodes 0 and 1, with a loop and parallel edges, and indexes that are not unique.
func newHubDB(t *testing.T) *testDB {
	return newTestDB(t, "CREATE INDEX FOR (n:N) ON (n.id)", "CREATE INDEX FOR (n:N) ON (n.half)", "CREATE INDEX FOR (n:N) ON (n.row, n.seat)",
		"UNWIND range(0, 1199) AS i CREATE (:N {id: i, half: i % 2, row: i / 40, seat: i % 40})", "CREATE (:N {id: 5}), (:Other {id: 5})",
		"MATCH (h:N {id: 0}), (n) CREATE (h)-[:A]->(n)", "MATCH (h:N {id: 1}), (n:N) WHERE n.id % 3 > 0 CREATE (h)<-[:B]-(n)",
		"MATCH (a:N), (b:N {id: a.id + 1}) CREATE (a)-[:A]->(b)")
}

func TestAHopFromAHubGivesTheSameRowsWhenApproached(t *testing.T) {
	db := newHubDB(t)
	for _, pattern := range []string{
		"(h:N {id: 0})-[r]->(l:N {id: 5})",
		"(h:N {id: 0})-[r]-(l:N {id: 0})",
		"(h:N {id: 0})-[r]-(l:N {id: 1})",
		"(h:N {id: 1})<-[r:B]-(l:N {id: 5.0})",
		"(h:N {id: 0})-[r]->(l:N {id: null})",
		"(h:N {id: 0})-[r]->(l {id: 5})",
		"(h:N {id: 0})-[r]->(l:N {half: 1})",
		"(h:N {id: 0})-[r]->(l:N {row: 2, seat: 3})",
		"(h:N {id: 0})-[r]->(l:N {row: null, seat: 3})",
		"(h:N {id: 0})-[r]->(l:N) WHERE l.id IN [7, 5, 7, null, 'x']",
		"(h:N {id: 0})-[r]->(l:N) WHERE l.id IN range(0, 500)",
		"(h:N {id: 0})-[r]->()-->(l:N {id: 5})",
		"(h:N {id: 0})-[r]-()--(l:N {id: 5})",
		"(h:N {id: 0})-[r]->()<-[:A]-()<-[:A]-(l:N {id: 5})",
		"(h:N {id: 7})<--()-[r]->(l:N {id: 5})",
		"(h:N {id: 0}), (l:N {id: 9}) WITH h, l LIMIT 9 MATCH (h)-[r]->()-->()-->(l)",
		"(h:N) WHERE h.id < 3 OPTIONAL MATCH (h)-[r]-(l:N {id: h.id + 4})",
		"(h:N {id: 0})-[r]->()-[*0..2]->(l:N {id: 5})",
		"(h:N {id: 0})-[r]->()-[*1..2]->(l:N {id: 1})",
	} {
		for _, first := range []string{"", "MATCH (h:N) WHERE h.id < 8 WITH h LIMIT 99 "} {
			sameRowsWithoutIndexes(db, first+"MATCH "+pattern+" RETURN id(h), id(r), id(l)")
		}
	}
}

func TestAWalkThroughAHubGivesTheSameTrailsWhenApproached(t *testing.T) {
	db := newHubDB(t)
	for _, pattern := range []string{
		"(h:N {id: 0})-[*0..1]->(l:N {id: 0})",
		"(h:N {id: 0})-[*1..3]->(l:N {id: 5})",
		"(h:N {id: 0})-[:A*3]->(l:N {id: 9})",
		"(h:N {id: 0})-[*1..2]-(l:N {id: 5})",
		"(h:N {id: 1})<-[*2..3]-(l:N {id: 1195})",
		"(h:N {id: 0})-[*1..2]->()-->(l:N {id: 9})",
		"(h:N {id: 0}) ((a)-[:A]->(b) WHERE b.id <> 7){1,4} (l:N {id: 9})",
	} {
		for _, first := range []string{"MATCH (h:N) WHERE h.id < 2", "MATCH (h:N), (l:N) WHERE h.id < 2 AND l.id IN [0, 5, 9, 1195]"} {
			sameRowsWithoutIndexes(db, first+" WITH * LIMIT 99 MATCH p = "+pattern+" RETURN [r IN relationships(p) | id(r)]")
		}
	}
}

func sameRowsWithoutIndexes(db *testDB, text string) {
	db.Helper()
	got, want := db.rows(text), db.with(plan.Settings{NoRewrites: true, NoIndexes: true}).rows(text)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		db.Errorf("%s: got %v, want %v", text, got, want)
	}
}

func TestAHopFromAHubIsApproached(t *testing.T) {
	db := newHubDB(t)
	for _, text := range []string{
		"MATCH (h:N {id: 0})-[r]->(l:N {id: 6}) RETURN r",
		"MATCH (h:N {id: 0})-[r]->()-->()-->(l:N {id: 6}) RETURN r",
		"MATCH (h:N {id: 0})-[*1..3]->(l:N {id: 6}) RETURN count(*)",
		"MERGE (h:N {id: 0})-[:A]->(l:N {id: 6})",
	} {
		if described := db.plan(text); !strings.Contains(described, "toward (l)") {
			t.Errorf("%s has the plan\n%s", text, described)
		}
	}
}
