package apitest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

const loginClauses = "MERGE (a:Account {id: row.account}) MERGE (d:Device {id: row.device}) CREATE (a)-[:USED {at: row.at}]->(d)"

func logins(count int) string {
	return numberedRows("account,device,at", count, func(i int) string { return fmt.Sprintf("a%d,%d,%d", i*7%500, i%301, i) })
}

func TestUsualLoadsHoldNoRowsBack(t *testing.T) {
	f := newFolderDB(t, nil)
	for _, clauses := range []string{
		loginClauses,
		loginClauses + " RETURN count(*)",
		"MERGE (a:P {id: row.a}) MERGE (b:P {id: row.b}) MERGE (a)-[r:R]->(b) SET r.w = row.w",
		"MATCH (a:P {id: row.a}), (b:Q {id: row.b}) CREATE (a)-[:R]->(b)",
		"MERGE (a:P {id: row.a}) ON CREATE SET a.first = row.at ON MATCH SET a.n = a.n + 1 SET a.name = row.name",
		"CREATE (n:P) SET n = row, n.price = toFloat(row.price)",
		"MATCH (a:P {id: row.a}) CALL (a) { DETACH DELETE a } IN TRANSACTIONS RETURN count(*)",
		"CALL (row) { " + loginClauses + " } IN TRANSACTIONS",
	} {
		plan, _, err := f.run("EXPLAIN LOAD FROM 'a.csv' AS row " + clauses)
		if err != nil || strings.Contains(plan, "Barrier") {
			t.Errorf("%s: %s, %v", clauses, plan, err)
		}
	}
}

// UNWIND puts a barrier after every write, so it is what a LOAD that streams must agree with.
func TestStreamedLoadsAgreeWithUnwind(t *testing.T) {
	clauses := []string{
		"MERGE (x#:A {id: row.a})", "MERGE (x#:A {id: row.b})", "MERGE (x#:B {id: row.b})", "MERGE (x#:A:B {id: row.c})", "MERGE (x# {id: row.c})",
		"MERGE (x#:A {id: row.b}) ON CREATE SET x#.v = row.c", "MERGE (x#:B {id: row.a}) ON MATCH SET x#.w = row.c",
		"MERGE (x#:C {id: row.a}) ON CREATE SET x#:A", "MERGE (x#:A {v: row.a})", "CREATE (x#:B {id: row.c + 20})",
		"CREATE (x#:D {v: x0.v, w: x0.w})", "WITH * OPTIONAL MATCH (y#:B {id: row.a}) WITH *, x0 AS x#",
		"WITH *, x0 AS x# SET x0.v = row.a", "WITH *, x0 AS x# SET x0.w = coalesce(x0.v, 0) + row.a", "WITH *, x0 AS x# SET x0:B",
		"WITH *, x0 AS x# SET x0 += {id: row.c}", "WITH *, x0 AS x# CREATE (x0)-[:R {at: row.c}]->(x@)", "WITH *, x0 AS x# MERGE (x0)-[:R]->(x@)",
		"WITH *, x0 AS x# MERGE (x@)-[:S]->(x0)", "CREATE (x#:D {v: COUNT { (x0)--() }})", "WITH *, x0 AS x# WHERE x0:B",
		"WITH *, x0 AS x# CALL (row) { MERGE (:B {id: row.c}) }", "WITH *, x0 AS x# FOREACH (i IN [1] | CREATE (:A {id: row.a + 30}))",
	}
	const graph = `CALL { MATCH (n) RETURN [n:A, n:B, n:C, n:D, n.id, n.v, n.w] AS item
		UNION ALL MATCH (a)-[r]->(b) RETURN [a.id, a.v, type(r), r.at, b.id, b.v] AS item } RETURN item ORDER BY item`
	random := rand.New(rand.NewPCG(1, 2))
	var maps []string
	text := numberedRows("a,b,c", 24, func(int) string { // enough rows for a join to build its table
		a, b, c := random.IntN(16), random.IntN(16), random.IntN(16)
		maps = append(maps, fmt.Sprintf("{a: %d, b: %d, c: %d}", a, b, c))
		return fmt.Sprintf("%d,%d,%d", a, b, c)
	})
	f := newFolderDB(t, map[string]string{"t.csv": text})
	for range 200 {
		body := strings.ReplaceAll(clauses[random.IntN(5)], "#", "0")
		for i := range 1 + random.IntN(3) {
			body += " " + strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(clauses[random.IntN(len(clauses))])
		}
		var results [2]string
		for i, source := range []string{"LOAD FROM 't.csv'", "UNWIND [" + strings.Join(maps, ", ") + "]"} {
			f.expect("MATCH (n) DETACH DELETE n", "")
			f.expect("CREATE (:A {id: 1}), (:A {id: 2, v: 3})", "")
			count, _, err := f.run(source + " AS row " + body + " RETURN count(*)")
			f.check(err)
			stored, _, err := f.run(graph)
			f.check(err)
			results[i] = count + stored
		}
		if results[0] != results[1] {
			t.Fatalf("%s\n  LOAD gave %.300s\nUNWIND gave %.300s", body, results[0], results[1])
		}
	}
}

