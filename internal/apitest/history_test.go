package apitest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
)

// table returns a statement's rows.
func table(t *testing.T, in *cgdb.DB, statement string, params cgdb.Params) (all [][]any) {
	t.Helper()
	rows, err := in.Query(t.Context(), statement, params)
	check(t, err)
	for rows.Next() {
		row, err := rows.Values()
		check(t, err)
		all = append(all, slices.Clone(row))
	}
	check(t, rows.Close())
	return all
}

// labelsByID spells the second column of a statement under the first.
func labelsByID(t *testing.T, in *cgdb.DB, statement string, params cgdb.Params) map[any]string {
	t.Helper()
	labels := map[any]string{}
	for _, row := range table(t, in, statement, params) {
		labels[row[0]] = cgdb.Format(row[1])
	}
	return labels
}

func failsWith(t *testing.T, in querier, statement, part string) {
	t.Helper()
	_, err := in.Exec(t.Context(), statement, nil)
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("%s: got the error %v, want one about %q", statement, err, part)
	}
}

// randomWrite changes a graph of up to 40 nodes, each of which is named by its place and has an id that is never reused.
func randomWrite(random *rand.Rand) string {
	a := random.IntN(40)
	b := a/8*8 + random.IntN(8)
	if random.IntN(8) == 0 {
		b = random.IntN(40)
	}
	switch random.IntN(10) {
	case 0:
		return fmt.Sprintf("MATCH (n:N {place: %d}) DETACH DELETE n", a)
	case 1, 2:
		return fmt.Sprintf("MATCH (:N {place: %d})-[r]-() WITH DISTINCT r LIMIT 2 DELETE r", a)
	}
	return fmt.Sprintf("MERGE (a:N {place: %d}) ON CREATE SET a.id = 'n%d' MERGE (b:N {place: %d}) ON CREATE SET b.id = 'n%d' CREATE (a)-[:E]->(b)",
		a, random.Uint64(), b, random.Uint64())
}

var historyWrites = []string{
	"CALL louvain.write('c', {live: true, history: $history})", "CALL kclique.write('c', {k: 3, live: true, history: $history})",
	"CALL components.write('c', {live: false, history: $history})", "CALL leiden.write('c', {live: false, maxCommunitySize: 4, history: $history})",
	"CALL kcore.write('c', {live: false, history: $history})",
}

func TestEveryKeptVersionReadsAsItWasStored(t *testing.T) {
	for seed, history := range []any{nil, 7, map[string]any{"megabytes": 0.001}, 1} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		dir := filepath.Join(t.TempDir(), "db")
		stored := map[int64]map[any]string{}
		for round := range 5 {
			withDatabase(t, dir, func(db *cgdb.DB) {
				note := func() {
					version := one[int64](t, db, "CALL clustering.list() YIELD version RETURN version")
					if stored[version] == nil {
						stored[version] = labelsByID(t, db, "MATCH (n) RETURN n.id, n.c", nil)
					}
				}
				run(t, db, "MERGE (:N {place: -1, id: 'alone'})")
				table(t, db, historyWrites[(seed+round)%len(historyWrites)], cgdb.Params{"history": history})
				note()
				for range 30 {
					tx, err := db.Begin(t.Context())
					check(t, err)
					for range 1 + random.IntN(4) {
						run(t, tx, randomWrite(random))
					}
					if random.IntN(2) == 0 {
						run(t, tx, "CALL recluster('c')")
					}
					if random.IntN(5) > 0 {
						check(t, tx.Commit())
					}
					tx.Rollback()
					note()
				}
				check(t, db.Check(t.Context()))
				compareHistory(t, db, stored, history)
			})
		}
	}
}

