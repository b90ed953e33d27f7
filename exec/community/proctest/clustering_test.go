package proctest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

const eventColumns = "version event community others size"

// cliques spells some cliques of ten nodes, in a chain.
func cliques(count int) string {
	text := clique(0, 10)
	for i := 1; i < count; i++ {
		text += clique(10*i, 10*i+10) + fmt.Sprintf(" %d-%d", 10*i-1, 10*i)
	}
	return text
}

// complete spells every edge from one range of nodes to another.
func complete(first, end, otherFirst, otherEnd int) (text string) {
	for u := first; u < end; u++ {
		for v := otherFirst; v < otherEnd; v++ {
			text += fmt.Sprintf(" %d-%d", u, v)
		}
	}
	return text
}

func TestPlantedEventsAreReportedExactly(t *testing.T) {
	for _, options := range []config{{}, {"live": true}, {"objective": "CPM", "resolution": 0.4}, {"directed": true}} {
		for _, algorithm := range []string{"louvain", "leiden"} {
			db := open(t, cliques(12))
			db.call(algorithm+".write", "c", options)
			version := 1
			step := func(want string) {
				t.Helper()
				if options["live"] == nil {
					db.expect(db.call("recluster", "c"), "mode", "incremental")
				}
				db.expect(db.call("community.events", "c", config{"since": version}), "event community others size", want)
				version++
			}
			db.add(complete(0, 10, 10, 20))
			step("merge 0 [1] 20")
			db.add(clique(120, 126))
			step("birth 12 [] 6")
			db.remove("50 51 52 53 54 55 56 57 58 59")
			step("death 5 [] 10")
			db.add("126-70 126-71 126-72 126-73 126-74 126-75")
			step("grow 7 [] 11")
			db.remove("126")
			step("shrink 7 [] 10")
			db.remove(complete(80, 84, 84, 90))
			step("split 8 [13] 6")
			db.remove(complete(0, 10, 10, 20)) // one edge is left, so no search finds this split
			step("split 0 [14] 10")
			db.expect(db.call("community.events", "c"), "version", "2; 3; 4; 5; 6; 7; 8")
		}
	}
}

func TestAWarmStartSplitsAndKeepsTheSeeds(t *testing.T) {
	db := open(t, triangles)
	db.set("seed", 40, 0, 1, 2, 3, 4, 5)
	db.expect(db.call("louvain", config{"seedProperty": "seed"}), "community", "40; 40; 40; 41; 41; 41")
	db.set("seed", "text", 0)
	db.expect(db.call("louvain", config{"seedProperty": "seed"}), "community", "0; 0; 0; 1; 1; 1")
	db.refuses("did you mean seed?", "louvain", config{"seedProperty": "sead"})
	db.set("seed", []int{1}, 0)
	db.refuses("holds lists", "louvain", config{"seedProperty": "seed"})

	db.set("seed", 7, 0)
	db.call("louvain.write", "c", config{"seedProperty": "seed"})
	db.set("seed", nil, 0, 1, 2, 3, 4, 5)
	db.add(clique(6, 30))
	db.expect(db.call("recluster", "c"), "mode moved", "full 24")
}

func TestPendingChangesAreCountedAndNetted(t *testing.T) {
	db := open(t, cliques(3))
	db.call("louvain.write", "c", config{"relationshipTypes": "EDGE"})
	db.expect(db.call("recluster", "c"), "mode changes moved version", "none 0 0 1")
	db.set("unrelated", 1, 0, 1)
	db.write(func(tx *storage.Tx) { must(tx.CreateRel(0, 20, tx.MakeType("OTHER"))) })
	db.expect(db.call("clustering.list"), "pendingChanges", "0")

	db.add("0-15")
	db.remove("0-15")
	db.expect(db.call("recluster", "c"), "mode changes moved version", "none 2 0 1")

	db.add("0-30 1-30")
	if _, labelled := db.labels("c")[30]; labelled || stored.Pending(must(db.store.Read()), "c") != 3 {
		t.Error("a new node must have no label, and be pending with its relationships")
	}
	db.expect(db.call("recluster", "c"), "mode changes moved communityCount version", "incremental 3 1 3 2")
	db.expect(db.call("community.changes", "c"), "node before after", "(#30) null 0")
	db.add("0-1")
	db.expect(db.call("recluster", "c"), "moved version", "0 3")
	db.expect(db.call("community.changes", "c"), "node", "")
}

func TestATransactionTooLargeToTrackIsStillCountedExactly(t *testing.T) {
	db := open(t, cliques(3)+" 9999")
	db.call("louvain.write", "c")
	db.write(func(tx *storage.Tx) {
		db.set("unrelated", 1, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)...)
		db.add("0-30")
		db.remove("1-2")
		if !tx.Changes().Overflow {
			t.Fatal("the test needs a larger transaction")
		}
	})
	db.expect(db.call("recluster", "c"), "mode changes moved", "incremental 2 1")
}