func TestInTransactions(t *testing.T) {
	f := newFolderDB(t, map[string]string{"logins.csv": logins(2500)})
	for _, call := range []string{
		"CALL (row) { % } IN TRANSACTIONS",
		"CALL { WITH row % } IN TRANSACTIONS OF 1 + 6 ROWS ON ERROR FAIL",
		"CALL (*) { % } IN 4 CONCURRENT TRANSACTIONS OF 2500 ROWS",
	} {
		result, err := f.Exec(t.Context(), ":auto LOAD FROM 'logins.csv' AS row "+strings.Replace(call, "%", loginClauses, 1), nil)
		f.check(err)
		if result.NodesCreated != 801 || result.RelationshipsCreated != 2500 || result.PropertiesSet != 3301 {
			t.Errorf("%s: %v", call, result)
		}
		f.expect("MATCH (n) CALL (n) { DETACH DELETE n } IN CONCURRENT TRANSACTIONS OF 100 ROWS RETURN count(*)", "[801]")
	}
	f.expect("UNWIND [1, 2, 3] AS i CALL (i) { CREATE (n:N {i: i}) RETURN n } IN TRANSACTIONS OF 2 ROWS RETURN n.i LIMIT 1", "[1]")
	// The rows that drive the batches see none of their writes.
	f.expect("UNWIND [1, 2] AS i MATCH (n) WITH n.i AS old, n CALL (n) { SET n.i = 9 CREATE (:M) } IN TRANSACTIONS OF 1 ROW RETURN collect(old)", "[[1 2 3 1 2 3]]")
	f.expect("MATCH (n:N) CALL (n) { CREATE (:X) } IN TRANSACTIONS OF 2 ROWS CALL (n) { MATCH (x:X) CREATE (n)-[:R]->(x) } IN TRANSACTIONS OF 2 ROWS", "")
	f.expect("MATCH (n) RETURN count(n), sum(COUNT { (n)-->() })", "[12 9]")
	f.expectError("MATCH (n:N) CALL (n) { DELETE n } IN TRANSACTIONS", "still has relationships")
	f.expectError("CALL { CREATE () } IN TRANSACTIONS OF 0 ROWS", "positive")
	f.expectError("UNWIND [1] AS i CALL { CREATE () } IN TRANSACTIONS OF i ROWS", "cannot depend")
	f.expectError("CALL { CALL { CREATE () } IN TRANSACTIONS } IN TRANSACTIONS", "inside a subquery")
	f.expectError("CALL { CREATE () } IN TRANSACTIONS ON ERROR CONTINUE", "filter them")
	f.expectError("UNWIND [1] AS i CREATE () IN TRANSACTIONS", "CALL (row) {")
	err := f.Update(t.Context(), func(tx *cgdb.Tx) error {
		_, err := tx.Exec(t.Context(), "CALL { CREATE () } IN TRANSACTIONS", nil)
		return err
	})
	if !errors.Is(err, cgdb.ErrTransaction) || !strings.Contains(err.Error(), "inside a transaction") {
		t.Errorf("inside a transaction: %v", err)
	}
}

// reopened closes the database, and checks what it left in dir.
func (f folderDB) reopened(dir string) folderDB {
	f.Helper()
	f.check(f.Close())
	db, err := cgdb.Open(dir)
	f.check(err)
	f.Cleanup(func() { db.Close() })
	f.check(db.Check(f.Context()))
	f.DB = db
	return f
}

