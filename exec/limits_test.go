package exec

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

const (
	endless = "range(1, 1000000000000)"
	clique  = "UNWIND range(1, 60) AS i CREATE (:N {id: i}) WITH count(*) AS made MATCH (a), (b) WHERE a.id < b.id CREATE (a)-[:T]->(b)"
	cross   = "MATCH (a), (b), (c), (d), (e), (f), (g) "
)

func TestHugeInputsStream(t *testing.T) {
	db := newTestDB(t, clique).with(plan.Settings{AlwaysParallel: true})
	db.memory = 1 << 20
	db.expect("UNWIND "+endless+" AS i RETURN i SKIP 100000 LIMIT 1", "100001")
	db.expect("RETURN any(i IN "+endless+" WHERE i = 100000)", "true")
	db.expect("UNWIND range(1, 200000) AS i RETURN i ORDER BY -i LIMIT 1", "200000")
	db.expect(cross+"WHERE a.id = 40 RETURN g.id LIMIT 1", "1")
	db.expect("MATCH p = ({id: 1})-[*]-() WHERE length(p) > 99 RETURN length(p) LIMIT 1", "100")
	db.expect("MATCH ({id: 1})-[*]-(n) RETURN count(DISTINCT n)", "60")
	db.expect("MATCH p = shortestPath(({id: 1})-[*]-({id: 2})) WHERE length(p) < 1 RETURN p", "")
	db.expect("WITH range(1, 5000) AS big UNWIND range(1, 3000) AS i WITH * ORDER BY -i RETURN sum(size(big))", "15000000")
}

func TestWhatAccumulatesRunsOutOfBudget(t *testing.T) {
	db := newTestDB(t, clique)
	db.memory = 1 << 20
	for _, text := range []string{
		cross + "RETURN collect(g)",
		cross + "RETURN g ORDER BY g.id",
		cross + "RETURN count(DISTINCT [a, b, c, d, e, f, g])",
		cross + "WITH a, b, c, d, e, f, g, count(*) AS k RETURN max(k)",
		cross + "CREATE ()",
		"UNWIND " + endless + " AS i WITH DISTINCT i RETURN count(*)",
		"UNWIND " + endless + " AS i CREATE ()",
		"UNWIND " + endless + " AS i RETURN percentileDisc(i, 0.5)",
		"MATCH (n {id: 1}) UNWIND " + endless + " AS i SET n[toString(i)] = 1",
		"MATCH p = ()-[*]-() RETURN collect(p)",
		"MATCH (a {id: 1}) RETURN [(a)-[*]-(b) | b]",
		"MERGE (a:N)-[:T]-(b)-[:T]-(c)-[:T]-(d)",
		"RETURN [i IN " + endless + " | i]",
		"RETURN reduce(x = 1, i IN range(1, 100) | [x, x])",
		"RETURN reduce(x = 1, i IN range(1, 100000) | {a: x})",
		"RETURN range(1, 20000) AS a, range(1, 20000) AS b, range(1, 20000) AS c",
	} {
		for _, settings := range []plan.Settings{{NoParallel: true}, {AlwaysParallel: true}} {
			if _, err := db.with(settings).try(t.Context(), text); !errors.Is(err, diag.Limit) {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func TestEveryLoopCanBeCancelled(t *testing.T) {
	db := newTestDB(t, clique)
	for _, text := range []string{
		"UNWIND " + endless + " AS i RETURN count(*)",
		"RETURN reduce(x = 0, i IN " + endless + " | x)",
		"FOREACH (i IN " + endless + " | MERGE (:N {id: 1}))",
		cross + "RETURN count(*)",
		cross + "WHERE a.id > 30 AND [a, b, c, d, e, f, g] = [] RETURN a",
		"MATCH ()-[*]-() RETURN count(*)",
		"MATCH ()--()--()--()--()--()--()--() RETURN count(*)",
		"MATCH p = shortestPath(({id: 1})-[*]-({id: 2})) WHERE size(nodes(p)) > 50 RETURN p",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := db.try(ctx, text); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", text, err)
		}
		cancel()
	}
}

func TestLargeStatements(t *testing.T) {
	db := newTestDB(t)
	var script strings.Builder
	for i := range sema.MaxClauses {
		fmt.Fprintf(&script, "CREATE (n%d {id: %[1]d}) CREATE (n%[1]d)-[:T]->(n%d) ", i, i/2)
	}
	db.rows(script.String())
	db.expect("MATCH ()-->() RETURN count(*)", fmt.Sprint(sema.MaxClauses))
	db.expect("MATCH (a {id: 0}) WHERE "+strings.Repeat("EXISTS { MATCH (b) WHERE b.id = 1 AND ", 40)+"true"+strings.Repeat(" }", 40)+" RETURN a.id", "0")
	db.expect("MATCH ({id: 9})"+strings.Repeat("-->()", sema.MaxPatternElements/2-1)+" RETURN count(*)", "0")
	for _, text := range []string{
		strings.Repeat("WITH 1 AS a ", sema.MaxClauses) + "RETURN a",
		"MATCH ()" + strings.Repeat("--()", sema.MaxPatternElements) + " RETURN 1",
		"RETURN 1" + strings.Repeat(", 1", sema.MaxColumns),
	} {
		if _, err := db.compile(text); !errors.Is(err, diag.Limit) {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
}

func TestRowsBeforeAnErrorArriveInParallelToo(t *testing.T) {
	db := newTestDB(t, clique).with(plan.Settings{AlwaysParallel: true})
	const text = "MATCH (n) WHERE 1 / (40 - n.id) >= 0 RETURN n.id"
	if rows, err := db.try(t.Context(), text); len(rows) != 39 || !errors.Is(err, diag.Arithmetic) || !strings.Contains(err.Error(), "line 1, column") {
		t.Errorf("got %d rows and %v", len(rows), err)
	}
	db.expect(text+" SKIP 38 LIMIT 1", "39")
}

func TestLimitStopsAProcedure(t *testing.T) {
	db := newTestDB(t)
	db.check(db.procedures.Add(&proc.Procedure{
		Name: "naturals", Columns: []proc.Column{{Name: "n", Type: value.TypeInt}},
		Run: func(_ context.Context, call *proc.Call) (err error) {
			for n := int64(0); err == nil; n++ {
				err = call.Yield(value.Int(n))
			}
			return err
		},
	}))
	db.expect("CALL naturals() YIELD n WHERE n > 4 RETURN n LIMIT 2", "5; 6")
	if _, err := db.try(t.Context(), "CALL naturals() YIELD n RETURN 1 / (3 - n)"); !errors.Is(err, diag.Arithmetic) {
		t.Errorf("got %v", err)
	}
}

func TestOneProgramOnManyGoroutines(t *testing.T) {
	db := newTestDB(t, clique).with(plan.Settings{AlwaysParallel: true, AlwaysHash: true})
	program, err := db.compile("MATCH (a)-->(b), (c {id: b.id}) WHERE c.id > 58 RETURN count(*)")
	db.check(err)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for range 10 {
				if rows, err := db.run(t.Context(), program); err != nil || rows[0] != "117" {
					t.Errorf("got %v, %v", rows, err)
				}
			}
		})
	}
	readers.Wait()
}
