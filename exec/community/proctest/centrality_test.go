package proctest

import (
	"testing"

	"github.com/cgdb/cgdb/internal/value"
)

func TestBetweennessTakesWeightsAsLengthsOnlyWhenAsked(t *testing.T) {
	db := open(t, "0-1:2 1-0:2 1-2:1 0-2:4 2-3:1")
	db.expect(db.call("betweenness"), "score", "0.0; 0.0; 2.0; 0.0")
	// The two ways between 0 and 1 are each 2 long, and do not add up.
	db.expect(db.call("betweenness", config{"weight": "weight"}), "score", "0.0; 2.0; 2.0; 0.0")
	db.expect(db.call("betweenness", config{"distance": "weight", "aggregation": "sum"}), "score", "0.0; 0.0; 2.0; 0.0")
	db.expect(db.call("betweenness", config{"distance": "inverse"}), "score", "2.0; 0.0; 2.0; 0.0")
	db.expect(db.call("betweenness.stats", config{"directed": true}), "nodeCount relationshipCount min mean max", "4 5 0.0 0.5 2.0")
}

func TestScoresWithinCommunities(t *testing.T) {
	db := open(t, "0-1 1-2 2-3 3-4 4-5 5-6 6-7")
	db.set("team", "a", 0, 1, 2)
	db.set("team", "b", 3, 4, 5, 6)
	db.expect(db.call("betweenness", config{"within": "team"}), "score", "0.0; 1.0; 0.0; 0.0; 2.0; 2.0; 0.0")
	db.near(db.call("pagerank", config{"within": "team"})[1]["score"], 18.0/37)
	db.near(db.call("pagerank.stats", config{"within": "team"})[0]["mean"], 2.0/7)
	db.refuses("no node has the property teem", "pagerank", config{"within": "teem"})
	db.set("team", []string{"a"}, 7)
	db.refuses("team holds lists", "pagerank", config{"within": "team"})
}

func TestScoresWithinAClusteringSeeWhatItSees(t *testing.T) {
	db := open(t, "0-1:2 1-2:2 0-2:1")
	db.call("components.write", "c", config{"minWeight": 2})
	db.expect(db.call("betweenness", config{"within": "c"}), "score", "0.0; 1.0; 0.0")
	db.expect(db.call("betweenness", config{"within": "c", "minWeight": 0}), "score", "0.0; 0.0; 0.0")
}

func TestPageRankFromSources(t *testing.T) {
	db := open(t, "0-1 1-2 3-0")
	rows := db.call("pagerank", config{"directed": true, "dampingFactor": 0.5, "sourceNodes": value.List([]value.Value{value.Node(0)})})
	for v, want := range []float64{4.0 / 7, 2.0 / 7, 1.0 / 7, 0} {
		db.near(rows[v]["score"], want)
	}
	db.refuses("one or more nodes", "pagerank", config{"sourceNodes": []int{0}})
	db.refuses("at most 0.999", "pagerank", config{"dampingFactor": 1})
}

func TestWrittenScoresReplaceNothingUnasked(t *testing.T) {
	db := open(t, "0-1 1-2 2-3")
	db.call("louvain.write", "c")
	db.expect(db.call("betweenness.write", "b"), "nodeCount max", "4 2.0")
	db.near(db.labels("b")[1], 2)
	db.refuses("already holds other data, on 4 of the nodes", "pagerank.write", "b")
	db.refuses("c holds communities", "pagerank.write", "c", config{"overwrite": true})
	db.set("team", "a", 0, 1)
	db.refuses("team holds communities", "pagerank.write", "team", config{"within": "team", "overwrite": true})
	db.call("pagerank.write", "b", config{"within": "team", "overwrite": true})
	db.near(db.labels("b")[1], 0.5)
	if old := db.labels("b")[2]; !old.IsNull() {
		t.Errorf("a node in no community kept the score %v", old)
	}
}