func TestALongLogIsDroppedForAFullRunThatKeepsTheIDs(t *testing.T) {
	db := open(t, cliques(3))
	db.call("louvain.write", "c")
	db.remove("0 1 2 3 4 5 6 7 8 9")
	for i := 3; i < 13; i++ {
		db.add(clique(10*i, 10*i+10))
	}
	db.write(func(tx *storage.Tx) {
		if tx.Array("clustering/0/log").Len() > 0 {
			t.Error("the log was kept")
		}
	})
	db.expect(db.call("recluster", "c"), "mode changes moved communityCount", "full 606 110 12")
	if labels := db.labels("c"); labels[10].Int() != 1 || labels[20].Int() != 2 || labels[30].Int() != 3 {
		t.Errorf("the ids changed: %v", labels.members())
	}
}

func TestWritingOverAClusteringMatchesItsIDs(t *testing.T) {
	db := open(t, cliques(3))
	db.call("louvain.write", "c")
	db.remove("0 1 2 3 4 5 6 7 8 9")
	db.call("leiden.write", "c", config{"resolution": 1.1})
	db.expect(db.call("community.events", "c"), eventColumns, "2 death 0 [] 10")
	listed := db.call("clustering.list")
	db.expect(listed, "property algorithm live version pendingChanges", "c leiden false 2 0")
	if resolution, _ := listed[0]["config"].Get("resolution"); resolution.Float() != 1.1 {
		t.Errorf("the config is %s", listed[0]["config"])
	}
}

func TestWriteRefusesOtherData(t *testing.T) {
	db := open(t, bridge)
	db.set("c", "mine", 0)
	db.refuses("overwrite: true", "louvain.write", "c")
	db.call("louvain.write", "c", config{"OVERWRITE": true})
	db.write(func(tx *storage.Tx) {
		db.check(tx.CreateIndex(db.ctx, storage.Index{Name: "key", Label: tx.MakeLabel("Node"), Keys: []storage.KeyID{tx.MakeKey("id")}, Unique: true}))
	})
	db.refuses("unique key", "louvain.write", "id", config{"overwrite": true})
	db.refuses("must be a name", "louvain.write", nil)
	db.refuses("write form", "louvain", config{"live": true})
	db.refuses("given twice", "louvain", config{"trials": 1, "Trials": 2})
	db.refuses("did you mean cpm?", "louvain", config{"objective": "cmp"})
	db.refuses("did you mean Node?", "louvain", config{"nodeLabels": "Nodes"})
	db.refuses("did you mean EDGE?", "louvain", config{"relationshipTypes": []string{"edge"}})
	db.add("0-1:2")
	db.refuses("did you mean weight?", "louvain", config{"weight": "wieght"})
	db.refuses("did you mean c?", "recluster", "cc")
}

func TestALabelEditedByHandIsAStartingPoint(t *testing.T) {
	db := open(t, cliques(2)+" 20-0 20-19")
	db.call("louvain.write", "c")
	other := 1 - db.labels("c")[20].Int()
	db.set("c", other, 20) // as good as where it was
	db.set("c", 1, 2)      // plainly wrong
	db.set("c", 99, 3)
	db.set("c", nil, 4)
	db.expect(db.call("recluster", "c"), "mode changes moved", "incremental 4 1")
	if labels := db.labels("c"); labels[20].Int() != other || len(labels) != 21 || len(labels.members()) != 2 {
		t.Errorf("got %v", labels.members())
	}
	for _, label := range []any{"one", 1.5, []int{1}} {
		db.failed("must be an integer", db.trySet("c", label, 0))
	}
}

func TestRenamingManyCommunitiesByHandKeepsTheIDs(t *testing.T) {
	const nodes = 4000
	db := open(t, fmt.Sprint(5*nodes))
	db.call("louvain.write", "c")
	before := db.labels("c")
	db.write(func(*storage.Tx) {
		for node := range storage.NodeID(nodes) {
			db.set("c", []storage.NodeID{node ^ 2, 10*nodes + node}[node%2], node) // another's id, or an unknown one
		}
	})
	db.expect(db.call("recluster", "c"), "mode changes moved", "incremental 4000 0")
	if !db.labels("c").equal(before) {
		t.Error("the labels changed")
	}
}

func TestAHandEditedLabelLeavesWithItsNode(t *testing.T) {
	db := open(t, bridge)
	db.call("louvain.write", "c", config{"nodeLabels": "Node"})
	db.set("c", 77, 5)
	db.write(func(tx *storage.Tx) { must(tx.RemoveLabel(5, tx.MakeLabel("Node"))) })
	db.call("recluster", "c")
	if label, has := db.labels("c")[5]; has {
		t.Errorf("it still has the label %s", label)
	}
}