func TestFailedBatchesLeaveTheEarlierOnesOnDisk(t *testing.T) {
	f := newFolderDB(t, map[string]string{"logins.csv": logins(2500) + ",1,1\n"})
	dir := filepath.Join(t.TempDir(), "db")
	var err error
	f.DB, err = cgdb.Open(dir, cgdb.WithFiles(f.dir))
	f.check(err)
	result, err := f.Exec(t.Context(), "LOAD FROM 'logins.csv' AS row CALL (row) { "+loginClauses+" } IN TRANSACTIONS", nil)
	if !errors.Is(err, cgdb.ErrSemantic) || !strings.Contains(err.Error(), "logins.csv:2502; 2,000 rows were committed") || result.RelationshipsCreated != 2000 {
		t.Errorf("got %v, %v", result, err)
	}
	f = f.reopened(dir)
	f.expect("MATCH ()-[r]->() RETURN count(r), max(r.at)", "[2000 1999]")
}

// These batches touch so many chunks that several go to disk together.
func TestScatteredBatchesStandAfterAFailure(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	f := folderDB{T: t}
	var err error
	f.DB, err = cgdb.Open(dir)
	f.check(err)
	f.expect("UNWIND range(0, 49999) AS i CREATE ()", "")
	_, _, err = f.run("CALL components.write('part', {live: true})")
	f.check(err)
	result, err := f.Exec(t.Context(), `UNWIND range(0, 2000) AS i CALL (i) {
		MATCH (a), (b) WHERE id(a) = i * 7919 % 50000 AND id(b) = i * 4099 % 50000 CREATE (a)-[:R {i: i, x: 1 / (i - 1234)}]->(b)
	} IN TRANSACTIONS OF 100 ROWS`, nil)
	if !errors.Is(err, cgdb.ErrArithmetic) || !strings.Contains(err.Error(), "1,200 rows were committed") || result.RelationshipsCreated != 1200 {
		t.Errorf("got %v, %v", result, err)
	}
	f = f.reopened(dir)
	f.expect("MATCH (a)-[r]->(b) WHERE a.part = b.part RETURN count(r), max(r.i)", "[1200 1199]")
	f.expect("MATCH ()-[r]->() RETURN count(r)", "[1200]")
}

func TestBatchesCommitAsTheyGoAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var f folderDB
	seen := 0
	f = newFolderDB(t, map[string]string{"logins.csv": logins(100_000)}, cgdb.WithProgress(func(stage string, done, total int64) {
		schema, err := f.Schema(t.Context())
		if err == nil && schema.Relationships > 0 && stage == "loading logins.csv" && 0 < done && done < total {
			seen = schema.Relationships
			cancel()
		}
	}))
	_, err := f.Exec(ctx, "LOAD FROM 'logins.csv' AS row CALL (row) { "+loginClauses+" } IN TRANSACTIONS", nil)
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "000 rows were committed") || seen%1000 != 0 {
		t.Errorf("saw %d relationships, and got %v", seen, err)
	}
}

func TestBatchesFitWhereOneTransactionDoesNot(t *testing.T) {
	f := newFolderDB(t, map[string]string{"logins.csv": logins(40_000)}, cgdb.WithMemory(1<<20))
	f.expectError("LOAD FROM 'logins.csv' AS row "+loginClauses, "memory budget", "IN TRANSACTIONS")
	f.expect("LOAD FROM 'logins.csv' AS row CALL (row) { "+loginClauses+" } IN TRANSACTIONS RETURN count(*)", "[40000]")
	f.expect("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS RETURN count(*)", "[40000]")
}

func TestLiveClusteringsFollowEachBatch(t *testing.T) {
	f := newFolderDB(t, map[string]string{"links.csv": "a,b\n1,2\n2,3\n4,5\n5,6\n3,4\n1,\n"})
	f.expect("CREATE (:N {id: 1})-[:R]->(:N {id: 0})", "")
	_, _, err := f.run("CALL components.write('part', {live: true})")
	f.check(err)
	f.expectError(`LOAD FROM 'links.csv' AS row
		CALL (row) { MERGE (a:N {id: row.a}) MERGE (b:N {id: row.b}) CREATE (a)-[:R]->(b) } IN TRANSACTIONS OF 2 ROWS`, "4 rows were committed")
	f.expect("MATCH (n) WITH n ORDER BY n.id WITH n.part AS part, collect(n.id) AS ids RETURN ids", "[[0 1 2 3]] [[4 5 6]]")
	f.check(f.Check(t.Context()))
}