func compareHistory(t *testing.T, db *cgdb.DB, stored map[int64]map[any]string, history any) {
	t.Helper()
	versions := table(t, db, "CALL clustering.versions('c') YIELD version, time RETURN version, time", nil)
	oldest := versions[0][0].(int64)
	if limit, counted := history.(int); counted && len(versions) != min(limit, len(stored)) || history == nil && len(versions) != len(stored) {
		t.Fatalf("with the history %v, %d of %d versions are kept", history, len(versions), len(stored))
	}
	const at = "CALL community.at('c', $when) YIELD nodeId, community RETURN nodeId, community"
	for _, row := range versions {
		version := row[0].(int64)
		for _, when := range []map[string]any{{"version": version}, {"time": row[1]}} {
			if got := labelsByID(t, db, at, cgdb.Params{"when": when}); !maps.Equal(got, stored[version]) {
				t.Fatalf("at %v:\ngot  %v\nwant %v", when, got, stored[version])
			}
		}
	}
	// The changes lead from the version before the oldest to the latest. A node whose one id became a list has none.
	replayed := map[any]string{}
	maps.Copy(replayed, stored[oldest-1])
	changes := "CALL community.changes('c', {since: $since}) YIELD nodeId, after RETURN nodeId, after"
	maps.Copy(replayed, labelsByID(t, db, changes, cgdb.Params{"since": oldest - 1}))
	maps.DeleteFunc(replayed, func(_ any, label string) bool { return label == "null" })
	sameIDs := func(a, b string) bool { return strings.Trim(a, "[]") == strings.Trim(b, "[]") }
	if latest := stored[int64(len(stored))]; !maps.EqualFunc(replayed, latest, sameIDs) {
		t.Fatalf("the changes lead to %v, want %v", replayed, latest)
	}
	if oldest > 2 {
		named := fmt.Sprint("the oldest kept is version ", oldest)
		failsWith(t, db, fmt.Sprintf("CALL community.at('c', {version: %d})", oldest-1), named)
		failsWith(t, db, "CALL community.at('c', {time: date('2001-01-01')})", named)
		failsWith(t, db, fmt.Sprintf("CALL community.changes('c', {since: %d})", oldest-2), named)
		failsWith(t, db, "CALL community.events('c', {since: 0})", named)
	}
}

// A full run that moves many labels has a record too large to lie among the others, and this many fill several segments.
func TestLargeVersionsAreKeptAndForgotten(t *testing.T) {
	db := open(t)
	run(t, db, "UNWIND range(0, 2999) AS i CREATE (:N {id: 2 * i})-[:E]->(:N {id: 2 * i + 1})")
	run(t, db, "CALL components.write('c', {history: {megabytes: 0.3}})")
	stored := map[int64]map[any]string{}
	for version := int64(1); version < 16; version++ {
		if version > 1 {
			run(t, db, fmt.Sprintf("CALL %s.write('c')", []string{"kcore", "components"}[version%2]))
		}
		stored[version] = labelsByID(t, db, "MATCH (n) RETURN n.id, n.c", nil)
	}
	kept := one[int](t, db, "CALL clustering.versions('c') YIELD version RETURN count(*)")
	if kept < 3 || kept > 10 {
		t.Errorf("%d versions are kept", kept)
	}
	compareHistory(t, db, stored, "by size")
	check(t, db.Check(t.Context()))
}

func TestHistoryIsBoundedByAge(t *testing.T) {
	db := open(t)
	run(t, db, "CALL components.write('c', {live: true, history: duration('PT1S')})")
	run(t, db, "CREATE ()")
	run(t, db, "CREATE ()")
	time.Sleep(1100 * time.Millisecond)
	run(t, db, "CREATE ()")
	equal(t, one[[]int](t, db, "CALL clustering.versions('c') YIELD version RETURN collect(version)"), []int{3, 4})
}

func TestEventsCountWhoJoinedAndLeft(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:N {id: 1})-[:E]->(:N {id: 2})-[:E]->(:N {id: 3})")
	run(t, db, "CALL components.write('c', {live: true})")
	run(t, db, "MATCH (a {id: 1}), (b {id: 3}) DETACH DELETE b CREATE (a)-[:E]->(:N {id: 4})")
	const events = "CALL community.events('c') YIELD event, size, sizeBefore, joined, left RETURN [event, size, sizeBefore, joined, left]"
	equal(t, cgdb.Format(one[any](t, db, events)), "['change', 3, 3, 1, 1]")
	const changes = "CALL community.changes('c') YIELD node, nodeId, after, version RETURN collect([node.id, nodeId, after, version])"
	equal(t, cgdb.Format(one[any](t, db, changes)), "[[null, 3, null, 2], [4, 4, 0, 2]]")
}

