package community

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/storage"
)

// loseLog makes more changes than a small graph's log holds, and leaves the graph as it was.
func (db *database) loseLog() {
	db.t.Helper()
	var loops strings.Builder
	db.write(func(tx *storage.Tx) {
		for node := range tx.NodeLimit() {
			fmt.Fprintf(&loops, " %d-%d", node, node)
		}
	})
	for range 3 {
		db.add(loops.String())
		db.remove(loops.String())
	}
}

func TestAFullReclusterSparesLabelsThatScoreAsWell(t *testing.T) {
	const side = 30
	var mesh strings.Builder
	for v := range side * (side - 1) {
		if fmt.Fprintf(&mesh, " %d-%d", v, v+side); v%side > 0 {
			fmt.Fprintf(&mesh, " %d-%d", v-1, v)
		}
	}
	for _, algorithm := range []string{"louvain", "leiden"} {
		db, random := open(t, mesh.String()), rand.New(rand.NewPCG(1, 1))
		db.call(algorithm+".write", "c")
		for range 20 {
			db.add(fmt.Sprintf("%d-%d", random.IntN(side*side), random.IntN(side*side)))
		}
		db.loseLog()
		got, fresh := db.call("recluster", "c")[0], db.call(algorithm + ".stats")[0]
		if got["mode"].Text() != "full" || got["moved"].Int() > side*side/10 || got["modularity"].Float() < fresh["modularity"].Float()-0.005 {
			t.Errorf("%s gives %v, and a fresh run %s", algorithm, got, fresh["modularity"])
		}
		db.check(db.verify())
	}
}

func TestAFullReclusterStartsFromHandEditsButLeavesPoorOnes(t *testing.T) {
	db := open(t, cliques(4)+" 40-0 40-39")
	db.call("louvain.write", "c")
	before := db.labels("c")
	other := before[0].Int() + before[39].Int() - before[40].Int()
	db.set("c", other, 40) // as good as where it was
	db.loseLog()
	db.expect(db.call("recluster", "c"), "mode moved", "full 1")

	db.write(func(tx *storage.Tx) { db.set("c", 0, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)...) })
	db.loseLog()
	db.expect(db.call("recluster", "c"), "mode communityCount", "full 4")

	db.write(func(tx *storage.Tx) { db.set("c", nil, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)...) })
	db.loseLog()
	db.expect(db.call("recluster", "c"), "mode communityCount", "full 4")
}

// top returns the coarsest level of the clustering c.
func (db *database) top() labelling {
	db.t.Helper()
	rows := db.call("community.hierarchy", "c")
	return streamed(db.call("community.cut", "c", config{"level": rows[len(rows)-1]["level"]}))
}

func TestParentsFitAGraphThatGrewUnderASizeLimit(t *testing.T) {
	edges := strings.Fields(planted(1, 4, 40, 4, 0))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	db := open(t, "")
	db.call("leiden.write", "c", config{"maxCommunitySize": 8, "live": true})
	for batch := range slices.Chunk(edges, 16) {
		db.add(strings.Join(batch, " "))
	}
	if top := db.top(); len(top.cover()) != 4 {
		t.Errorf("the top level is %v", top)
	}
}

func TestACommunityThatSplitsOffKeepsItsParent(t *testing.T) {
	db := open(t, cliques(6))
	db.call("leiden.write", "c", config{"maxCommunitySize": 5})
	want := db.top().String()
	db.set("c", 99, db.labels("c").cover()[0]...)
	db.expect(db.call("recluster", "c"), "mode", "incremental")
	if got := db.top().String(); got != want {
		t.Errorf("the top level is %s, but was %s", got, want)
	}
}

func TestAnUndoneStatementLeavesTheEarlierChangesPending(t *testing.T) {
	db := open(t, cliques(3))
	db.call("louvain.write", "c")
	db.write(func(tx *storage.Tx) {
		db.add("0-30")
		saved := tx.Freeze()
		db.refuses("no clustering named", "recluster", "absent")
		tx.Restore(saved)
		db.add("10-31")
	})
	db.expect(db.call("recluster", "c"), "changes moved", "4 2")
}
