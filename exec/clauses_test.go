package exec

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// addProcedures adds test.count, which counts the nodes that have an x, and test.stamp, which sets that of node 0.
func (db *testDB) addProcedures() {
	count := func(_ context.Context, call *proc.Call) error {
		key, _ := call.Tx.Key("x")
		return call.Yield(value.Int(int64(call.Tx.NodeKeyCount(key))))
	}
	stamp := func(ctx context.Context, call *proc.Call) error {
		if _, err := call.Tx.SetNodeProperty(0, call.Tx.MakeKey("x"), call.Args[0]); err != nil {
			return err
		}
		return count(ctx, call)
	}
	params, columns := []proc.Param{{Name: "v", Type: value.TypeAny}}, []proc.Column{{Name: "n", Type: value.TypeInt}}
	db.check(db.procedures.Add(
		&proc.Procedure{Name: "test.count", Params: params, Columns: columns, Run: count},
		&proc.Procedure{Name: "test.stamp", Params: params, Columns: columns, Run: stamp, Writes: true}))
}

func TestAClauseSeesNoLaterWrite(t *testing.T) {
	for read, want := range map[string]string{
		"a.v": "1", "a['v']": "1", "a['v' + '']": "1", "properties(a).v": "1", "a {.*}.v": "1", "a {.v}.v": "1", "[e IN [a] | e.v][0]": "1",
		"{k: a}.k.v": "1", "$node.v": "1", "size(keys(a))": "1", "size(labels(a))": "0", "a:L": "false", "COUNT { (:L) }": "0",
	} {
		for _, clause := range []string{"UNWIND [%] AS x", "WITH *, % AS x", "CALL (a) { RETURN % AS x }"} {
			db := newTestDB(t)
			db.params = map[string]value.Value{"node": value.Node(0)}
			db.expect("CREATE (a {v: 1}) WITH a UNWIND [1, 2] AS i "+strings.Replace(clause, "%", read, 1)+
				" SET a.v = a.v + 10, a.w = 1, a:L RETURN collect(x)", "["+want+", "+want+"]")
		}
	}
	newTestDB(t).expect("CREATE (a {v: 1}) WITH a UNWIND [1, 2] AS i UNWIND [a.v] AS x SET a.v = a.v + 10 RETURN collect(x)", "[1, 1]")
	newTestDB(t).expect("UNWIND [1, 2] AS i CREATE (a {seen: COUNT { (:B) }}) CREATE (:B) RETURN collect(a.seen)", "[0, 0]")
}

func TestAClauseSeesEveryEarlierWrite(t *testing.T) {
	for _, unlink := range []string{"DELETE r", "FOREACH (e IN [r] | DELETE e)", "CALL (r) { DELETE r }"} {
		newTestDB(t).expect("CREATE (a)-[r:T]->() DELETE a "+unlink+" RETURN COUNT { () }", "1")
	}
	db := newTestDB(t, "UNWIND range(1, 50) AS i CREATE ({x: 0})")
	db.addProcedures()
	db.expect("UNWIND range(1, 40) AS i CALL (i) { CALL test.stamp(i) YIELD n MATCH (m {x: i}) RETURN m } RETURN count(m)", "40")
}

func TestBulkStatementsStream(t *testing.T) {
	db := newTestDB(t)
	for _, text := range []string{
		"UNWIND $rows AS r CREATE (:N {id: r.id})",
		"UNWIND $batch.rows AS r MERGE (n:N {id: r.id}) ON MATCH SET n += r",
		"UNWIND $rows AS r UNWIND r.items AS item CREATE (:N {id: item.id})",
		"UNWIND $rows AS r UNWIND r.items AS item MERGE (n:N {id: item.id}) ON CREATE SET n += item ON MATCH SET n.seen = true",
		"UNWIND $rows AS r WITH r WHERE r.id > 0 FOREACH (tag IN r.tags | MERGE (:Tag {name: tag}))",
	} {
		if steps := db.plan(text); strings.Contains(steps, "Barrier") {
			t.Errorf("%s holds its rows back:\n%s", text, steps)
		}
	}
}

