package apitest

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

const (
	manyRows = "UNWIND range(1, 1000000000000) AS x RETURN x"
	allNodes = "MATCH (n) RETURN collect(n)"
	patience = 20 * time.Second
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// readsRunning reports whether any read has a goroutine.
func readsRunning() bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "cgdb.startStream")
}

func openOnDisk(t *testing.T, options ...cgdb.Option) (db *cgdb.DB, dir string) {
	t.Helper()
	dir = t.TempDir()
	db, err := cgdb.Open(dir, options...)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db, dir
}

// addStarted adds CALL started(), which sends on the channel that is returned.
func addStarted(t *testing.T, db *cgdb.DB) <-chan struct{} {
	t.Helper()
	started := make(chan struct{}, 8)
	check(t, db.RegisterProcedure(cgdb.Procedure{Name: "started", Run: func(context.Context, *cgdb.Call) error {
		started <- struct{}{}
		return nil
	}}))
	return started
}

// inBackground starts do, and returns what waits for its error.
func inBackground(t *testing.T, do func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- do() }()
	return func() error {
		t.Helper()
		select {
		case err := <-done:
			return err
		case <-time.After(patience):
			t.Fatal("the call never returned")
			return nil
		}
	}
}

func execInBackground(t *testing.T, in querier, statement string) (wait func() error) {
	return inBackground(t, func() error {
		_, err := in.Exec(context.WithoutCancel(t.Context()), statement, nil)
		return err
	})
}

func TestCancellingBeginRollsBack(t *testing.T) {
	db := open(t)
	started := addStarted(t, db)
	ctx, cancel := context.WithCancel(t.Context())
	tx, err := db.Begin(ctx)
	check(t, err)
	run(t, tx, "CREATE ()")
	rows, err := tx.Query(t.Context(), manyRows, nil)
	check(t, err)
	running := execInBackground(t, tx, "CREATE () WITH 1 AS one CALL started() "+endless)
	<-started
	next := execInBackground(t, db, "CREATE (:Next)")
	cancel()
	check(t, next())
	equal(t, one[int](t, db, countNodes), 1)
	equal(t, rows.Next(), false)
	_, late := tx.Exec(t.Context(), "RETURN 1", nil)
	for _, err := range []error{running(), rows.Err(), late, tx.Commit()} {
		for _, want := range []error{sql.ErrTxDone, context.Canceled, cgdb.ErrTransaction} {
			wantError(t, err, want)
		}
	}
}

func TestAnEndedTransactionIsErrTxDone(t *testing.T) {
	db := open(t)
	for _, end := range []func(*cgdb.Tx){(*cgdb.Tx).Rollback, func(tx *cgdb.Tx) { check(t, tx.Commit()) }} {
		tx, err := db.Begin(t.Context())
		check(t, err)
		rows, err := tx.Query(t.Context(), manyRows, nil)
		check(t, err)
		end(tx)
		eventually(t, "the unread rows have stopped", func() bool { return !readsRunning() })
		wantError(t, rows.Err(), sql.ErrTxDone)
		fail(t, tx, "CREATE ()", sql.ErrTxDone)
		wantError(t, tx.QueryRow(t.Context(), "RETURN 1", nil).Scan(new(int)), sql.ErrTxDone)
		wantError(t, tx.Commit(), sql.ErrTxDone)
	}
	wantError(t, db.QueryRow(t.Context(), "MATCH (n) RETURN n", nil).Scan(new(any)), sql.ErrNoRows)
}

func TestWaitingToWriteHonoursTheContext(t *testing.T) {
	db, _ := openOnDisk(t)
	started := addStarted(t, db)
	tx, err := db.Begin(t.Context())
	check(t, err)
	running := execInBackground(t, tx, "CREATE () WITH 1 AS one CALL started() "+endless)
	<-started
	exec := func(in querier, statement string) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := in.Exec(ctx, statement, nil)
			return err
		}
	}
	update := func(ctx context.Context) error { return db.Update(ctx, func(*cgdb.Tx) error { return nil }) }
	for _, wait := range []func(context.Context) error{
		update, db.Vacuum, exec(db, "CREATE ()"), exec(db.Session(), "BEGIN"), exec(tx, "CREATE ()"), exec(tx, "RETURN 1"),
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		wantError(t, wait(ctx), context.DeadlineExceeded)
		cancel()
	}
	tx.Rollback()
	wantError(t, running(), sql.ErrTxDone)
}

func TestASessionOutlivesTheContextOfItsBegin(t *testing.T) {
	db := open(t)
	session := db.Session()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := session.Exec(ctx, "BEGIN", nil)
	check(t, err)
	cancel()
	run(t, session, "CREATE ()")
	run(t, session, "COMMIT")
	equal(t, one[int](t, db, countNodes), 1)
}

