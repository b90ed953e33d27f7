package bolt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/cgdb/cgdb"
)

// driver is Neo4j's for Go.
type driver struct {
	neo4j.DriverWithContext
	t   testing.TB
	ctx context.Context
}

func (f *fixture) driver(t testing.TB, scheme, password string, options ...func(*config.Config)) driver {
	d, err := neo4j.NewDriverWithContext(scheme+"://"+f.address, neo4j.BasicAuth(user, password, ""), options...)
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	t.Cleanup(func() { d.Close(context.WithoutCancel(ctx)) })
	return driver{d, t, ctx}
}

func (d driver) try(statement string, params dictionary, options ...neo4j.ExecuteQueryConfigurationOption) (*neo4j.EagerResult, error) {
	return neo4j.ExecuteQuery(d.ctx, d, statement, params, neo4j.EagerResultTransformer, options...)
}

func (d driver) query(statement string, params dictionary, options ...neo4j.ExecuteQueryConfigurationOption) *neo4j.EagerResult {
	d.t.Helper()
	result, err := d.try(statement, params, options...)
	check(d.t, err)
	return result
}

func (d driver) session(settings neo4j.SessionConfig) neo4j.SessionWithContext {
	session := d.NewSession(d.ctx, settings)
	d.t.Cleanup(func() { session.Close(d.ctx) })
	return session
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if failure, is := errors.AsType[*neo4j.Neo4jError](err); !is || failure.Code != code {
		t.Errorf("got %v; want %s", err, code)
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestDriverConnects(t *testing.T) {
	f := listen(t)
	for _, scheme := range []string{"bolt", "neo4j"} {
		d := f.driver(t, scheme, password)
		check(t, d.VerifyConnectivity(d.ctx))
		check(t, d.VerifyAuthentication(d.ctx, nil))
		for _, name := range []string{"", "neo4j", "cgdb", "Social"} {
			same(t, d.query("CALL db.ping()", nil, neo4j.ExecuteQueryWithDatabase(name)).Records[0].Values, []any{true})
		}
		same(t, d.query("CALL dbms.components() YIELD versions RETURN versions[0]", nil).Records[0].Values, []any{neo4jVersion})
		_, err := d.try("RETURN 1", nil, neo4j.ExecuteQueryWithDatabase("other"))
		wantCode(t, err, codeNoDatabase)
		_, err = d.try("RETURN 1", nil, neo4j.ExecuteQueryWithImpersonatedUser("other"))
		wantCode(t, err, codeForbidden)

		_, err = f.driver(t, scheme, "wrong").try("RETURN 1", nil)
		wantCode(t, err, codeUnauthorized)
		reader := f.driver(t, scheme, readPassword)
		reader.query("MATCH (n) RETURN n", nil)
		_, err = reader.try("CREATE ()", nil)
		wantCode(t, err, codeForbidden)
		_, err = d.try("CREATE ()", nil, neo4j.ExecuteQueryWithAuthToken(neo4j.BasicAuth(user, readPassword, "")))
		wantCode(t, err, codeForbidden)
	}
	same(t, f.nodes(t), 0)
}

func TestDriverValues(t *testing.T) {
	d := listen(t).driver(t, "bolt", password)
	paris, _ := time.LoadLocation("Europe/Paris")
	at := time.Date(2024, 10, 27, 1, 30, 0, 1, time.UTC)
	plain := func(v any) string { return fmt.Sprintf("%T %v", v, v) }
	for literal, v := range (dictionary{
		"null": nil, "true": true, "-9223372036854775808": int64(math.MinInt64), "1.0 / 0.0": math.Inf(1), "'é🙂'": "é🙂",
		"[1, [2.5, {a: 'b'}]]": []any{int64(1), []any{2.5, dictionary{"a": "b"}}},
		"date('2024-10-27')":   neo4j.DateOf(at), "localtime('01:30:00.000000001')": neo4j.LocalTimeOf(at),
		"time('02:30:00.000000001+01:00')":                              neo4j.OffsetTimeOf(at.In(time.FixedZone("Offset", 3600))),
		"localdatetime('2024-10-27T01:30:00.000000001')":                neo4j.LocalDateTimeOf(at),
		"datetime('2024-10-26T20:30:00.000000001-05:00')":               at.In(time.FixedZone("Offset", -5*3600)),
		"datetime('2024-10-27T02:30:00.000000001+01:00[Europe/Paris]')": at.In(paris), // the second 02:30 of that night
		"duration('P14M-3DT4.000000005S')":                              neo4j.DurationOf(14, -3, 4, 5),
	}) {
		row := d.query("RETURN "+literal+" AS given, coalesce($v = "+literal+", $v IS NULL) AS taken", dictionary{"v": v}).Records[0].Values
		if plain(row[0]) != plain(v) || row[1] != true {
			t.Errorf("%s gave %s and %v; want %s", literal, plain(row[0]), row[1], plain(v))
		}
	}
	for _, v := range []any{[]byte{1}, neo4j.Point2D{}} {
		_, err := d.try("RETURN $v", dictionary{"v": v})
		wantCode(t, err, "Neo.ClientError.Statement.TypeError")
	}
}

func TestDriverGraphs(t *testing.T) {
	d := listen(t).driver(t, "bolt", password)
	row := d.query(`CREATE p = (a:A:B {name: 'Ann'})-[r:R {w: 2}]->(b)<-[s:S]-(c)-[:T]->(a)
		RETURN a, r, p, elementId(a), elementId(b), elementId(c), elementId(r), elementId(s)`, nil).Records[0].Values
	a, r, p := row[0].(neo4j.Node), row[1].(neo4j.Relationship), row[2].(neo4j.Path)
	same(t, []any{a.ElementId, a.Labels, a.Props}, []any{row[3], []string{"A", "B"}, dictionary{"name": "Ann"}})
	same(t, []any{r.ElementId, r.StartElementId, r.EndElementId, r.Type, r.Props}, []any{row[6], row[3], row[4], "R", dictionary{"w": int64(2)}})
	same(t, []any{len(p.Nodes), p.Nodes[0], p.Nodes[3], p.Relationships[0]}, []any{4, a, a, r})
	s := p.Relationships[1]
	same(t, []any{s.ElementId, s.StartElementId, s.EndElementId}, []any{row[7], row[5], row[4]})
	same(t, d.query("MATCH (n) WHERE elementId(n) = $id RETURN n.name", dictionary{"id": a.ElementId}).Records[0].Values, []any{"Ann"})
}

func TestDriverStreams(t *testing.T) {
	d := listen(t).driver(t, "bolt", password)
	session := d.session(neo4j.SessionConfig{FetchSize: 7})
	endless, err := session.Run(d.ctx, "UNWIND range(0, 99999) AS a UNWIND range(0, 99999) AS b RETURN a * 100000 + b", nil)
	check(t, err)
	for i := range int64(1000) {
		if !endless.Next(d.ctx) || endless.Record().Values[0] != i {
			t.Fatalf("row %d is %v, %v", i, endless.Record(), endless.Err())
		}
	}
	_, err = endless.Consume(d.ctx)
	check(t, err)

	failing, err := session.Run(d.ctx, "UNWIND range(10000, 0, -1) AS i RETURN 1 / i", nil)
	check(t, err)
	_, err = failing.Collect(d.ctx)
	wantCode(t, err, "Neo.ClientError.Statement.ArithmeticError")
}

func TestDriverTransactions(t *testing.T) {
	f := listen(t)
	d := f.driver(t, "neo4j", password)
	session := d.session(neo4j.SessionConfig{})
	for _, commit := range []bool{false, true} {
		tx, err := session.BeginTransaction(d.ctx)
		check(t, err)
		_, err = tx.Run(d.ctx, "CREATE (:Counter {n: 0})", nil)
		check(t, err)
		// Neither a read transaction nor a lone read in write mode waits for the open writer.
		same(t, len(d.query("MATCH (n) RETURN n", nil, neo4j.ExecuteQueryWithReadersRouting()).Records), 0)
		same(t, len(d.query("MATCH (n) RETURN n", nil).Records), 0)
		if commit {
			check(t, tx.Commit(d.ctx))
		}
		check(t, tx.Close(d.ctx))
	}
	same(t, session.LastBookmarks(), neo4j.Bookmarks{"cgdb:1"})

	var writers sync.WaitGroup
	for range 20 {
		session := d.session(neo4j.SessionConfig{Bookmarks: session.LastBookmarks()})
		writers.Go(func() {
			_, err := session.ExecuteWrite(d.ctx, func(tx neo4j.ManagedTransaction) (any, error) {
				result, err := tx.Run(d.ctx, "MATCH (c:Counter) RETURN c.n", nil)
				record, err := neo4j.SingleTWithContext(d.ctx, result, func(r *neo4j.Record) (any, error) { return r.Values[0], err })
				if err != nil {
					return nil, err
				}
				return tx.Run(d.ctx, "MATCH (c:Counter) SET c.n = $n + 1", dictionary{"n": record})
			})
			same(t, err, nil)
		})
	}
	writers.Wait()
	same(t, d.query("MATCH (c:Counter) RETURN c.n", nil).Records[0].Values, []any{int64(20)})

	const batches = "UNWIND range(1, 10) AS i CALL (i) { CREATE () } IN TRANSACTIONS OF 3 ROWS"
	_, err := d.try(batches, nil)
	wantCode(t, err, codeTransactionType)
	_, err = session.Run(d.ctx, batches, nil)
	check(t, err)
	same(t, f.nodes(t), 11)
}

func TestDriverRetries(t *testing.T) {
	f := listen(t, cgdb.WithIdleTimeout(300*time.Millisecond))
	d := f.driver(t, "neo4j", password)
	attempts := 0
	_, err := d.session(neo4j.SessionConfig{}).ExecuteWrite(d.ctx, func(tx neo4j.ManagedTransaction) (any, error) {
		_, err := tx.Run(d.ctx, "CREATE ()", nil)
		if attempts++; attempts == 1 {
			f.nodes(t) // waits until the server has given up on this transaction
		}
		return nil, err
	})
	check(t, err)
	same(t, []any{attempts > 1, f.nodes(t)}, []any{true, 1})
}

func TestDriverErrors(t *testing.T) {
	f := listen(t, cgdb.WithMemory(1<<20))
	d := f.driver(t, "neo4j", password)
	d.query("CREATE CONSTRAINT FOR (n:A) REQUIRE n.id IS UNIQUE", nil)
	for statement, code := range map[string]string{
		"RETRUN 1":                             "Statement.SyntaxError",
		"RETURN $absent":                       "Statement.ParameterMissing",
		"UNWIND ['a', 1] AS x RETURN x - 1":    "Statement.TypeError",
		"CALL absent()":                        "Procedure.ProcedureNotFound",
		"CREATE (:A {id: 1}), (:A {id: 1})":    "Schema.ConstraintValidationFailed",
		"LOAD CSV FROM 'a.csv' AS r RETURN r":  "Statement.ExternalResourceFailed",
		"RETURN [i IN range(1, 10000000) | i]": "Statement.UnsupportedOperationError",
		"/* ends the transaction? */ commit":   "Transaction.ForbiddenDueToTransactionType",
		"BEGIN READ ONLY":                      "Transaction.ForbiddenDueToTransactionType",
	} {
		_, err := d.try(statement, nil)
		wantCode(t, err, "Neo.ClientError."+code)
	}
	_, err := d.try("CREATE ()", nil, neo4j.ExecuteQueryWithReadersRouting())
	wantCode(t, err, codeAccessMode)
	_, err = d.session(neo4j.SessionConfig{AccessMode: neo4j.AccessModeRead}).Run(d.ctx, "CREATE ()", nil)
	wantCode(t, err, codeAccessMode)
	_, err = d.session(neo4j.SessionConfig{}).Run(d.ctx, "CALL test.wait()", nil, neo4j.WithTxTimeout(10*time.Millisecond))
	wantCode(t, err, codeClientTimeout)
	_, err = listen(t, cgdb.WithTimeout(10*time.Millisecond)).driver(t, "bolt", password).try("CALL test.wait()", nil)
	wantCode(t, err, codeServerTimeout)
	same(t, f.nodes(t), 0)
}

func TestDriverSummaries(t *testing.T) {
	f := listen(t)
	d := f.driver(t, "bolt", password)
	for _, step := range [][2]string{
		{"CREATE (:A {x: 1, y: 2})-[:R]->(:B)", "w [2 0 1 0 2 2 0 0 0 0 0]"},
		{"MATCH (a:A)-[r]->(b) DELETE r, b REMOVE a:A RETURN a", "rw [0 1 0 1 0 0 1 0 0 0 0]"},
		{"MATCH (n) RETURN n", "r [0 0 0 0 0 0 0 0 0 0 0]"},
		{"CREATE INDEX i FOR (n:A) ON (n.x)", "s [0 0 0 0 0 0 0 1 0 0 0]"},
		{"DROP INDEX i", "s [0 0 0 0 0 0 0 0 1 0 0]"},
		{"create constraint c FOR (n:A) REQUIRE n.x IS UNIQUE", "s [0 0 0 0 0 0 0 0 0 1 0]"},
		{"DROP CONSTRAINT c", "s [0 0 0 0 0 0 0 0 0 0 1]"},
	} {
		summary := d.query(step[0], nil).Summary
		c := summary.Counters()
		same(t, fmt.Sprint(summary.StatementType(), []int{
			c.NodesCreated(), c.NodesDeleted(), c.RelationshipsCreated(), c.RelationshipsDeleted(), c.PropertiesSet(), c.LabelsAdded(),
			c.LabelsRemoved(), c.IndexesAdded(), c.IndexesRemoved(), c.ConstraintsAdded(), c.ConstraintsRemoved(),
		}), step[1])
		same(t, c.ContainsUpdates(), !strings.HasPrefix(step[1], "r "))
	}
	const slip = "MATCH (n:Absent) RETURN n"
	if got := d.query(slip, nil).Summary.Notifications(); len(got) != 1 || !strings.Contains(got[0].Description(), "Absent") {
		t.Errorf("the notifications are %v", got)
	}
	quiet := f.driver(t, "bolt", password, func(c *config.Config) { c.NotificationsMinSeverity = notifications.DisabledLevel })
	same(t, len(quiet.query(slip, nil).Summary.Notifications()), 0)
}
