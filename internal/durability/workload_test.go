package durability

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc64"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func rounds(usual int) int {
	if asked, err := strconv.Atoi(os.Getenv("CGDB_ROUNDS")); err == nil {
		return asked
	}
	return usual
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, options ...cgdb.Option) *cgdb.DB {
	t.Helper()
	db, err := cgdb.Open(dir, options...)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func temporary(t testing.TB, options ...cgdb.Option) *cgdb.DB {
	t.Helper()
	db, err := cgdb.OpenTemporary(options...)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

const (
	workloadNodes = 1500
	insertEdge    = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE]->(b)"
)

// importEdges adds edges that mostly stay within groups of 50 nodes.
func importEdges(ctx context.Context, db *cgdb.DB, random *rand.Rand, edges int) error {
	var rows strings.Builder
	for range edges {
		source, target := random.IntN(workloadNodes), random.IntN(workloadNodes)
		if random.IntN(5) > 0 {
			target = source/50*50 + target%50
		}
		fmt.Fprintln(&rows, source, target)
	}
	_, err := db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Stdin: strings.NewReader(rows.String())})
	return err
}

// step makes one commit, or none, that depends only on its arguments and the earlier steps.
func step(ctx context.Context, db *cgdb.DB, seed uint64, number int) (err error) {
	random := rand.New(rand.NewPCG(seed, uint64(number)))
	params := cgdb.Params{"a": random.IntN(workloadNodes), "b": random.IntN(workloadNodes), "step": number}
	statement := insertEdge
	switch kind := random.IntN(14); {
	case number == 0:
		return importEdges(ctx, db, random, 4*workloadNodes)
	case number == 1:
		statement = "CALL louvain.write('community', {live: true})"
	case kind == 0:
		return importEdges(ctx, db, random, 1+random.IntN(400))
	case kind == 1:
		return db.Vacuum(ctx)
	case kind == 2:
		statement = "CALL leiden.write('other', {randomSeed: $step})"
	case kind == 3:
		statement = "MATCH (n:Node) WHERE n.id % 3 = $a % 3 SET n.note = 'step ' + toString($step)"
	case kind == 4:
		statement = "MATCH (n:Node {id: $a}) DETACH DELETE n"
	case kind == 5:
		statement = "MATCH (:Node {id: $a})-[r]-() SET r.weight = $step"
	case kind == 6:
		statement = "MATCH (n:Node) WHERE n.id % 500 = $a % 500 SET n.note = [i IN range(1, 300) | sqrt(i + $step)]"
	case kind == 7:
		statement = "MATCH (n:Node {id: $a}) SET n += $tags"
		tags := map[string]any{}
		for range 40 {
			tags[fmt.Sprint("tag", random.IntN(200))] = number
		}
		params["tags"] = tags
	}
	_, err = db.Exec(ctx, statement, params)
	return err
}

type querier interface {
	Query(context.Context, string, cgdb.Params) (*cgdb.Rows, error)
}

// digest sums up the graph, its labels and its clusterings.
func digest(ctx context.Context, db querier) (uint64, error) {
	sum := crc64.New(crc64.MakeTable(crc64.ECMA))
	for _, statement := range []string{
		"MATCH (n) RETURN n.id, n.community, n.other, n.note, [key IN keys(n) WHERE key STARTS WITH 'tag' | n[key]]",
		"MATCH (a)-[r]->(b) RETURN id(a), id(b), r.weight",
		"CALL clustering.list() YIELD property, version, pendingChanges RETURN *",
	} {
		rows, err := db.Query(ctx, statement, nil)
		if err != nil {
			return 0, err
		}
		for rows.Next() {
			values, _ := rows.Values()
			_, _ = fmt.Fprintln(sum, values...)
		}
		if err := cmp.Or(rows.Err(), rows.Close()); err != nil {
			return 0, err
		}
	}
	return sum.Sum64(), nil
}

func mustDigest(t *testing.T, db *cgdb.DB) uint64 {
	t.Helper()
	sum, err := digest(t.Context(), db)
	must(t, err)
	return sum
}

// build runs the first steps of a workload in dir, over several openings, and returns the digest.
func build(t *testing.T, dir string) (sum uint64) {
	t.Helper()
	for opening := range 3 {
		db := open(t, dir)
		for number := range 8 {
			must(t, step(t.Context(), db, 0, 8*opening+number))
		}
		sum = mustDigest(t, db)
		must(t, db.Close())
	}
	return sum
}
