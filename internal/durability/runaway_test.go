package durability

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

// Each of these would run or grow for ever. It must stop with a message, change nothing, and leave the database usable.
func TestRunawayStatementsStop(t *testing.T) {
	t.Parallel()
	db := temporary(t, cgdb.WithMemory(16<<20), cgdb.WithTimeout(200*time.Millisecond))
	_, err := db.Exec(t.Context(), "UNWIND range(1, 30) AS i CREATE (:Node {id: i}) WITH count(*) AS made MATCH (a), (b) CREATE (a)-[:EDGE]->(b)", nil)
	must(t, err)
	want := mustDigest(t, db)
	for _, statement := range []string{
		"UNWIND range(1, 1000000000000) AS i RETURN sum(i)",
		"UNWIND range(1, 1000000000000) AS i RETURN i ORDER BY -i",
		"UNWIND range(1, 1000000000000) AS i RETURN count(DISTINCT i)",
		"UNWIND range(1, 1000000000000) AS i CREATE (:Node {id: -i})",
		"RETURN size([i IN range(1, 1000000000000) | i])",
		"RETURN reduce(s = 'x', i IN range(1, 100) | s + s)",
		"MATCH (a), (b), (c), (d), (e), (f), (g), (h) RETURN collect([a, b, c, d, e, f, g, h])",
		"MATCH p = (a)-[*]->(b) RETURN collect(p)",
		"MATCH (a)-[*]-(b) RETURN count(*)",
		"RETURN " + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000),
	} {
		_, err := db.Exec(t.Context(), statement, nil)
		if !errors.Is(err, cgdb.ErrLimit) && !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%.80s gave %.200v", statement, err)
		}
	}
	if mustDigest(t, db) != want {
		t.Error("a failed statement changed the database")
	}
}
