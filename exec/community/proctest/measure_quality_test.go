package proctest

import (
	"math"
	"testing"
)

func labelled(t *testing.T, graph string, left, right any) *database {
	db := open(t, graph)
	db.set("side", left, 0, 1, 2)
	db.set("side", right, 3, 4, 5)
	return db
}

func TestMeasuresTakeAnyLabels(t *testing.T) {
	for _, labels := range [][2]any{{7, 1_000_000_000_000}, {"a", "b"}, {[]int{1}, []string{"x", "x"}}} {
		for _, weight := range []string{"1", "1e-200", "1e200"} {
			db := labelled(t, weighted(bridge, weight), labels[0], labels[1])
			quality := db.call("community.quality", "side")[0]
			db.near(quality["modularity"], 5.0/14)
			db.near(quality["coverage"], 6.0/7)
			db.near(quality["normalizedCut"], 2.0/7)
			db.near(db.call("community.list", "side")[1]["conductance"], 1.0/7)
			db.expect(db.call("community.compare", "side", "side"), "nmi ami ari vi onmi omega f1", "1.0 1.0 1.0 0.0 1.0 1.0 1.0")
		}
	}
}

func TestNodesWithoutALabel(t *testing.T) {
	db := labelled(t, bridge+" 5-6 8", "a", "b")
	db.set("side", "b", 7)
	db.expect(db.call("community.list", "side"), "community size internalEdges cutEdges density strong weak connected",
		"b 4 3.0 2.0 0.5 false true false; a 3 3.0 1.0 1.0 true true true")
	db.expect(db.call("community.quality", "side"), "communityCount unassigned disconnected sizes",
		"2 2 1 {max: 4, mean: 3.5, median: 3, min: 3, p25: 3, p75: 4, p90: 4, p99: 4}")
	db.expect(db.call("community.graph", "side"), "source target weight", "a b 1.0")
	db.expect(db.call("community.compare", "id", "side"), "nodeCount ari", "7 0.0")
	db.set("other", 1, 8)
	db.refuses("no node has both", "community.compare", "side", "other")
	db.refuses("did you mean side?", "community.compare", "id", "sides")
	db.refuses("must be a name", "community.list", nil)
}

func TestMeasuresOfOverlappingCommunities(t *testing.T) {
	db := open(t, clique(0, 4)+clique(3, 7)+" 0-6 7")
	db.call("kclique.write", "c", config{"k": 4})
	db.expect(db.call("community.graph", "c"), "weight sharedNodes", "1.0 1")
	quality := db.call("community.quality", "c")[0]
	db.near(quality["modularity"], math.NaN())
	db.near(quality["coverage"], 12.0/13)
	db.expect(db.call("community.compare", "c", "c"), "nmi onmi omega f1 nodeCount", "null 1.0 1.0 1.0 8")
}

func TestMeasuresTakeAClusteringsOwnOptions(t *testing.T) {
	db := open(t, "0-1 1-2 2-0 3-4 4-5 5-3 2-3:heavy")
	db.call("louvain.write", "c", config{"directed": true, "weight": nil, "resolution": 0.9})
	db.near(db.call("community.quality", "c")[0]["modularity"], 18.0/49)
	db.near(db.call("community.quality", "c", config{"directed": false})[0]["modularity"], 5.0/14)
	db.expect(db.call("community.graph", "c"), "source target", "0 1")
	db.refuses("heavy", "community.list", "c", config{"weight": "weight"})
}

func TestJudgingAnEmptyDatabase(t *testing.T) {
	db := open(t, "")
	db.expect(db.call("community.list", "c"), "size", "")
	db.expect(db.call("community.quality", "c"), "communityCount modularity sizes", "0 null null")
	db.expect(db.call("community.compare", "a", "b"), "nodeCount nmi", "0 null")
}