func TestCancellingFreesUnreadRowsAndOldCopies(t *testing.T) {
	db, dir := openOnDisk(t)
	copies := func() int {
		paths, err := filepath.Glob(filepath.Join(dir, "data-*"))
		check(t, err)
		return len(paths)
	}
	run(t, db, "CREATE ({k: 1})")
	ctx, cancel := context.WithCancel(t.Context())
	var unread []*cgdb.Rows
	for _, statement := range []string{manyRows, "MATCH (n) RETURN n", countNodes, countNodes, allNodes, allNodes} { // a second run is brief
		rows, err := db.Query(ctx, statement, nil)
		check(t, err)
		unread = append(unread, rows)
	}
	row := db.QueryRow(ctx, countNodes, nil)
	wantError(t, db.View(ctx, func(tx *cgdb.Tx) error {
		check(t, db.Vacuum(t.Context()))
		equal(t, copies(), 2)
		cancel()
		eventually(t, "the old copy has gone", func() bool { return copies() == 1 && !readsRunning() })
		return tx.QueryRow(t.Context(), countNodes, nil).Scan(new(int))
	}), context.Canceled)
	for _, rows := range unread {
		equal(t, rows.Next(), false)
		wantError(t, rows.Err(), context.Canceled)
	}
	wantError(t, row.Scan(new(int)), context.Canceled)
}

func TestTheTimeOutStopsUnreadRows(t *testing.T) {
	rows, err := open(t, cgdb.WithTimeout(300*time.Millisecond)).Query(t.Context(), manyRows, nil)
	check(t, err)
	eventually(t, "the rows have stopped", func() bool { return !readsRunning() })
	equal(t, rows.Next(), false)
	wantError(t, rows.Err(), cgdb.ErrLimit)
}

func TestRowsThatAProcedureLeavesOpenStop(t *testing.T) {
	db := open(t)
	check(t, db.RegisterProcedure(cgdb.Procedure{Name: "careless", Run: func(ctx context.Context, call *cgdb.Call) error {
		_, err := call.Tx.Query(context.WithoutCancel(ctx), manyRows, nil)
		return err
	}}))
	run(t, db, "CALL careless()")
	eventually(t, "the rows have stopped", func() bool { return !readsRunning() })
}

// slowFile is a file without end, or a disk that is slow until the database has been closed.
type slowFile struct {
	reached func()
	closed  <-chan struct{}
}

func (f slowFile) Read(p []byte) (int, error) {
	f.reached()
	<-f.closed
	return copy(p, strings.Repeat("1 2\n", len(p)/4+1)[:max(len(p)/4*4, 4)]), nil
}

func (f slowFile) Write(p []byte) (int, error) {
	f.reached()
	<-f.closed
	return len(p), nil
}

func TestCloseStopsEverything(t *testing.T) {
	db, dir := openOnDisk(t)
	ctx := context.WithoutCancel(t.Context())
	run(t, db, "UNWIND range(1, 20000) AS i CREATE (:Node {id: i, name: 'node ' + i})")
	started, closed := addStarted(t, db), make(chan struct{})
	var reached sync.WaitGroup
	file := func() io.ReadWriter {
		reached.Add(1)
		return slowFile{sync.OnceFunc(reached.Done), closed}
	}
	tx, err := db.Begin(ctx)
	check(t, err)
	rows, err := db.Query(ctx, manyRows, nil)
	check(t, err)
	edges, export, backup := file(), file(), file()
	calls := []func() error{
		execInBackground(t, db, "CALL started() "+endless),
		execInBackground(t, tx, "CREATE () WITH 1 AS one CALL started() "+endless),
		execInBackground(t, db, "CREATE ()"),
		inBackground(t, func() error { return db.Vacuum(ctx) }),
		inBackground(t, func() error { return db.Backup(ctx, backup) }),
		inBackground(t, func() error {
			_, err := db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Stdin: edges})
			return err
		}),
		inBackground(t, func() error {
			_, err := db.Export(ctx, "-", cgdb.ExportOptions{Format: "graphml", Stdout: export})
			return err
		}),
	}
	<-started
	<-started
	reached.Wait()
	check(t, inBackground(t, db.Close)())
	close(closed)
	eventually(t, "the unread rows have stopped", func() bool { return !readsRunning() })
	for i, wait := range append(calls, rows.Err, tx.Commit) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			err := wait()
			wantError(t, err, cgdb.ErrTransaction)
			wantError(t, err, sql.ErrConnDone)
		})
	}
	db, err = cgdb.Open(dir)
	check(t, err)
	equal(t, one[int](t, db, countNodes), 20000)
	check(t, db.Close())
}

// Whenever the cancellation comes, a transaction is kept if and only if Update says so.
func TestCancellingAtAnyMoment(t *testing.T) {
	db, _ := openOnDisk(t)
	kept := 0
	for i := range 200 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*10*time.Microsecond)
		rows, err := db.Query(ctx, "MATCH (n) RETURN n", nil)
		if err == nil {
			err = db.Update(ctx, func(tx *cgdb.Tx) error {
				return tx.QueryRow(t.Context(), "CREATE (n {k: 1}) RETURN n", nil).Scan(new(any))
			})
		}
		if err == nil {
			kept++
			for err == nil && rows.Next() {
				_, err = rows.Values()
			}
		}
		if err != nil {
			wantError(t, err, context.DeadlineExceeded)
		}
		cancel()
	}
	equal(t, one[int](t, db, countNodes), kept)
	check(t, db.Check(t.Context()))
}
