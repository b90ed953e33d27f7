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
		"(h:N {id: 0})-[r]->(l:N) WHERE l.id IN [7, 5, 7, null, 'x']",
		"(h:N {id: 0})-[r]->(l:N) WHERE l.id IN range(0, 500)",
		"(h:N {id: 0})-[r]->()-->(l:N {id: 5})",
		"(h:N {id: 0})-[r]-()--(l:N {id: 5})",
		"(h:N {id: 0})-[r]->()<-[:A]-()<-[:A]-(l:N {id: 5})",
		"(h:N {id: 7})<--()-[r]->(l:N {id: 5})",
		"(h:N {id: 0}), (l:N {id: 9}) WITH h, l MATCH (h)-[r]->()-->()-->(l)",
		"(h:N) WHERE h.id < 3 OPTIONAL MATCH (h)-[r]-(l:N {id: h.id + 4})",
	} {
		text := "MATCH " + pattern + " RETURN id(h), id(r), id(l)"
		got, want := db.rows(text), db.with(plan.Settings{NoRewrites: true, NoIndexes: true}).rows(text)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestAHopFromAHubIsApproached(t *testing.T) {
	db := newHubDB(t)
	for _, text := range []string{
		"MATCH (h:N {id: 0})-[r]->(l:N {id: 6}) RETURN r",
		"MATCH (h:N {id: 0})-[r]->()-->()-->(l:N {id: 6}) RETURN r",
		"MERGE (h:N {id: 0})-[:A]->(l:N {id: 6})",
	} {
		if described := db.plan(text); !strings.Contains(described, "toward (l)") {
			t.Errorf("%s has the plan\n%s", text, described)
		}
	}
}