func TestALiveClusteringIsUpdatedByEachCommit(t *testing.T) {
	db := open(t, "")
	db.call("louvain.write", "c", config{"live": true, "nodeLabels": "Node"})
	db.write(func(*storage.Tx) {
		db.add(bridge)
		if len(db.labels("c")) > 0 {
			t.Error("the labels came before the commit")
		}
	})
	if labels := db.labels("c"); labels.String() != "0 1 2|3 4 5" {
		t.Errorf("got %v", labels)
	}
	db.failed("the live clustering c cannot take this change: the relationship", db.tryAdd("0-6:-1"))
	db.expect(db.call("clustering.list"), "live version pendingChanges", "true 2 0")

	db.call("clustering.live", "c", false)
	db.add("0-6:-1")
	db.refuses("has the weight -1.0", "recluster", "c")
	db.remove("0-6")
	db.call("clustering.live", "c", true)
	db.expect(db.call("clustering.list"), "live version pendingChanges communityCount", "true 3 0 3")
}

func TestReclusteringInsideATransaction(t *testing.T) {
	db := open(t, cliques(3))
	db.write(func(*storage.Tx) {
		db.call("louvain.write", "c")
		db.call("leiden.write", "d")
		db.add("0-30")
		db.expect(db.call("clustering.list"), "property pendingChanges", "c 2; d 2")
		db.expect(db.call("recluster", "c"), "changes moved", "2 1")
		db.add("10-31")
	})
	db.expect(db.call("recluster", "c"), "changes moved", "2 1")
	db.expect(db.call("recluster", "d"), "changes moved", "4 2")
}

func TestDroppingAClustering(t *testing.T) {
	db := open(t, bridge)
	db.call("louvain.write", "c")
	db.call("louvain.write", "d")
	db.failed("needs its index", db.try(func(tx *storage.Tx) error { return tx.DropIndex("clustering:c") }))
	db.call("clustering.drop", "c")
	db.call("clustering.drop", "d", config{"keepLabels": true})
	db.add("0-3")
	if tx := must(db.store.Read()); len(db.labels("c")) > 0 || len(db.labels("d")) != 6 || len(tx.Indexes())+len(community.Properties(tx)) > 0 {
		t.Error("dropping left too much or too little")
	}
	db.refuses("other data", "louvain.write", "d")
}

func TestReopeningAndRollingBackChangeNoResult(t *testing.T) {
	dir, undone := t.TempDir(), errors.New("undone")
	steady, troubled := open(t, ""), openStore(t, must(storage.Open(dir, storage.Options{})))
	for _, db := range []*database{steady, troubled} {
		db.add(planted(1, 6, 30, 3, 2))
		db.call("leiden.write", "c", config{"nodeLabels": "Node"})
	}
	for batch := range uint64(8) {
		troubled.failed("undone", troubled.try(func(*storage.Tx) error {
			troubled.shake(rand.New(rand.NewPCG(batch, 9)), 20, false)
			troubled.call("recluster", "c")
			return undone
		}))
		for _, db := range []*database{steady, troubled} {
			db.shake(rand.New(rand.NewPCG(batch, 1)), 20, false)
		}
		troubled.check(troubled.store.Close())
		troubled = openStore(t, must(storage.Open(dir, storage.Options{})))
		for _, q := range [][2]string{
			{"recluster", "mode changes moved modularity version"}, {"community.events", eventColumns},
			{"community.changes", "node before after"}, {"community.hierarchy", "level community parent size"},
		} {
			troubled.expect(troubled.call(q[0], "c"), q[1], spell(steady.call(q[0], "c"), q[1]))
		}
	}
}

func TestTheSizeLimitAndParentLinksSurviveUpdates(t *testing.T) {
	db := open(t, planted(1, 4, 30, 5, 0))
	db.call("leiden.write", "c", config{"maxCommunitySize": 8, "live": true})
	for v := 120; v < 160; v++ {
		db.add(fmt.Sprintf("%d-%d %d-%d", v, v%5, v, (v+1)%5))
		labels := db.labels("c")
		for _, members := range labels.members() {
			if _, disconnected := db.score(labels, false); len(members) > 8 || disconnected > 0 {
				t.Fatalf("got %v", labels)
			}
		}
	}
	db.checkHierarchy(db.labels("c"))
	if top := streamed(db.call("community.cut", "c", config{"communities": 4})); len(top.cover()[0]) != 70 {
		t.Errorf("the top level is %v", top)
	}
}

func TestLevelsCanBeListedAndCut(t *testing.T) {
	db := open(t, cliques(2))
	db.call("louvain.write", "c")
	db.expect(db.call("community.hierarchy", "c"), "level community parent size", "0 0 null 10; 0 1 null 10")
	db.refuses("levels are 0 to 0", "community.cut", "c", config{"level": 1})
	db.refuses("its levels have [2]", "community.cut", "c", config{"communities": 3})

	var ring strings.Builder // of triangles, which modularity joins into groups
	for v := 0; v < 300; v += 3 {
		fmt.Fprintf(&ring, "%s %d-%d", clique(v, v+3), v+2, (v+3)%300)
	}
	db = open(t, ring.String())
	db.call("louvain.write", "c")
	db.add("300-0 300-1")
	db.call("recluster", "c")
	finest := streamed(db.call("community.cut", "c", config{"level": 0}))
	if len(finest.cover()) < 2*len(db.labels("c").cover()) || !value.Identical(finest[300], finest[0]) {
		t.Errorf("the finest level is %v", finest)
	}
	db.checkHierarchy(db.labels("c"))
}
