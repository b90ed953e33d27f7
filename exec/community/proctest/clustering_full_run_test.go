package proctest

import (
	"fmt"
	"math/rand/v2"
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
		fmt.Fprintf(&mesh, " %d-%d", v, v+side)
		if v%side > 0 {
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

func TestAClusteringGoesStaleWithTheLabelsThatItReads(t *testing.T) {
	db := open(t, cliques(3))
	db.call("components.write", "a")
	db.call("louvain.write", "b")
	db.call("roles.write", "c", config{"colorProperty": "b"})
	expect := func(pending string) {
		t.Helper()
		db.expect(db.call("clustering.list")[2:], "pendingChanges", pending)
	}
	db.call("louvain.write", "b")
	db.call("kcore.write", "a")
	expect("0")

	db.add("30-0 30-1")
	db.call("recluster", "c")
	db.call("recluster", "b")
	expect("1")
	db.expect(db.call("recluster", "c"), "mode", "full")

	db.call("clustering.live", "b", true)
	db.add("31-0")
	expect("3") // the node, its edge and its label
	db.call("recluster", "c")

	db.call("louvain.write", "b", config{"resolution": 100})
	db.expect(db.call("recluster", "c"), "mode", "full")
	db.call("clustering.drop", "b")
	db.expect(db.call("clustering.list")[1:], "pendingChanges", "32")
}
