package apitest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cgdb/cgdb"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func open(t testing.TB, options ...cgdb.Option) *cgdb.DB {
	t.Helper()
	db, err := cgdb.OpenTemporary(options...)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

type querier interface {
	Exec(context.Context, string, cgdb.Params) (cgdb.Result, error)
	QueryRow(context.Context, string, cgdb.Params) *cgdb.Row
}

func run(t testing.TB, in querier, statement string) cgdb.Result {
	t.Helper()
	result, err := in.Exec(t.Context(), statement, nil)
	check(t, err)
	return result
}

func fail(t *testing.T, in querier, statement string, want error) {
	t.Helper()
	_, err := in.Exec(t.Context(), statement, nil)
	wantError(t, err, want)
}

func one[T any](t testing.TB, in querier, statement string) (v T) {
	t.Helper()
	check(t, in.QueryRow(t.Context(), statement, nil).Scan(&v))
	return v
}

const (
	countNodes = "MATCH (n) RETURN count(*)"
	failsLate  = "UNWIND [2, 1, 0] AS x CREATE (:Undone {k: 1 / x})"
	endless    = "UNWIND range(1, 1000000000000) AS x WITH x WHERE x < 0 RETURN x"
)

func TestUpdateIsAllOrNothing(t *testing.T) {
	db, refused := open(t), errors.New("refused")
	wantError(t, db.Update(t.Context(), func(tx *cgdb.Tx) error {
		run(t, tx, "CREATE ()")
		equal(t, []int{one[int](t, tx, countNodes), one[int](t, db, countNodes)}, []int{1, 0})
		return refused
	}), refused)
	func() {
		defer func() { equal(t, recover(), "own") }()
		check(t, db.Update(t.Context(), func(tx *cgdb.Tx) error {
			run(t, tx, "CREATE ()")
			panic("own")
		}))
	}()
	fail(t, db, failsLate, cgdb.ErrArithmetic)
	equal(t, one[int](t, db, countNodes), 0)
	run(t, db, "CREATE ()") // the writer's place is free again
}

func TestSession(t *testing.T) {
	db := open(t)
	s := db.Session()
	fail(t, db, "BEGIN", cgdb.ErrTransaction)
	fail(t, s, "COMMIT", cgdb.ErrTransaction)
	run(t, s, "/* first */ begin;")
	fail(t, s, "BEGIN", cgdb.ErrTransaction)
	run(t, s, "CREATE (:Kept {k: 1})-[:T]->()")
	fail(t, s, failsLate, cgdb.ErrArithmetic)
	fail(t, s, "COMMIT now", cgdb.ErrSyntax)
	schema, err := s.Schema(t.Context())
	check(t, err)
	equal(t, fmt.Sprint(schema), "{2 1 [Kept] [T] [k] []}")
	run(t, s, "COMMIT")
	for _, end := range []func(){func() { run(t, s, "ROLLBACK") }, s.Close} {
		run(t, s, "BEGIN")
		run(t, s, "CREATE ()")
		end()
		equal(t, s.InTransaction(), false)
	}
	equal(t, one[int](t, db, countNodes), 2)
}

func TestRowsKeepTheirSnapshotAndEndWithTheirTransaction(t *testing.T) {
	db := open(t)
	tx, err := db.Begin(t.Context())
	check(t, err)
	run(t, tx, "UNWIND range(1, 3000) AS k CREATE ({k: k})")
	rows, err := tx.Query(t.Context(), "MATCH (n) RETURN n.k", nil)
	check(t, err)
	sum := 0
	for rows.Next() {
		var k int
		check(t, rows.Scan(&k))
		sum += k
		if k%1000 == 1 {
			run(t, tx, "MATCH (n) SET n.k = 0 WITH count(*) AS c CREATE ({k: 1})")
		}
	}
	check(t, rows.Err())
	equal(t, sum, 3000*3001/2)

	rows, err = tx.Query(t.Context(), "MATCH (n) RETURN n", nil)
	check(t, err)
	rows.Next()
	check(t, tx.Commit())
	wantError(t, rows.Scan(new(any)), cgdb.ErrTransaction)
	equal(t, rows.Next(), false)
	wantError(t, rows.Close(), cgdb.ErrTransaction)
	fail(t, tx, "CREATE ()", cgdb.ErrTransaction)
	wantError(t, tx.Commit(), cgdb.ErrTransaction)
}

func TestReadersSeeWholeCommits(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:A {n: 0}), (:B {n: 0})")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 100 {
				run(t, db, "MATCH (a:A), (b:B) SET a.n = a.n + 1, b.n = b.n - 1")
				check(t, db.View(t.Context(), func(tx *cgdb.Tx) error {
					equal(t, one[int](t, tx, "MATCH (a:A) RETURN a.n"), one[int](t, tx, "MATCH (b:B) RETURN -b.n"))
					fail(t, tx, "CREATE ()", cgdb.ErrReadOnly)
					return nil
				}))
			}
		})
	}
	group.Wait()
	equal(t, one[int](t, db, "MATCH (a:A) RETURN a.n"), 400)
}

