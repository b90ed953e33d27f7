package apitest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// openFeud has the friends a and b, the friends c and d, and enmity between the two. b and c are at odds on balance.
func openFeud(t *testing.T) folderDB {
	f := newFolderDB(t, nil)
	run(t, f.DB, `UNWIND [['a', 'b', 2], ['c', 'd', 2], ['a', 'd', -1], ['b', 'c', 4], ['c', 'b', -7], ['a', 'a', -9]] AS e
		MERGE (a:Node {id: e[0]}) MERGE (b:Node {id: e[1]}) CREATE (a)-[:RATES {weight: e[2]}]->(b)`)
	return f
}

func TestNegativeWeightsNeedSigned(t *testing.T) {
	f := openFeud(t)
	f.expectError("CALL leiden()", "not negative", "{signed: true}")
	f.expectError("CALL leiden({signed: true, directed: true})", "cannot be used together")
	f.expectError("CALL leiden({signed: true, maxCommunitySize: 2})", "cannot be used together")
	f.expectError("CALL infomap({signed: true})", "signed")
	f.expectError("CALL consensus({options: {signed: true}})", "not negative")
	run(t, f.DB, "CALL leiden.write('side', {signed: true, live: true})")
	f.expectError("CALL community.significance('side')", "negative weights")
	f.expectError("CALL pagerank({within: 'side'})", "not negative", "relationshipFilter")
	f.expectError("MATCH (a {id: 'a'}), (b {id: 'c'}) CREATE (a)-[:RATES {weight: 'foe'}]->(b)", "must be a finite number")
}

func TestASignedClusteringIsMeasuredDrawnAndExported(t *testing.T) {
	f := openFeud(t)
	// Half of the weight is positive, with Q = 1/2, and half is negative, with Q = -1/2.
	f.expect("CALL louvain.write('side', {signed: true}) YIELD communityCount, modularity RETURN communityCount, modularity", "[2 0.5]")
	f.expect("CALL community.quality('side') YIELD modularity, coverage RETURN modularity, coverage", "[0.5 1.0]")
	f.expect("CALL community.graph('side') YIELD weight RETURN weight", "[-4.0]")
	f.expect("CALL community.list('side') YIELD internalEdges, cutEdges RETURN internalEdges, cutEdges", "[2.0 0.0] [2.0 0.0]")
	f.expect("CALL community.members('side', 0) YIELD internalDegree RETURN internalDegree", "[2.0] [2.0]")
	run(t, f.DB, "MATCH (n) SET n.copy = n.side")
	f.expect("CALL community.quality('copy', {signed: true}) YIELD modularity RETURN modularity", "[0.5]")
	if got := f.exported(cgdb.ExportOptions{Format: "csv", By: "side", Communities: true}); !strings.Contains(got, "-4") {
		t.Errorf("the graph of communities is %s", got)
	}
	for _, kind := range []string{"network", "sizes"} {
		notes, err := f.Draw(t.Context(), "-", cgdb.DrawOptions{Format: "svg", Kind: kind, Stdout: io.Discard})
		if err != nil || !strings.Contains(fmt.Sprint(notes), "negative") {
			t.Errorf("%s: the notes are %v, and the error %v", kind, notes, err)
		}
	}
}

func TestALiveSignedClusteringKeepsItsScoreUnderAnyView(t *testing.T) {
	for _, options := range []string{"", ", aggregation: 'max'", ", aggregation: 'min', minWeight: 2", ", maxDegree: 5", ", objective: 'cpm', resolution: 0.2"} {
		f, random := openFeud(t), rand.New(rand.NewPCG(1, 2))
		run(t, f.DB, "CALL leiden.write('side', {signed: true, live: true"+options+"})")
		for i := range 60 {
			ends := fmt.Sprintf("MERGE (a:Node {id: %d}) MERGE (b:Node {id: %d}) ", random.IntN(12), random.IntN(12))
			if i%4 == 3 {
				run(t, f.DB, ends+"WITH a MATCH (a)-[r]->() WITH r LIMIT 1 DELETE r")
			} else {
				run(t, f.DB, ends+fmt.Sprintf("CREATE (a)-[:RATES {weight: %d}]->(b)", random.IntN(8)-3))
			}
			f.expect(`CALL clustering.list() YIELD modularity AS kept CALL community.quality('side') YIELD modularity
				RETURN abs(kept - modularity) < 1e-9`, "[true]")
		}
		f.check(f.Check(t.Context()))
	}
}