// outcome runs a statement and undoes it. It returns the rows and then the graph, or nil if the statement failed.
func (db *testDB) outcome(text string) (lines []string) {
	db.Helper()
	tx, err := db.store.Write(db.Context())
	db.check(err)
	defer tx.Rollback()
	for _, text := range []string{
		text,
		"MATCH (n) RETURN id(n), labels(n), properties(n)",
		"MATCH (a)-[r]->(b) RETURN id(r), id(a), id(b), type(r), properties(r) ORDER BY id(r)",
	} {
		program, err := db.compile(text)
		if err != nil {
			db.Fatalf("%s: %v", text, err)
		}
		_, err = program.Run(db.Context(), Request{Tx: tx, Params: []value.Value{value.Node(1)}, Yield: func(row []value.Value) error {
			lines = append(lines, strings.Join(collect(row, value.Value.String), ", "))
			return nil
		}})
		if err != nil {
			return nil
		}
	}
	return append(lines, "end")
}

func TestRandomWritesAgreeWithABarrierAfterEveryClause(t *testing.T) {
	const statements = 300
	compared := 0
	for seed := range *graphs {
		g := mixer{generator: newGenerator(seed)}
		db := randomDB(t, g.generator, storage.OpenMemory())
		db.addProcedures()
		for i := range statements {
			g.sorted = i%3 == 0
			settings := []plan.Settings{{}, {NoIndexes: true, AlwaysHash: true}, {AlwaysParallel: true}, plain}[g.IntN(4)]
			reference := settings
			if g.sorted {
				reference = plain
			}
			reference.AlwaysBarrier = true
			gapped := g.statement()
			// The filter keeps neighbouring CREATE clauses apart. Joined, they would number their elements in another order.
			text := strings.ReplaceAll(strings.ReplaceAll(gapped, gap+"CREATE", " WITH * WHERE true CREATE"), gap, " ")
			got, want := db.with(settings).outcome(text), db.with(reference).outcome(text)
			// A LIMIT, or another order of matching, may spare a row the expression that fails on it.
			if want == nil || got == nil && g.sorted {
				continue
			}
			compared++
			if !slices.Equal(got, want) {
				t.Errorf("seed %d, %+v: %s\n%s\n got %q\nwant %q", seed, settings, text, db.with(settings).plan(text), got, want)
			}
		}
	}
	if compared < *graphs*statements/2 {
		t.Errorf("only %d statements ran to their end", compared)
	}
	t.Logf("compared %d statements", compared)
}

func TestListsOfNames(t *testing.T) {
	db := newTestDB(t, "CREATE (:B {k: 1})-[:T {k: 1, j: 2}]->(:A), (:Gone {lost: 1})", "MATCH (n:Gone) DELETE n")
	db.expect("CALL db.labels() YIELD label RETURN label", "'A'; 'B'")
	db.expect("CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType", "'T'")
	db.expect("CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey", "'j'; 'k'")
}

func TestFormsFromNewerCypher(t *testing.T) {
	db := newTestDB(t)
	db.expect("UNWIND [3, 1, 4, 2] AS x ORDER BY x OFFSET 1 LIMIT 2 RETURN collect(x)", "[2, 3]")
	db.expect("UNWIND [3, 1, 4, 2] AS x WITH x WHERE x > 1 ORDER BY x DESC RETURN collect(x)", "[4, 3, 2]")
	db.expect("WITH 1 AS offset, 2 AS limit RETURN offset, limit LIMIT 1", "1, 2")
	db.expect("CREATE (n:A {kind: 'B'}) SET n:$(n.kind), n:$(['C', 'D']), n:$([]) REMOVE n:$(['A', 'C', 'Z']) RETURN labels(n)", "['B', 'D']")
	for _, labels := range []string{"null", "''", "['E', 1]", "1"} {
		if _, err := db.try(t.Context(), "MATCH (n) SET n:$("+labels+")"); err == nil {
			t.Errorf("%s was taken for labels", labels)
		}
	}
	db.expect("RETURN 1 AS x UNION DISTINCT RETURN 1 AS x", "1")
	db.expect("RETURN btrim('xyaxy', 'yx'), ltrim('xax', 'x'), rtrim(' a '), char_length('né')", "'a', 'ax', ' a', 2")
	db.expect("RETURN vector.similarity.cosine([1, 0], [0, 2]), vector.similarity.cosine([3, 4], [-3, -4]), vector.similarity.cosine([0], [1])", "0.5, 0.0, null")
	db.expect("RETURN vector.similarity.euclidean([1, 1], [1, 3])", "0.2")
}
