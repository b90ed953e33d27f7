package proctest

import (
	"math"
	"testing"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func TestSweep(t *testing.T) {
	db := open(t, bridge)
	rows := db.call("community.sweep", config{"resolutions": []float64{0.01, 1, 1.1, 100}, "algorithm": "Leiden"})
	db.expect(rows, "communityCount", "1; 2; 2; 6")
	db.near(rows[2]["modularity"], 5.0/14)
	db.near(rows[2]["nmiWithPrevious"], 1)
	db.refuses("above 0", "community.sweep", config{"resolutions": []int{1, 0}})
}

func TestConsensusDoubtsOnlyTheNodeInTheMiddle(t *testing.T) {
	db := open(t, clique(0, 10)+clique(10, 20)+" 0-20 10-20")
	rows := db.call("consensus", config{"runs": 30, "algorithm": "LEIDEN", "options": config{"resolution": 1}})
	for v, r := range rows {
		if doubted := r["stability"].Float() < 0.85; doubted != (v == 20) {
			t.Errorf("node %d has the stability %s", v, r["stability"])
		}
	}
	db.expect(db.call("consensus.write", "c", config{"options": config{"resolution": 100}}), "communityCount", "21")
	db.add("0-1")
	db.expect(db.call("recluster", "c"), "mode communityCount", "full 21")
	db.refuses("must be one of", "consensus", config{"algorithm": "kclique"})
	db.refuses("louvain has no option k", "consensus", config{"options": config{"k": 3}})
}

func TestSignificanceTellsStructureFromChance(t *testing.T) {
	for _, algorithm := range []string{"louvain", "kclique"} {
		for graph, planted := range map[string]bool{planted(1, 8, 25, 5, 1): true, planted(1, 1, 200, 0, 6): false} {
			db := open(t, graph)
			db.call(algorithm+".write", "c", config{"weight": nil})
			verdict := db.call("community.significance", "c")[0]
			if z := verdict["zScore"].Float(); planted && z < 10 || !planted && math.Abs(z) > 4 {
				t.Errorf("%s, planted %v: got %v", algorithm, planted, verdict)
			}
			db.near(verdict["score"], db.call("community.quality", "c")[0]["overlappingModularity"].Float())
		}
	}
	db := open(t, clique(0, 5)) // which no swap can change
	db.call("kclique.write", "c", config{"k": 6})
	db.expect(db.call("community.significance", "c"), "zScore pValue randomCommunityCount", "null 1.0 0.0")
	db.expect(db.call("community.significance", "c", config{"options": config{"k": 5}}), "randomCommunityCount", "1.0")
}

func TestRobustnessRunsAClusteringsOwnAlgorithmOnItsOwnView(t *testing.T) {
	db := open(t, clique(0, 4)+" "+clique(3, 8)+" 0-8 1-8 9-0 9-1 9-2 9-4 9-5 9-6 9-7 9-8")
	db.call("kclique.write", "c", config{"k": 4, "nodeFilter": "n.id < 9"})
	const columns = "size survival retained dissolved rewired"
	db.expect(db.call("community.robustness", "c", config{"share": 0}), columns, "5 1.0 1.0 0.0 0.0; 4 1.0 1.0 0.0 0.0")
	db.expect(db.call("community.robustness", "c", config{"share": 0, "options": config{"k": 5}}), columns, "5 1.0 1.0 0.0 0.0; 4 0.125 0.25 1.0 0.0")
	db.refuses("from 0 to 1", "community.robustness", "c", config{"share": 5})
}

func TestRobustnessCountsOnlyMembers(t *testing.T) {
	db := open(t, posts)
	db.write(func(tx *storage.Tx) {
		for user := range storage.NodeID(3) {
			must(tx.AddLabel(user, tx.MakeLabel("User")))
		}
	})
	db.call("components.write", "c", config{"memberLabels": "User"})
	db.expect(db.call("community.robustness", "c"), "size survival", "3 1.0")
}

func TestAround(t *testing.T) {
	db := open(t, weighted(bridge, "2")+" 6-7")
	for _, method := range []string{"pagerank", "walk", "spinglass"} {
		rows := db.call("community.around", value.Node(4), config{"method": method})
		if got := spell(rows[:1], "node"); len(rows) != 3 || got != value.Node(4).String() {
			t.Errorf("%s gave %v", method, rows)
		}
		db.near(rows[0]["conductance"], 1.0/7)
	}
	db.expect(db.call("community.around", nil), "node", "")
	db.refuses("starts from nodes", "community.around", []int{1})
	db.refuses("not in the subgraph", "community.around", value.Node(99))
	db.expect(db.call("community.profile"), "size", "1; 2; 3")
	db.add("4-5:heavy")
	db.refuses("heavy", "community.around", value.Node(4))
}

func TestTheVolumeOfALargeWeightedGraphIsEstimatedClosely(t *testing.T) {
	db := open(t, weighted(planted(1, 1, 8000, 0, 8), "3")+planted(2, 1, 8000, 0, 2))
	db.write(func(tx *storage.Tx) {
		if got, want := subgraph.Open(tx, subgraph.Selection{Weight: "weight"}).Volume(), 2.0*8000*(8*3+2); math.Abs(got/want-1) > 0.02 {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
