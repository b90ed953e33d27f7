package durability

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cgdb/cgdb"
)

const writers = 32

// runner runs a statement, and gives the first column of its rows.
type runner func(statement string, params cgdb.Params) ([]int64, error)

// rows is what the Go API and a server's client both give.
type rows interface {
	Next() bool
	Values() ([]any, error)
	Close() error
}

func runnerOf[R rows](ctx context.Context, query func(context.Context, string, cgdb.Params) (R, error)) runner {
	return func(statement string, params cgdb.Params) (column []int64, err error) {
		found, err := query(ctx, statement, params)
		if err != nil {
			return nil, err
		}
		for err == nil && found.Next() {
			var row []any
			if row, err = found.Values(); err == nil {
				column = append(column, row[0].(int64))
			}
		}
		return column, cmp.Or(found.Close(), err)
	}
}

// ledger is a load for many writers at once, with all that they and the readers have been told. Each commit adds a
// numbered node and edge, and counts them in a total, under an index and a live clustering.
type ledger struct {
	acknowledged [writers]int64 // each writer numbers its commits from 0
	totalSeen    atomic.Int64
	tags         sync.Map // those that a MERGE has made or found
}

func newLedger(t *testing.T, db *cgdb.DB) *ledger {
	t.Helper()
	must(t, importEdges(t.Context(), db, rand.New(rand.NewPCG(7, 7)), 8*workloadNodes))
	for _, statement := range []string{
		"CREATE INDEX FOR (e:Entry) ON (e.writer)",
		"CREATE CONSTRAINT FOR (t:Tag) REQUIRE t.name IS UNIQUE",
		"CREATE (:Node {id: -1, total: 0})",
		"CALL louvain.write('community', {live: true})",
	} {
		_, err := db.Exec(t.Context(), statement, nil)
		must(t, err)
	}
	return new(ledger)
}

// add makes a writer's next commit, as one statement or as several. Now and then it first merges a tag that the other
// writers want at about the same time, so that most of them change nothing.
func (l *ledger) add(run runner, writer int, random *rand.Rand) error {
	const (
		node = "MATCH (t:Node {id: -1}) SET t.total = t.total + 1 CREATE (:Entry {writer: $writer, number: $number})"
		edge = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE {writer: $writer, number: $number}]->(b)"
	)
	number := l.acknowledged[writer]
	params := cgdb.Params{"writer": writer, "number": number, "a": random.IntN(workloadNodes), "b": random.IntN(workloadNodes)}
	statements := []string{node + " WITH t " + edge}
	switch random.IntN(8) {
	case 0:
		statements = []string{"BEGIN", node, edge, "COMMIT"}
	case 1, 2:
		tag := l.totalSeen.Load()
		if _, err := run("MERGE (:Tag {name: $tag})", cgdb.Params{"tag": tag}); err != nil {
			return err
		}
		l.tags.Store(tag, true)
	}
	for _, statement := range statements {
		if _, err := run(statement, params); err != nil {
			return err
		}
	}
	l.acknowledged[writer]++
	return nil
}

// look reads the total. It is for one goroutine.
func (l *ledger) look(run runner) error {
	total, err := run("MATCH (t:Node {id: -1}) RETURN t.total", nil)
	if err == nil {
		l.totalSeen.Store(max(l.totalSeen.Load(), total[0]))
	}
	return err
}

// verify checks that nothing acknowledged or seen is lost, and that no commit is there in part. Each writer may have
// up to inDoubt more commits than it was told of, which then count as acknowledged.
func (l *ledger) verify(t *testing.T, run runner, inDoubt int64) {
	t.Helper()
	column := func(statement string) []int64 {
		t.Helper()
		found, err := run(statement, nil)
		must(t, err)
		return found
	}
	var total int64
	for _, pattern := range []string{"(e:Entry)", "()-[e:EDGE]->() WHERE e.writer IS NOT NULL"} {
		var stored [writers]int64
		for _, key := range column("MATCH " + pattern + " RETURN e.number * 100 + e.writer AS key ORDER BY key") {
			if writer := key % 100; key/100 != stored[writer] {
				t.Fatalf("in %s, writer %d's commit %d follows its %d", pattern, writer, key/100, stored[writer]-1)
			}
			stored[key%100]++
		}
		total = 0
		for writer, count := range stored {
			if told := l.acknowledged[writer]; count < told || count > told+inDoubt {
				t.Fatalf("writer %d has %d of %s, and should have %d", writer, count, pattern, told)
			}
			total += count
		}
		l.acknowledged, inDoubt = stored, 0
	}
	if counted := column("MATCH (t:Node {id: -1}) RETURN t.total")[0]; counted != total || counted < l.totalSeen.Load() {
		t.Fatalf("the total is %d after %d commits, and a reader saw %d", counted, total, l.totalSeen.Load())
	}
	if pending := column("CALL clustering.list() YIELD pendingChanges RETURN pendingChanges")[0]; pending != 0 {
		t.Fatalf("the live clustering has %d pending changes", pending)
	}
	for _, tag := range column("MATCH (t:Tag) RETURN t.name") {
		l.tags.Delete(tag)
	}
	for tag := range l.tags.Range {
		t.Fatalf("the tag %d was merged, and is lost", tag)
	}
}
