package apitest

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// openLogins has the accounts a to d. a and b share the device p, b and c share q, and all use the device office.
func openLogins(t *testing.T) folderDB {
	f := newFolderDB(t, nil)
	run(t, f.DB, `UNWIND [['a', 'p', 1], ['a', 'p', 2], ['b', 'p', 2], ['b', 'q', 3], ['c', 'q', 4],
			['a', 'office', 5], ['b', 'office', 5], ['c', 'office', 5], ['d', 'office', 5]] AS login
		MERGE (a:Account {id: login[0]}) MERGE (d:Device {id: login[1]}) CREATE (a)-[:USED {day: login[2]}]->(d)`)
	return f
}

const rings = "MATCH (n) WHERE n.ring IS NOT NULL WITH n ORDER BY n.id WITH n.ring AS ring, collect(n.id) AS ids RETURN ids ORDER BY ids[0]"

func TestAViewsMistakesAreNamed(t *testing.T) {
	f := openLogins(t)
	for options, parts := range map[string][]string{
		"relationshipFilter: 'r.day >'":                        {"line 1, column 8: in the relationshipFilter", "r.day >"},
		"relationshipFilter: 'r.day > 1 RETURN 1'":             {"column 11", "the end of the expression"},
		"relationshipFilter: 'n.day > 1'":                      {"column 1", "r.amount > 100"},
		"relationshipFilter: 'r.dya > 1'":                      {"no relationship has the property dya", "did you mean day?"},
		"relationshipFilter: '1 + 1'":                          {"in the relationshipFilter"},
		"relationshipFilter: 'count(r.day) > 1'":               {"in the relationshipFilter"},
		"relationshipFilter: 'r.day'":                          {"at the relationship", "USED"},
		"relationshipFilter: '1 / (r.day - 3) > 0'":            {"at the relationship", "'q'"},
		"relationshipFilter: 'startNode(r).id = 1'":            {"column 11", "r as a whole"},
		"relationshipFilter: 'r.day > rand()'":                 {"column 9", "rand()"},
		"relationshipFilter: 'r.day > $day'":                   {"a parameter"},
		"relationshipFilter: 'r.day > timestamp()'":            {"the clock"},
		"relationshipFilter: 'r.day > date().day'":             {"the clock"},
		"relationshipFilter: 'r.day > time.statement().hour'":  {"the clock"},
		`nodeFilter: 'datetime({timezone: "UTC"}).day > n.id'`: {"the clock"},
		"nodeFilter: 'EXISTS { (n)--() }'":                     {"the rest of the graph"},
		"nodeFilter: 'n.day > 1'":                              {"no node has the property day; only relationships have it"},
		"window: {property: 'dya'}":                            {"no relationship has the property dya"},
		"window: {property: 'day', form: 1}":                   {"must be a map such as"},
		"window: {property: 'day', from: '2024-01-01'}":        {"must be a number, a date or a time"},
		"window: {property: 'day', from: 3, to: 2}":            {"before it begins"},
		"window: {property: 'day', to: date('2024-01-01')}":    {"cannot be compared with the window's bound", "USED"},
		"memberLabels: 'Acount'":                               {"did you mean Account?"},
	} {
		f.expectError("CALL components.write('ring', {"+options+"})", parts...)
	}
	f.expectError("CALL components.write('id', {nodeFilter: 'n.id > 1', overwrite: true})", "which the option nodeFilter reads")
	f.expectError("CALL edgeBetweenness({memberLabels: 'Account'})", "does not apply")
	run(t, f.DB, "CALL components.write('ring')")
	f.expectError("CALL clustering.window('ring', 1, 2)", "has no window")
	f.expectError("CALL components.write('inner', {nodeFilter: 'n.ring = 0', live: true})", "cannot be live")
}

func TestAWindowComparesInstants(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, `UNWIND ['2024-03-01T07:00-05:00', '2024-03-01T12:00Z', '2024-03-01T21:00+09:00[Asia/Tokyo]', '2024-03-01T11:59:59.999999999Z', null] AS at
		CREATE ()-[:R {at: datetime(at)}]->()`)
	const noon = "datetime('2024-03-01T13:00+01:00')"
	f.expect("CALL components.stats({window: {property: 'at', from: "+noon+"}}) YIELD relationshipCount", "[3]")
	f.expect("CALL components.stats({window: {property: 'at'}}) YIELD relationshipCount", "[4]")
	f.expect("CALL components.write('c', {window: {property: 'at', to: "+noon+"}}) YIELD relationshipCount", "[1]")
	run(t, f.DB, "CALL clustering.window('c', "+noon+", null)")
	f.expect("CALL recluster('c') YIELD mode, changes, communityCount", `["incremental" 4 7]`)
	f.expectError("CALL clustering.window('c', 1, null)", "cannot be compared")
	f.check(f.Check(t.Context()))
}

