package server_test

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

const endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b "

// service is a program that has a database open and shares it.
type service struct {
	*testing.T
	db     *cgdb.DB
	server *server.Server
}

func share(t *testing.T, o server.Options, options ...cgdb.Option) *service {
	t.Helper()
	db, err := cgdb.OpenTemporary(options...)
	return serviceOf(t, db, err, o)
}

func shareDir(t *testing.T, dir string) *service {
	t.Helper()
	db, err := cgdb.Open(dir)
	return serviceOf(t, db, err, server.Options{})
}

func serviceOf(t *testing.T, db *cgdb.DB, err error, o server.Options) *service {
	t.Helper()
	s := &service{T: t, db: db}
	s.ok(err)
	s.server, err = server.Start(db, o)
	s.ok(err)
	t.Cleanup(s.stop)
	return s
}

func (s *service) stop() { s.ok(errors.Join(s.server.Close(), s.db.Close())) }

func (s *service) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *service) dial(o client.Options) *client.Conn {
	s.Helper()
	c, err := client.Dial(s.server.Dir(), o)
	s.ok(err)
	s.Cleanup(func() { c.Close() })
	return c
}

// write fails the test if a client keeps the service from writing.
func (s *service) write(statement string) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	defer cancel()
	_, err := s.db.Exec(ctx, statement, nil)
	s.ok(err)
}

func (s *service) hasNodes(want int) {
	s.Helper()
	schema, err := s.db.Schema(s.Context())
	if err != nil || schema.Nodes != want {
		s.Errorf("there are %d nodes, want %d (%v)", schema.Nodes, want, err)
	}
}

func (s *service) run(c *client.Conn, statement string) [][]any {
	s.Helper()
	rows, err := collect(c.Query(s.Context(), statement, nil))
	s.ok(err)
	return rows
}

func (s *service) fails(c *client.Conn, statement string, want error) {
	s.Helper()
	if _, err := collect(c.Query(s.Context(), statement, nil)); !errors.Is(err, want) {
		s.Errorf("%s gave %v, want %v", statement, err, want)
	}
}

type anyRows interface {
	Next() bool
	Values() ([]any, error)
	Close() error
}

func collect(rows anyRows, err error) (all [][]any, _ error) {
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		row, _ := rows.Values()
		all = append(all, row)
	}
	return all, rows.Close()
}

func TestAClientGetsWhatTheHolderGets(t *testing.T) {
	s := share(t, server.Options{})
	s.write("CREATE (:A {id: 1, at: datetime('2024-03-31T02:30[Asia/Tokyo]')})-[:T {w: 0.5}]->(:B {id: 'é'})")
	s.ok(s.db.RegisterProcedure(cgdb.Procedure{
		Name: "bank.limit", Params: []cgdb.Param{{Name: "n", Optional: true, Default: int64(math.MaxInt64)}}, Columns: []cgdb.Column{{Name: "n"}},
		Run: func(_ context.Context, call *cgdb.Call) error { return call.Yield(call.Args[0]) },
	}))
	c := s.dial(client.Options{})
	params := cgdb.Params{"p": []any{math.Inf(1), cgdb.Date{Year: 2024, Month: 2, Day: 29}, map[string]int{"a": 1}}, "unused": func() {}}
	for _, statement := range []string{
		"MATCH p = (a)-[r]->(b) RETURN p, a, r, b, $p, null, duration('P1M2DT3S')",
		"UNWIND range(1, 40000) AS i RETURN i, toString(i)",
		"RETURN range(1, 400000)", // one row in several frames
		"MATCH (n:Absent) RETURN n",
		"CALL bank.limit()",
		"RETURN 1 +\n  nope", "RETURN '\xff' +", "RETURN $missing", "UNWIND [1, 0] AS i RETURN 1 / i", "CALL louvian()", "COMMIT",
	} {
		want, wantErr := collect(s.db.Session().Query(t.Context(), statement, params))
		got, err := collect(c.Query(t.Context(), statement, params))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %.500s", statement, diff)
		}
		wantKnown, _ := errors.AsType[*cgdb.Error](wantErr)
		known, _ := errors.AsType[*cgdb.Error](err)
		if diff := cmp.Diff(wantKnown, known, cmpopts.IgnoreFields(cgdb.Error{}, "Cause")); diff != "" || (err == nil) != (wantErr == nil) {
			t.Errorf("%s gave %v: %s", statement, err, diff)
		}
	}
	procedures, err := c.Procedures(t.Context())
	s.ok(err)
	if diff := cmp.Diff(s.db.Procedures(), procedures, cmpopts.IgnoreFields(cgdb.Procedure{}, "Run"), cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}

func TestEachSessionHasItsOwnLimits(t *testing.T) {
	var holderReports atomic.Int64
	s := share(t, server.Options{}, cgdb.WithProgress(func(string, int64, int64) { holderReports.Add(1) }))
	s.fails(s.dial(client.Options{Timeout: 20 * time.Millisecond}), endless+"RETURN sum(a % b)", context.DeadlineExceeded)
	const hungry = "UNWIND range(1, 200000) AS i RETURN size(collect(toString(i)))"
	s.fails(s.dial(client.Options{Memory: 1 << 20}), hungry, cgdb.ErrLimit)
	reader := s.dial(client.Options{ReadOnly: true})
	s.fails(reader, "CREATE ()", cgdb.ErrReadOnly)
	if err := reader.Vacuum(t.Context()); !errors.Is(err, cgdb.ErrReadOnly) {
		t.Error(err)
	}
	plain := s.dial(client.Options{})
	s.run(plain, hungry)
	s.run(plain, "CREATE ()-[:T]->()")
	s.run(plain, "CALL louvain.write('c')")
	if holderReports.Load() > 0 {
		t.Error("a client's progress went to the holder")
	}
}

