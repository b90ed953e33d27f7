package apitest

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cgdb/cgdb"
)

// expect runs a statement, whose error must match want.
func expect(t *testing.T, s *cgdb.Session, statement string, want error) {
	t.Helper()
	if _, err := s.Exec(t.Context(), statement, nil); !errors.Is(err, want) {
		t.Fatalf("%s: got %v, want %v", statement, err, want)
	}
}

func expectNodes(t *testing.T, s *cgdb.Session, want int) {
	t.Helper()
	var got int
	if err := s.QueryRow(t.Context(), "MATCH (n) RETURN count(n)", nil).Scan(&got); err != nil || got != want {
		t.Fatalf("%d nodes (%v), want %d", got, err, want)
	}
}

func TestOptionsOfASessionAreItsAlone(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.csv"), []byte("1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const large, load = "UNWIND range(1, 200000) AS i RETURN size(collect(toString(i)))", "LOAD CSV FROM 'a.csv' AS row RETURN row"
	db := open(t)
	expect(t, db.Session(cgdb.WithMemory(1<<20)), large, cgdb.ErrLimit)
	expect(t, db.Session(cgdb.WithTimeout(time.Nanosecond)), large, context.DeadlineExceeded)
	expect(t, db.Session(cgdb.ReadOnly()), "CREATE ()", cgdb.ErrReadOnly)
	expect(t, db.Session(cgdb.WithFiles(dir)), load, nil)
	expect(t, db.Session(cgdb.WithFiles(filepath.Join(dir, "absent"))), load, cgdb.ErrArgument)

	plain := db.Session()
	expect(t, plain, large, nil)
	expect(t, plain, "CREATE ()", nil)
	expect(t, plain, load, cgdb.ErrInput)
}

func TestReadOnlyTransactionHoldsUpNoWriter(t *testing.T) {
	db := open(t)
	reader, writer := db.Session(), db.Session()
	expect(t, reader, "begin transaction read only", nil)
	expect(t, writer, "CREATE ()", nil)
	expectNodes(t, reader, 0)
	expect(t, reader, "CREATE ()", cgdb.ErrReadOnly)
	expect(t, reader, "BEGIN", cgdb.ErrTransaction)
	expect(t, reader, "COMMIT", nil)
	expectNodes(t, reader, 1)
	expect(t, reader, "BEGIN READ", cgdb.ErrSyntax)
}

func TestImportJoinsTheSessionsTransaction(t *testing.T) {
	s := open(t).Session()
	expect(t, s, "BEGIN", nil)
	if _, err := s.Import(t.Context(), []string{"-"}, cgdb.ImportOptions{Format: "csv", Stdin: strings.NewReader("source,target\n1,2\n")}); err != nil {
		t.Fatal(err)
	}
	summary, err := s.Export(t.Context(), filepath.Join(t.TempDir(), "out.graphml"), cgdb.ExportOptions{})
	if err != nil || summary.Relationships != 1 {
		t.Fatal(summary, err)
	}
	expect(t, s, "ROLLBACK", nil)
	expectNodes(t, s, 0)
}

func TestIdleWriterIsRolledBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := open(t)
		var log strings.Builder
		idler := db.Session(cgdb.WithIdleTimeout(time.Minute), cgdb.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
		expect(t, idler, "BEGIN", nil)
		for range 3 { // neither statements nor the reading of rows are idleness
			time.Sleep(50 * time.Second)
			expect(t, idler, "CREATE ()", nil)
		}
		rows, err := idler.Query(t.Context(), "MATCH (n) RETURN n", nil)
		if err != nil {
			t.Fatal(err)
		}
		for rows.Next() {
			time.Sleep(50 * time.Second)
		}
		if err := rows.Err(); err != nil {
			t.Fatal(err)
		}

		start := time.Now()
		expect(t, db.Session(), "CREATE ()", nil)
		if waited := time.Since(start); waited < time.Minute || waited > 70*time.Second {
			t.Errorf("the next writer waited %v", waited)
		}
		expect(t, idler, "CREATE ()", sql.ErrTxDone) // it must not commit by itself
		if failure, ok := errors.AsType[*cgdb.Error](idler.Commit(t.Context())); !ok || failure.Detail != "IdleTimeout" {
			t.Errorf("the commit gave %v", failure)
		}
		expectNodes(t, idler, 1)
		if !strings.Contains(log.String(), "rolled back an idle transaction") {
			t.Errorf("the log is %s", &log)
		}
	})
}