func TestVersionsShowTheirWindowsAndOnlyMembers(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:Account {id: 1})-[:USED {at: 1}]->(:Device {id: 9})<-[:USED {at: 5}]-(:Account {id: 2})")
	run(t, db, "CALL components.write('c', {live: true, memberLabels: 'Account', window: {property: 'at', to: 3}})")
	run(t, db, "CALL clustering.window('c', 1, 7)")
	const versions = "CALL clustering.versions('c') YIELD version, from, to, communityCount RETURN collect([version, from, to, communityCount])"
	equal(t, cgdb.Format(one[any](t, db, versions)), "[[1, null, 3, 2], [2, 1, 7, 1]]")
	const first = "CALL community.at('c', {version: 1}) YIELD nodeId, community RETURN nodeId, community"
	equal(t, labelsByID(t, db, first, nil), map[any]string{int64(1): "0", int64(2): "1"})
	equal(t, one[[]int](t, db, "CALL community.events('c') YIELD size, joined RETURN [size, joined]"), []int{2, 1})
	check(t, db.Check(t.Context()))
}

func TestWrongQuestionsOfTheHistory(t *testing.T) {
	db := open(t)
	run(t, db, "CALL components.write('c')")
	failsWith(t, db, "CALL community.at('c', {version: 2})", "its latest is version 1")
	failsWith(t, db, "CALL community.at('c', {version: 1, time: datetime()})", "not both")
	failsWith(t, db, "CALL community.at('c', {time: date('2001-01-01')})", "did not exist")
	for _, history := range []string{"0", "-1", "'all'", "{days: 3}", "{versions: null}", "{megabytes: 0.0 / 0.0}", "duration('-P1D')"} {
		failsWith(t, db, "CALL components.write('c', {history: "+history+"})", "a number of versions")
	}
	for _, procedure := range []string{"clustering.versions", "community.events", "community.changes"} {
		equal(t, len(table(t, db, "CALL "+procedure+"('c', {since: 9223372036854775807})", nil)), 0)
	}
}

func TestHistoryNamesANodeThatLostItsLabelBeforeItWasDeleted(t *testing.T) {
	for name, steps := range map[string][2]string{
		"filter": {"CALL components.write('c', {live: true, nodeFilter: 'n.ok'})", "MATCH (n {id: 'a'}) SET n.ok = false"},
		"member": {"CALL components.write('c', {live: true, memberLabels: 'A'})", "MATCH (n {id: 'a'}) REMOVE n:A"},
		"cover":  {"CALL kclique.write('c', {live: true, k: 3})", "MATCH ({id: 'a'})-[r]-() DELETE r"},
		"rerun":  {"CALL components.write('c')", "CALL components.write('c', {overwrite: true, nodeFilter: 'n.id > \"a\"'})"},
	} {
		t.Run(name, func(t *testing.T) {
			db, err := cgdb.Open(filepath.Join(t.TempDir(), "db"))
			check(t, err)
			defer func() { check(t, db.Close()) }()
			for _, statement := range []string{
				"CREATE (a:A {id: 'a', ok: true})-[:E]->(:A {id: 'b', ok: true})-[:E]->(:A {id: 'c', ok: true})-[:E]->(a)",
				steps[0], steps[1], "MATCH (n {id: 'a'}) DETACH DELETE n",
			} {
				table(t, db, statement, nil)
			}
			got := table(t, db, "CALL community.at('c', {version: 1}) YIELD nodeId RETURN nodeId ORDER BY nodeId", nil)
			if fmt.Sprint(got) != "[[a] [b] [c]]" {
				t.Errorf("version 1 has the nodes %v, want a, b and c", got)
			}
		})
	}
}