func TestCancellingStopsOnlyTheStatement(t *testing.T) {
	s := share(t, server.Options{})
	c := s.dial(client.Options{})
	s.run(c, "BEGIN")
	s.run(c, "CREATE ()")
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := c.Query(ctx, endless+"WITH sum(a % b) AS s CREATE ()", nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	rows, err := c.Query(t.Context(), endless+"RETURN a, b", nil)
	s.ok(err)
	if !rows.Next() || rows.Close() != nil {
		t.Error("the rows could not be left early: ", rows.Err())
	}
	s.run(c, "COMMIT")
	s.hasNodes(1)
}

func TestAnIdleWriterIsRolledBack(t *testing.T) {
	s := share(t, server.Options{IdleTimeout: 300 * time.Millisecond})
	reader := s.dial(client.Options{})
	s.run(reader, "BEGIN READ ONLY")
	c := s.dial(client.Options{})
	s.run(c, "BEGIN")
	_, _ = collect(c.Query(t.Context(), "CREATE (), ()", nil)) // on a busy machine it may be too late already
	s.write("CREATE ()")
	s.fails(c, "COMMIT", cgdb.ErrTransaction)
	s.hasNodes(1)
	if got := s.run(reader, "MATCH (n) RETURN count(n)"); got[0][0] != int64(0) {
		t.Errorf("the reader lost its snapshot: %v", got)
	}
}

func TestBounds(t *testing.T) {
	s := share(t, server.Options{MaxConnections: 1, MaxMessage: 2 << 20})
	c := s.dial(client.Options{})
	if _, err := client.Dial(s.server.Dir(), client.Options{}); !errors.Is(err, cgdb.ErrLimit) {
		t.Errorf("a second connection gave %v", err)
	}
	s.fails(c, "RETURN '"+strings.Repeat("a", 2<<20)+"'", cgdb.ErrLimit)
	s.run(c, "RETURN 1")
	c.Close()
	s.run(s.dial(client.Options{}), "RETURN 1")
}

func TestCloseStopsClientsAndLeavesTheDatabaseOpen(t *testing.T) {
	dir := t.TempDir()
	s := shareDir(t, dir)
	writer, reader := s.dial(client.Options{}), s.dial(client.Options{})
	s.run(writer, "BEGIN")
	s.run(writer, "CREATE (), ()")
	rows, err := reader.Query(t.Context(), endless+"RETURN a", nil) // and it reads none of them
	s.ok(err)
	s.ok(s.server.Close())
	s.write("CREATE ()")
	s.hasNodes(1)
	s.fails(writer, "COMMIT", sql.ErrConnDone)
	if _, err := collect(rows, nil); !errors.Is(err, sql.ErrConnDone) {
		t.Errorf("the rows ended with %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "CGDB.share")); err == nil {
		t.Error("the socket's folder is still there")
	}
}

func TestOnIdleWaitsForTheLastClient(t *testing.T) {
	var idle atomic.Bool
	s := share(t, server.Options{OnIdle: func() { idle.Store(true) }})
	s.dial(client.Options{}).Close()
	first, second := s.dial(client.Options{}), s.dial(client.Options{})
	s.server.Release()
	first.Close()
	s.run(second, "RETURN 1")
	if idle.Load() {
		t.Fatal("it was idle too soon")
	}
	second.Close()
	if _, err := client.Dial(s.server.Dir(), client.Options{}); !idle.Load() || !errors.Is(err, client.ErrNotShared) {
		t.Errorf("idle is %v, and a late client got %v", idle.Load(), err)
	}
}

// Each version adds one node, while the database is shared, held without that, or closed.
func TestAWatchFollowsTheDatabaseFromHolderToHolder(t *testing.T) {
	dir := t.TempDir()
	s := shareDir(t, dir)
	s.write("CREATE (:Hub)-[:T]->({id: 1})")
	s.write("CALL components.write('ring', {live: true})")
	events, err := client.Watch(t.Context(), dir, "ring", cgdb.WatchOptions{})
	s.ok(err)
	seen := make(chan any, 100)
	go func() {
		for event, err := range events {
			if err != nil {
				seen <- err
			} else {
				seen <- [2]any{event.Version, event.Joined[0].ID}
			}
		}
	}()
	var written, read int64 = 1, 1
	grow := func() {
		for range 3 {
			written++
			_, err := s.db.Exec(t.Context(), "MATCH (h:Hub) CREATE (h)-[:T]->({id: $id})", cgdb.Params{"id": written << 55})
			s.ok(err)
		}
	}
	catchUp := func() {
		for read < written {
			read++
			if got := <-seen; got != [2]any{read, read << 55} {
				t.Fatalf("got %v for version %d", got, read)
			}
		}
	}
	for range 2 {
		grow()
		catchUp()
		grow()
		s.ok(s.server.Close())
		grow()
		s.stop()
		catchUp()
		s = shareDir(t, dir)
	}
	s.write("CALL clustering.drop('ring')")
	if err, _ := (<-seen).(error); !errors.Is(err, cgdb.ErrEntityNotFound) {
		t.Errorf("the watch ended with %v", err)
	}
}
