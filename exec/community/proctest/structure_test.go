package proctest

import (
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// sets spells some columns of nodes, or of lists of them, with the rows in order.
func sets(rows []row, columns ...string) string {
	var lines []string
	for _, r := range rows {
		var cells []string
		for _, column := range columns {
			nodes, cell := r[column].List(), ""
			if r[column].Kind() == value.KindNode {
				nodes = []value.Value{r[column]}
			}
			for _, node := range nodes {
				cell += value.Int(int64(node.Node())).String()
			}
			cells = append(cells, cell)
		}
		lines = append(lines, strings.Join(cells, "-"))
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// posts has the users 0 to 2 and the tags 3 to 6.
const posts = "0-3 0-4 0-4 1-3 1-4 1-5 2-5 2-6"

func TestStructureProcedures(t *testing.T) {
	for _, c := range []struct {
		graph, name string
		options     config
		columns     string
		want        string
	}{
		{bridge + " 6", "cliques", nil, "nodes", "012 23 345 6"},
		{bridge + " 2-3:heavy", "cliques", config{"minSize": 3}, "nodes", "012 345"},
		{"0-1 0-2 1-2 1-3 2-4 3-5 4-5", "cliques", config{"hops": 2}, "nodes", "01234 12345"},
		{"0-1 0-2 1-2 1-3 2-4 3-5 4-5", "cliques", config{"hops": 2, "clans": true}, "nodes", "12345"},
		{posts, "bicliques.cover", nil, "left right", "01-34 12-5 2-56"},
		{posts, "bicliques.cover", config{"minLeft": 2, "minRight": 2}, "left right", "01-34"},
		{"0-3 0-4 0-5 1-3 1-4 1-5 2-3 2-4", "bicliques.cover", config{"density": 0.6}, "left right", "012-345"},
		{bridge, "polish", config{"commonNeighbors": 3}, "source target", "0-1 0-2 1-2 3-4 3-5 4-5"},
		{bridge, "modules", nil, "nodes", "01 012345 45"},
		{posts, "bicliques", nil, "left right", "01-34 1-345 12-5 2-56"},
		{posts, "bicliques", config{"minLeft": 2, "minRight": 2}, "left right", "01-34"},
		{"0-1 1-2 2-3 3-0", "bicliques", nil, "left right", "02-13"},
		{"0-1 1-2 2-3 3-0", "bicliques", config{"directed": true}, "left right", "0-1 1-2 2-3 3-0"},
		{posts, "bipartite.project", nil, "source target", "3-4 3-5 4-5 5-6"},
		{posts, "bipartite.project", config{"maxDegree": 2}, "source target", "3-4 5-6"},
		{posts, "bipartite.project", config{"side": "source", "minWeight": 2}, "source target", "0-1"},
		{bridge, "polish", nil, "source target", "0-1 0-2 1-2 3-4 3-5 4-5"},
	} {
		if got := sets(open(t, c.graph).call(c.name, c.options), strings.Fields(c.columns)...); got != c.want {
			t.Errorf("%s(%v): got %s, want %s", c.name, c.options, got, c.want)
		}
		if rows := open(t, "").call(c.name, c.options); len(rows) > 0 {
			t.Errorf("%s of nothing: got %v", c.name, rows)
		}
	}
}

func TestLabelsSettleUnclearSides(t *testing.T) {
	db := open(t, posts+" 6-2 0-1")
	db.refuses("(:Node {id: 1}) is both a source and a target", "bipartite.project")
	db.refuses("is both a source and a target", "bicliques.cover")
	db.write(func(tx *storage.Tx) {
		for user := range storage.NodeID(3) {
			must(tx.AddLabel(user, tx.MakeLabel("User")))
		}
	})
	db.refuses("did you mean User?", "bipartite.project", config{"onto": "Usr"})
	db.refuses("no other side", "bipartite.project", config{"onto": "Node"})
	db.expect(db.call("bipartite.project", config{"onto": "User"}), "weight", "2.0; 1.0")
	if got := sets(db.call("bicliques", config{"left": "User", "minRight": 3}), "left", "right"); got != "1-345" {
		t.Errorf("got %s", got)
	}
}

func TestDerivedEdgesAreWrittenAsANewType(t *testing.T) {
	db := open(t, posts)
	db.refuses("from which they are made", "bipartite.project.write", "EDGE", config{"overwrite": true})
	db.expect(db.call("bipartite.project.stats", config{"maxDegree": 2}), "relationshipCount writeMillis", "2 0.0")
	db.refuses("must be a name", "polish.write", "")
	db.expect(db.call("bipartite.project.write", "WITH"), "relationshipCount", "4")
	db.call("components.write", "c", config{"relationshipTypes": "WITH", "live": true})
	db.refuses("already relationships of the type WITH", "bipartite.project.write", "WITH")
	db.refuses("from which they are made", "polish.write", "WITH", config{"relationshipTypes": "WITH", "overwrite": true})
	db.expect(db.call("bipartite.project.write", "WITH", config{"maxDegree": 2, "overwrite": true}), "relationshipCount", "2")
	if got := db.labels("c").String(); got != "0|1|2|3 4|5 6" {
		t.Errorf("got %s", got)
	}
	db.expect(open(t, bridge).call("polish.write", "ALIKE"), "relationshipCount details", "6 {converged: true, rounds: 2}")
}

func TestCoreNumbersStayTheLabels(t *testing.T) {
	db := open(t, clique(0, 4)+" 3-4 5")
	db.expect(db.call("kcore"), "community", "3; 3; 3; 3; 1; 0")
	db.call("kcore.write", "c")
	db.add("4-0 4-1 4-2")
	db.call("recluster", "c")
	if got := db.labels("c"); !got.equal(streamed(db.call("kcore"))) {
		t.Errorf("got %v", got)
	}
}
