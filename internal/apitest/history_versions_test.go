package apitest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

func TestNoReaderResumesAcrossADrop(t *testing.T) {
	const write, dropped = "CALL components.write('c', {live: true})", "has been dropped and written again since version"
	f := newFolderDB(t, nil)
	grow := func() {
		for range 3 {
			run(t, f.DB, "CREATE ({id: 'end'})")
		}
	}
	for first := int64(1); first < 10; first += 4 {
		run(t, f.DB, "CREATE ()")
		run(t, f.DB, write)
		equal(t, one[int64](t, f.DB, "CALL community.changes('c') YIELD version RETURN min(version)"), first)
		grow()
		equal(t, one[int64](t, f.DB, "CALL community.list('c') YIELD born RETURN min(born)"), first)
		equal(t, one[int64](t, f.DB, "CALL community.events('c') YIELD version RETURN count(*)"), int64(3))
		equal(t, one[int64](t, f.DB, "CALL community.changes('c', {since: 0}) YIELD version RETURN min(version)"), first)
		seen, err := collect(watch(t.Context(), t, f.DB, first))
		f.check(err)
		equal(t, seen[0].Version, first+1)
		for since := int64(1); since < first; since++ {
			_, err := f.Watch(t.Context(), "c", cgdb.WatchOptions{Since: since})
			says(t, err, dropped)
			for _, call := range []string{"events('c', {since: $v})", "changes('c', {since: $v})", "at('c', {version: $v})"} {
				_, err := f.Exec(t.Context(), "CALL community."+call, cgdb.Params{"v": since})
				says(t, err, dropped)
			}
		}
		failsWith(t, f.DB, "CALL community.at('c', {time: date('2001-01-01')})", "did not exist")
		f.check(f.Check(t.Context()))
		run(t, f.DB, "CALL clustering.drop('c')")
	}
}

func TestAWatchThatWaitsForAWriterSeesItsDrop(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	var ended func() error
	withDatabase(t, dir, func(db *cgdb.DB) {
		run(t, db, "CALL components.write('c', {live: true})")
		events, err := cgdb.WatchPath(t.Context(), dir, "c", cgdb.WatchOptions{})
		check(t, err)
		run(t, db, "CREATE () WITH 1 AS one CALL clustering.drop('c')")
		run(t, db, "CALL components.write('c', {live: true})")
		run(t, db, "CREATE ({id: 'end'})")
		ended = func() error {
			_, err := collect(events)
			return err
		}
	})
	says(t, ended(), "has been dropped")
}

func TestEveryMoveOfAWindowMakesAVersion(t *testing.T) {
	const latest = "CALL clustering.versions('c') YIELD version, `from` RETURN version, `from` ORDER BY version DESC LIMIT 1"
	for _, write := range []string{"components.write('c', {live: true, ", "louvain.write('c', {", "walktrap.write('c', {"} {
		f := newFolderDB(t, nil)
		run(t, f.DB, "CREATE ()-[:R {at: 10}]->()-[:R {at: 20}]->()")
		run(t, f.DB, "CALL "+write+"window: {property: 'at', from: 1}})")
		expect := func(version, from int) {
			t.Helper()
			f.expect(latest, spell([]any{version, from}))
			f.expect("CALL clustering.list() YIELD version, config RETURN version, config.window.from", spell([]any{version, from}))
			f.check(f.Check(t.Context()))
		}
		run(t, f.DB, "CALL clustering.window('c', 2)")
		expect(2, 2)
		run(t, f.DB, "CALL clustering.window('c', 2)")
		expect(2, 2)
		run(t, f.DB, "CALL clustering.window('c', 15) CALL clustering.window('c', 3)") // its changes cancel out
		run(t, f.DB, "CALL recluster('c')")
		expect(3, 3)
	}
}

func TestTheLimitsOfHistoryReadBack(t *testing.T) {
	f := newFolderDB(t, nil)
	for given, want := range map[string]string{
		"{}": "{megabytes: 128}", "5": "{versions: 5, megabytes: 128}",
		"{age: duration('P90DT1H'), megabytes: 0.5}": "{age: duration('P90DT1H'), megabytes: 0.5}",
	} {
		run(t, f.DB, "CALL components.write('c', {history: "+given+"})")
		run(t, f.DB, "CALL clustering.list() YIELD history CALL components.write('c', {history: history}) YIELD nodeCount RETURN nodeCount")
		f.expect("CALL clustering.list() YIELD history RETURN history = "+want, spell([]any{true}))
	}
}

func TestAFilterThatComparesUnlikeTimesGetsANotice(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE ({born: date('2001-02-03')})-[:R {on: date('2024-03-01'), text: '2024-03-01'}]->({born: date('2001-02-04')})")
	for options, want := range map[string]string{
		`relationshipFilter: "r.on >= '2024-01-01'"`:                      "in the relationshipFilter: r.on holds",
		`relationshipFilter: "datetime('2024-01-01T00:00Z') < r.on"`:      "write date(datetime(",
		`relationshipFilter: "r.on IN ['2024-03-01']"`:                    "r.on holds",
		`relationshipFilter: "r.on IN [datetime('2024-03-01T00:00Z')]"`:   "r.on holds",
		`relationshipFilter: "r.text > date('2024-01-01')"`:               "write date(r.text)",
		`relationshipFilter: "r.on > datetime('2024') + duration('P1D')"`: "r.on holds",
		`nodeFilter: "n.born > 2000"`:                                     "in the nodeFilter: n.born holds",
		`relationshipFilter: "r.on >= date('2024-01-01')"`:                "",
	} {
		write := "CALL components.write('c', {overwrite: true, " + options + "})"
		for _, statement := range []string{"CALL components({" + options + "})", write, "CREATE () WITH 1 AS one CALL recluster('c') YIELD mode RETURN mode"} {
			if strings.HasPrefix(options, "node") && strings.Contains(statement, "recluster") {
				continue // the filter keeps the new node out, so nothing is pending
			}
			if got := strings.Join(noticesOf(t, db, statement), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s with %s gives the notices %q", statement, options, got)
			}
		}
	}
}