func TestStatementsStop(t *testing.T) {
	db := open(t, cgdb.WithTimeout(20*time.Millisecond))
	fail(t, db, endless, cgdb.ErrLimit)
	fail(t, db, "CREATE () WITH 1 AS one "+endless, context.DeadlineExceeded)

	db = open(t, cgdb.WithMemory(1<<20))
	fail(t, db, "UNWIND range(1, 1000000000000) AS x RETURN collect(x)", cgdb.ErrLimit)
	_, err := db.Query(t.Context(), "CREATE (n) WITH n UNWIND range(1, 10000) AS x RETURN n", nil)
	wantError(t, err, cgdb.ErrLimit)
	equal(t, one[int](t, db, countNodes), 0)

	ctx, cancel := context.WithCancel(t.Context())
	rows, err := db.Query(ctx, "UNWIND range(1, 1000000000000) AS x RETURN x", nil)
	check(t, err)
	equal(t, rows.Next(), true)
	cancel()
	equal(t, rows.Next(), false)
	wantError(t, rows.Err(), context.Canceled)
	equal(t, one[int](t, db, "UNWIND range(1, 1000000000000) AS x RETURN x"), 1)
}

func TestCareOfTheStore(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	db, err := cgdb.Open(filepath.Join(dir, "first"))
	check(t, err)
	equal(t, run(t, db, "CREATE (:A {k: 1})-[:T]->()").String(), "created 2 nodes, created 1 relationship, set 1 property, added 1 label")
	_, err = cgdb.Open(filepath.Join(dir, "first"))
	wantError(t, err, cgdb.ErrLocked)
	var backup bytes.Buffer
	check(t, errors.Join(db.Vacuum(ctx), db.Check(ctx), db.Backup(ctx, &backup), db.Close()))
	fail(t, db, countNodes, cgdb.ErrTransaction)

	check(t, cgdb.Restore(ctx, &backup, filepath.Join(dir, "second")))
	db, err = cgdb.Open(filepath.Join(dir, "second"), cgdb.ReadOnly())
	check(t, err)
	equal(t, one[int](t, db, countNodes), 2)
	fail(t, db, "CREATE ()", cgdb.ErrReadOnly)
	check(t, db.Close())
}

func TestNoticeOfPendingChanges(t *testing.T) {
	db := open(t)
	const read = "MATCH (n) RETURN n.group"
	run(t, db, "CREATE (a)-[:T]->()-[:T]->()-[:T]->(a)")
	run(t, db, "CALL louvain.write('group')")
	equal(t, len(run(t, db, read).Notices), 0)
	run(t, db, "MATCH (a), (b) WHERE id(a) = 0 AND id(b) = 1 CREATE (a)-[:T]->(b)")
	equal(t, run(t, db, read).Notices, []string{"clustering 'group' has 1 pending change; CALL recluster('group') brings it up to date"})
	equal(t, len(run(t, db, countNodes).Notices), 0)
	for _, statement := range []string{"MATCH (n) RETURN n", "MATCH (n) RETURN n, n.group", "CALL community.hierarchy('group')"} {
		rows, err := db.Query(t.Context(), statement, nil)
		check(t, err)
		check(t, rows.Close())
		equal(t, len(rows.Result().Notices), 1)
	}
	run(t, db, "CALL recluster('group')")
	equal(t, len(run(t, db, read).Notices), 0)
}

func TestManyStatementsTurnOverThePlanCache(t *testing.T) {
	db := open(t)
	for i := range 400 {
		equal(t, one[int](t, db, fmt.Sprintf("RETURN %1000d", i%200)), i%200)
	}
}

func BenchmarkRow(b *testing.B) {
	rows, err := open(b).Query(b.Context(), "UNWIND range(1, 1000000000000) AS x RETURN x, -x", nil)
	check(b, err)
	defer rows.Close()
	b.ReportAllocs()
	var x, y int64
	for b.Loop() {
		if !rows.Next() || rows.Scan(&x, &y) != nil {
			b.Fatal(rows.Err())
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	db := open(b)
	run(b, db, "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE")
	run(b, db, "UNWIND range(0, 9999) AS i CREATE (:Node {id: i, community: i % 7})")
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		var community int64
		if err := db.QueryRow(b.Context(), "MATCH (n:Node {id: $id}) RETURN n.community", cgdb.Params{"id": i % 10000}).Scan(&community); err != nil {
			b.Fatal(err)
		}
	}
}
