package promises

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// people is enough for several chunks of each kind. They are tied in groups of groupSize.
const people, groupSize = 5000, 20

// clusterings are the calls that store one, by its property: each way of updating, and each kind of stored state.
var clusterings = map[string]string{
	"live":     "louvain.write('live', {live: true})",
	"pieces":   "components.write('pieces', {live: true, relationshipTypes: 'KNOWS'})",
	"directed": "leiden.write('directed', {directed: true})",
	"potts":    "leiden.write('potts', {objective: 'cpm', resolution: 0.1})",
	"capped":   "leiden.write('capped', {maxCommunitySize: 25})",
	"flow":     "infomap.write('flow')",
	"votes":    "labelPropagation.write('votes')",
	"cliques":  "kclique.write('cliques', {k: 4})",
	"circles":  "bigclam.write('circles', {communities: 20})",
	"tree":     "fastGreedy.write('tree')",
}

// contents read all that a database holds, in words that every release knows.
var contents = []string{
	"MATCH (n) UNWIND keys(n) AS key RETURN id(n), labels(n), key, n[key] ORDER BY id(n), key",
	"MATCH (a)-[r]->(b) RETURN id(r), id(a), id(b), type(r), r.weight, r.note ORDER BY id(r)",
	"MATCH (a)<-[r]-() RETURN id(a), count(r) ORDER BY id(a)",
	"MATCH (n:Person) WHERE n.age >= 70 RETURN n.id ORDER BY n.id",
	"CALL clustering.list() YIELD property, algorithm, version, live, pendingChanges, communityCount RETURN * ORDER BY property",
	"CALL community.cut('tree', {communities: 300}) YIELD node, community RETURN id(node), community ORDER BY id(node)",
	"CALL community.events('pieces') YIELD version, event, community, size RETURN version, event, community, size",
	"CALL community.hierarchy('capped') YIELD level, community, parent, size RETURN level, community, parent, size ORDER BY level, community",
}

func saveGraph(t *testing.T, dir string) {
	random := rand.New(rand.NewPCG(1, 2))
	var nodes, edges strings.Builder
	nodes.WriteString("id,name,age\n")
	edges.WriteString("source,target,weight,note\n")
	for person := range people {
		fmt.Fprintf(&nodes, "p%d,Zoë %d,%d\n", person, person, 18+random.IntN(60))
		for range 5 {
			other := person/groupSize*groupSize + random.IntN(groupSize)
			if random.IntN(100) == 0 {
				other = random.IntN(people)
			}
			fmt.Fprintf(&edges, "p%d,p%d,%.2f,met %d\n", person, other, 1+random.Float64(), random.IntN(99))
		}
	}
	save(t, filepath.Join(dir, "nodes.csv"), nodes.String())
	save(t, filepath.Join(dir, "edges.csv"), edges.String())
}

// database is a path, and the command that works on it.
type database struct{ command, dir, name string }

func (db database) query(t *testing.T, statement string) string {
	t.Helper()
	return run(t, db.dir, db.command, db.name, "--format", "csv", "-c", statement)
}

func (db database) number(t *testing.T, statement string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(strings.Fields(db.query(t, statement+" AS number"))[1], 64)
	if err != nil {
		t.Fatal(err)
	}
	return number
}

// fill leaves the database with patches, deletions, large values and pending changes.
func (db database) fill(t *testing.T) {
	saveGraph(t, db.dir)
	run(t, db.dir, db.command, "import", db.name, "nodes.csv", "edges.csv", "--label", "Person", "--type", "KNOWS")
	db.query(t, "CREATE INDEX FOR (n:Person) ON (n.age)")
	db.query(t, "MATCH (n:Person) WHERE id(n) % 97 = 0 SET n:Author, n.embedding = [i IN range(1, 768) | i / (1.0 + id(n))]")
	for _, call := range clusterings {
		db.query(t, "CALL "+call)
	}
	db.query(t, "MATCH (n:Person) WHERE id(n) % 501 = 0 DETACH DELETE n")
	db.query(t, "MATCH ()-[r]->() WHERE id(r) % 499 = 0 DELETE r")
	db.query(t, "MATCH (a:Author) WHERE a.age > 70 CREATE (a)-[:WROTE {weight: 2}]->(:Book {id: 'by ' + a.id, rare: true})")
}

func TestWhatTheReleaseStoredOpensWholeAndUpdates(t *testing.T) {
	released := database{command: build(t, checkOut(t)), dir: t.TempDir(), name: "written.db"}
	released.fill(t)
	want := map[string]string{}
	for _, statement := range contents {
		want[statement] = released.query(t, statement)
	}
	run(t, released.dir, released.command, "backup", released.name, "written.backup")

	today := build(t, root)
	run(t, released.dir, today, "restore", "written.backup", "restored.db")
	for _, name := range []string{released.name, "restored.db"} {
		t.Run(name, func(t *testing.T) {
			db := database{today, released.dir, name}
			db.expect(t, want)
			db.query(t, "CREATE CONSTRAINT FOR (n:Book) REQUIRE n.id IS UNIQUE") // the first write brings today's format
			db.expect(t, want)
			run(t, db.dir, today, "vacuum", name)
			db.expect(t, want)
			db.update(t)
			run(t, db.dir, today, "check", name)
		})
	}
}

func (db database) expect(t *testing.T, want map[string]string) {
	run(t, db.dir, db.command, "check", db.name)
	for statement, rows := range want {
		if got := db.query(t, statement); got != rows {
			t.Errorf("%s gives %.300q, and gave %.300q", statement, got, rows)
		}
	}
}

// update ties a newcomer to a whole group, and expects each clustering to put it there and to keep its ids.
func (db database) update(t *testing.T) {
	for property := range clusterings {
		db.query(t, fmt.Sprintf("MATCH (n) SET n.%sBefore = n.%[1]s", property))
	}
	db.query(t, fmt.Sprintf(`CREATE (new:Person {id: 'new'}) WITH new UNWIND range(%d, %d) AS i
		MATCH (old:Person {id: 'p' + toString(i)}) CREATE (new)-[:KNOWS {weight: 1.5}]->(old)`, groupSize, 2*groupSize-1))
	for property := range clusterings {
		db.query(t, fmt.Sprintf("CALL recluster('%s')", property))
		joined := db.number(t, fmt.Sprintf(`MATCH (new:Person {id: 'new'})--(old)
			WHERE any(c IN [] + new.%s WHERE c IN [] + old.%[1]s) RETURN count(*)`, property))
		kept := db.number(t, fmt.Sprintf(`MATCH (n:Person)
			RETURN avg(CASE WHEN n.%s = n.%[1]sBefore THEN 1.0 ELSE 0.0 END)`, property))
		if joined < groupSize/2 || kept < 0.9 {
			t.Errorf("%s: the newcomer joined %v of its group, and %.2f of the labels were kept", property, joined, kept)
		}
	}
}
