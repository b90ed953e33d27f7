package durability

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/cgdb/cgdb"
)

// Release 0.1.0 wrote this sample and its backup. It has 5,000 Account nodes under the constraint ids, whose index has
// several leaves and a patch; the index towns; and a chain of 100 PAID relationships, with tx from 0 and at = tx / 10.
const releasedIndexes = "testdata/format-1-indexes"

func TestReleasedIndexesWorkBesideNewOnes(t *testing.T) {
	backup, err := os.ReadFile(releasedIndexes + ".backup")
	must(t, err)
	for _, dir := range []string{copyOf(t, releasedIndexes), restored(t, backup)} {
		db := open(t, dir)
		must(t, db.Check(t.Context()))
		for _, statement := range []string{
			"CREATE INDEX times FOR ()-[r:PAID]-() ON (r.at)",
			"CREATE CONSTRAINT payments FOR ()-[r:PAID]-() REQUIRE (r.at, r.tx) IS UNIQUE",
			"MATCH ()-[r:PAID]->() WHERE r.at < 3 DELETE r",
		} {
			_, err := db.Exec(t.Context(), statement, nil)
			must(t, err)
		}
		var later bytes.Buffer
		must(t, db.Backup(t.Context(), &later))
		must(t, db.Close())
		useIndexes(t, open(t, dir))
		useIndexes(t, open(t, restored(t, later.Bytes())))
	}
}

func useIndexes(t *testing.T, db *cgdb.DB) {
	must(t, db.Check(t.Context()))
	expectValue(t, db, "SHOW INDEXES YIELD name, entries RETURN collect([name, entries])", "[['ids', 5000], ['payments', 70], ['times', 70], ['towns', 10]]")
	expectValue(t, db, "MATCH (n:Account) WHERE n.id IN [-1, 2048, 4999] RETURN count(*)", "2")
	expectValue(t, db, "MATCH (n {town: 'town1'}) RETURN sum(n.id)", "25")
	expectValue(t, db, "MATCH (a)-[r:PAID]->(b) WHERE r.at <= 3 RETURN [min(a.id), max(b.id)]", "[30, 40]")
	for _, statement := range []string{"CREATE (:Account {id: 4998})", "CREATE ()-[:PAID {at: 9, tx: 99}]->()"} {
		if _, err := db.Exec(t.Context(), statement, nil); !errors.Is(err, cgdb.ErrUnique) {
			t.Errorf("%s: got %v", statement, err)
		}
	}
}
