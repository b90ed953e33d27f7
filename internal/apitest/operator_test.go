package apitest

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

// logBook keeps a logger's records.
type logBook struct{ bytes.Buffer }

func (b *logBook) option() cgdb.Option { return cgdb.WithLogger(slog.New(slog.NewJSONHandler(b, nil))) }

// take returns the level, message, statement and error of each record since it was last called.
func (b *logBook) take(t *testing.T) (records [][4]string) {
	t.Helper()
	if strings.Contains(b.String(), "secret") {
		t.Errorf("a value was logged: %s", b)
	}
	for line := range strings.Lines(b.String()) {
		var r struct{ Level, Msg, Statement, Error string }
		check(t, json.Unmarshal([]byte(line), &r))
		records = append(records, [4]string{r.Level, r.Msg, r.Statement, r.Error})
	}
	b.Reset()
	return records
}

func TestSlowStatementsAreLoggedWithoutValues(t *testing.T) {
	var book logBook
	db := open(t, book.option())
	run(t, db, "CREATE CONSTRAINT FOR (p:Person) REQUIRE p.name IS UNIQUE")
	equal(t, len(book.take(t)), 0)

	s := db.Session(cgdb.WithSlowThreshold(time.Nanosecond))
	const create = "/* secret */ CREATE (:Person {name: $name,\n\tpin: -1234.5, note: 'secret'}) // secret"
	const logged = "CREATE (:Person {name: $name, pin: -?, note: ?})"
	for _, kind := range []string{"", string(cgdb.ErrUnique)} {
		_, _ = s.Exec(t.Context(), create, cgdb.Params{"name": "secret"})
		equal(t, book.take(t), [][4]string{{"WARN", "slow statement", logged, kind}})
	}
	_, _ = s.Query(t.Context(), `RETURN "secret`, nil)
	equal(t, book.take(t), [][4]string{{"WARN", "slow statement", "RETURN ?", string(cgdb.ErrSyntax)}})

	rows, err := s.Query(t.Context(), "UNWIND range(1, 9) AS i RETURN i", nil)
	check(t, err)
	equal(t, len(book.take(t)), 0)
	check(t, rows.Close())
	check(t, rows.Close())
	equal(t, book.take(t), [][4]string{{"WARN", "slow statement", "UNWIND range(?, ?) AS i RETURN i", ""}})

	run(t, s, "RETURN ["+strings.Repeat("1, ", 5000)+"1]")
	if long := book.take(t)[0][2]; len(long) > 2100 || !strings.HasSuffix(long, "...") {
		t.Errorf("a long statement was logged as %d bytes", len(long))
	}
	run(t, db.Session(cgdb.WithSlowThreshold(0)), "RETURN 1")
	equal(t, len(book.take(t)), 0)
}

func TestPanicsAndVacuumsAreLogged(t *testing.T) {
	var book logBook
	db, _ := openOnDisk(t, book.option())
	check(t, db.RegisterProcedure(cgdb.Procedure{Name: "broken", Run: func(context.Context, *cgdb.Call) error { panic("secret") }}))
	fail(t, db, "CALL broken()", cgdb.ErrInternal)
	check(t, db.Vacuum(t.Context()))
	equal(t, book.take(t), [][4]string{{"ERROR", "statement failed", "CALL broken()", string(cgdb.ErrInternal)}, {"INFO", "vacuumed", "", ""}})
}

func TestStats(t *testing.T) {
	db, _ := openOnDisk(t)
	run(t, db, "CREATE (:A {x: 1})")
	run(t, db.Session(), "MERGE (:A {x: 1})")
	fail(t, db, "MATCH (a:A) RETURN 1 / (a.x - 1)", cgdb.ErrArithmetic)

	tx, err := db.Begin(t.Context())
	check(t, err)
	wait := execInBackground(t, db, "CREATE (:B)")
	eventually(t, "a writer waits", func() bool { return db.Stats().WaitingWriters == 1 })
	tx.Rollback()
	check(t, wait())
	check(t, db.Vacuum(t.Context()))

	s := db.Stats()
	equal(t, []int64{s.Statements, s.FailedStatements, s.Commits, s.FailedCommits, s.Syncs, s.Vacuums, s.WaitingWriters}, []int64{4, 1, 2, 0, 2, 1, 0})
	if s.WriterWait <= 0 || s.BytesWritten <= 0 || s.CacheBytes <= 0 || s.DataBytes <= 0 || s.DiskBytes <= 0 {
		t.Errorf("the counters are %+v", s)
	}
	equal(t, table(t, db, "CALL db.stats() YIELD statements, commits, diskBytes RETURN statements, commits, diskBytes", nil),
		[][]any{{int64(5), int64(2), s.DiskBytes}})
}