func TestAStoredViewServesMeasuresExportsAndPictures(t *testing.T) {
	f := openLogins(t)
	run(t, f.DB, "CALL components.write('ring', {live: true, memberLabels: 'Account', maxDegree: 3, aggregation: 'single', window: {property: 'day', from: 1}})")
	f.expect(rings, `[["a" "b" "c"]] [["d"]]`)
	f.expect("CALL community.list('ring') YIELD community, size, internalEdges, connected", "[0 3 4.0 true] [1 1 0.0 true]")
	f.expect("CALL community.list('ring') YIELD hub RETURN hub.id", `["b"] ["d"]`)
	f.expect("CALL community.members('ring', 0) YIELD node, internalDegree RETURN node.id, internalDegree", `["b" 2.0] ["a" 1.0] ["c" 1.0]`)
	f.expect("CALL community.quality('ring') YIELD communityCount, unassigned", "[2 0]")
	var out bytes.Buffer
	_, err := f.Export(t.Context(), "-", cgdb.ExportOptions{Format: "json", By: "ring", Communities: true, Stdout: &out})
	f.check(err)
	if text := strings.ReplaceAll(out.String(), " ", ""); !strings.Contains(text, `"size":3,"internalEdges":5,"internalWeight":4`) {
		t.Errorf("the graph of the communities is %s", out.String())
	}
	for _, kind := range []string{"network", "sizes", "profile", "dendrogram"} {
		_, err := f.Draw(t.Context(), "-", cgdb.DrawOptions{Format: "svg", Kind: kind, Stdout: &out})
		f.check(err)
	}

	run(t, f.DB, "CALL clustering.window('ring', 3, 5)")
	f.expect(rings, `[["a"]] [["b" "c"]] [["d"]]`)
	f.expect("CALL clustering.list() YIELD config RETURN config.window, config.maxDegree", `[map[from:3 property:"day" to:5] 3]`)
	out.Reset()
	_, err = f.Export(t.Context(), "-", cgdb.ExportOptions{Format: "csv", By: "ring", Community: "0", Stdout: &out})
	f.check(err)
	if lines := strings.Count(out.String(), "\n"); lines != 3 {
		t.Errorf("the ring's relationships are %s", out.String())
	}
	f.expectError("MATCH (a {id: 'a'}) CREATE (a)-[:USED {day: 'today'}]->(a)", "the live clustering ring cannot take this change", "'today'")
	f.check(f.Check(t.Context()))
	run(t, f.DB, "CALL clustering.drop('ring')")
	f.expect("SHOW INDEXES YIELD name WHERE name STARTS WITH 'clustering' RETURN name", "")
}

func TestAFailingFilterStopsOnlyTheUpdate(t *testing.T) {
	f := openLogins(t)
	run(t, f.DB, "CALL components.write('ring', {relationshipFilter: '5 / r.day > 1', memberLabels: 'Account'})")
	run(t, f.DB, "MATCH ({id: 'c'})-[r]->({id: 'q'}) SET r.day = 0")
	f.expectError("CALL recluster('ring')", "in the relationshipFilter")
	run(t, f.DB, "MATCH ()-[r]->({id: 'q'}) SET r.day = 1")
	run(t, f.DB, "CALL recluster('ring')")
	f.expect(rings, `[["a" "b" "c"]] [["d"]]`)
}

func TestADendrogramHasOnlyTheMembers(t *testing.T) {
	f := openLogins(t)
	run(t, f.DB, "CALL walktrap.write('ring', {memberLabels: 'Account'})")
	f.expect("CALL community.hierarchy('ring') YIELD size RETURN count(*), max(size)", "[7 4]")
	f.check(f.Check(t.Context()))
}

func TestMeasuresKeepACommunityOfLinkersTogether(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE (:M)-[:E]->(:M), ()-[:E]->(), ()-[:E]->()")
	written := one[float64](t, db, "CALL leiden.write('c', {memberLabels: 'M'}) YIELD modularity RETURN round(modularity, 6)")
	equal(t, written, 0.666667)
	equal(t, one[float64](t, db, "CALL community.quality('c') YIELD modularity RETURN round(modularity, 6)"), written)
	equal(t, one[int](t, db, "CALL community.list('c') YIELD size RETURN sum(size)"), 2)
}

func TestSignsAreNotFlattenedAway(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE ()-[:E {weight: -5}]->()")
	if _, err := db.Exec(t.Context(), "CALL leiden({signed: true, aggregation: 'single'})", nil); !errors.Is(err, cgdb.ErrArgument) {
		t.Errorf("got %v", err)
	}
}

func TestBetweennessTellsShortEdgesAfterLongOnes(t *testing.T) {
	db := open(t)
	run(t, db, "CREATE ()-[:E {weight: 1e11}]->(d)-[:E]->(:Aside)-[:E]->(f), (d)-[:E]->(f)")
	equal(t, one[float64](t, db, "CALL betweenness({distance: 'weight'}) YIELD node, score WHERE node:Aside RETURN score"), 0.0)
}
