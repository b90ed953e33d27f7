package proctest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func TestMembersAreWeighedInsideAndOutside(t *testing.T) {
	const columns = "internalDegree externalDegree participation"
	db := open(t, "0-1:3 1-2 0-2 2-2:0.5 2-3:3 3-4 5-0:4")
	db.set("team", "a", 0, 1, 2)
	db.set("team", "b", 3, 4)
	rows := db.call("community.members", "team", "a")
	db.expect(rows, columns, "4.0 4.0 0.5; 4.0 0.0 0.0; 3.0 3.0 0.5")
	if rows[0]["node"].Node() != 0 {
		t.Errorf("a tie went to %v", rows[0])
	}
	db.expect(db.call("community.members", "team", "b", config{"weight": nil}), columns, "1.0 1.0 0.5; 1.0 0.0 0.0")
	db.set("team", []string{"b", "c"}, 5) // its edge to 0 is half to each
	db.expect(db.call("community.members", "team", "a")[:1], columns, "4.0 4.0 0.625")
	db.refuses("team has no community 'd'", "community.members", "team", "d")
	db.refuses("level needs a stored clustering", "community.members", "team", "a", config{"level": 0})
	db.call("louvain.write", "c")
	db.refuses("c has no community with the id 9", "community.members", "c", 9)
}

func TestMembersOfAClusteringAreThoseOfACopyOfItsLabels(t *testing.T) {
	for _, method := range []string{"leiden", "kclique"} {
		db := open(t, planted(1, 4, 15, 3, 1)+" 0-1:2.5 3-3:0.7 20-21:0.1")
		db.call(method+".write", "c")
		db.remove("5")
		for node, label := range db.labels("c") {
			db.set("copy", label, node)
		}
		for _, r := range db.call("community.list", "c") {
			const columns = "node internalDegree externalDegree participation"
			rows := db.call("community.members", "c", r["community"])
			db.expect(rows, columns, spell(db.call("community.members", "copy", r["community"]), columns))
			var inside, outside float64
			for _, member := range rows {
				inside += member["internalDegree"].Float()
				outside += member["externalDegree"].Float()
			}
			db.near(r["internalEdges"], inside/2)
			db.near(r["cutEdges"], outside)
			if !value.Identical(rows[0]["node"], r["hub"]) || len(rows) != int(r["size"].Int()) {
				t.Errorf("%s: %v has the members %v", method, r, rows)
			}
		}
	}
}

func TestMembersAtEveryLevel(t *testing.T) {
	db := open(t, planted(1, 3, 12, 3, 0))
	for method, options := range map[string]config{"leiden": {"maxCommunitySize": 4}, "louvain": {}, "walktrap": {}} {
		db.call(method+".write", "c", options)
		for _, r := range db.call("community.hierarchy", "c", config{"members": true}) {
			var nodes []uint32
			for _, member := range db.call("community.members", "c", r["community"], config{"level": r["level"]}) {
				nodes = append(nodes, member["node"].Node())
			}
			slices.Sort(nodes)
			if fmt.Sprint(nodes) != fmt.Sprint(nodesIn(r["members"])) {
				t.Fatalf("%s: %v has the members %v", method, r, nodes)
			}
		}
	}
}

func TestLinkersAreNoMembersButEdgesToThemCount(t *testing.T) {
	db := open(t, "0-1 0-2:2 0-3 4-5 4-6 4-3:0.25")
	db.write(func(tx *storage.Tx) {
		must(tx.RemoveLabel(0, tx.MakeLabel("Node")))
		must(tx.RemoveLabel(4, tx.MakeLabel("Node")))
	})
	db.call("louvain.write", "c", config{"memberLabels": "Node"})
	for _, options := range []config{{}, {"level": 0}} {
		db.expect(db.call("community.members", "c", 0, options), "internalDegree externalDegree", "2.0 0.0; 1.0 0.0; 1.0 0.25")
	}
	if hub := db.call("community.list", "c")[0]["hub"].Node(); hub != 2 {
		t.Errorf("the hub is %d", hub)
	}
}

func TestEveryMeasureCountsACommunityOfLinkersAlone(t *testing.T) {
	db := open(t, clique(0, 4)+" "+clique(4, 8)+" "+clique(8, 12))
	db.write(func(tx *storage.Tx) {
		for node := range storage.NodeID(8) {
			must(tx.AddLabel(node, tx.MakeLabel("Member")))
		}
	})
	db.call("louvain.write", "c", config{"memberLabels": "Member"})
	quality := db.call("community.quality", "c")
	db.expect(quality, "communityCount coverage unassigned", "2 1.0 0")
	for _, score := range []float64{quality[0]["modularity"].Float(), db.call("community.significance", "c")[0]["score"].Float()} {
		if math.Abs(score-2.0/3) > 1e-12 {
			t.Errorf("three equal cliques score %v", score)
		}
	}
}

func TestRewiringRefusesNegativeWeights(t *testing.T) {
	db := open(t, clique(0, 4)+" "+clique(4, 8)+" 0-4:-1 1-5:-1")
	db.call("leiden.write", "c", config{"signed": true})
	db.refuses("negative weights", "community.significance", "c")
	db.refuses("negative weights", "community.robustness", "c")
}
