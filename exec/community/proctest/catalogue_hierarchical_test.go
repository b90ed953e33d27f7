package proctest

import (
	"slices"
	"testing"
)

func TestADendrogramIsCutAtAGivenCount(t *testing.T) {
	for _, name := range []string{"walktrap", "fastGreedy", "girvanNewman", "ravasz"} {
		db := open(t, triangles+" 6-7")
		db.refuses("3 unconnected parts", name+".write", "c", config{"communities": 2})
		db.expect(db.call(name+".write", "c", config{"communities": 5}), "communityCount", "5")
		if got := streamed(db.call("community.cut", "c", config{"communities": 3})).String(); got != "0 1 2|3 4 5|6 7" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestWalktrapNamesItsMethod(t *testing.T) {
	db := open(t, bridge)
	for _, method := range []string{"exact", "approximate", "simulated"} {
		if got, _ := db.call("walktrap.stats", config{"method": method})[0]["details"].Get("method"); got.Text() != method {
			t.Errorf("got %v, want %s", got, method)
		}
	}
}

func TestLinkClusteringTakesAThresholdAndASize(t *testing.T) {
	db := open(t, bridge)
	for want, options := range map[string]config{
		"0 1 2|2 3|3 4 5": {},
		"0 1 2|3 4 5":     {"minSize": 3},
		"0 1 2 3 4 5":     {"threshold": 0},
	} {
		if got := streamed(db.call("linkClustering", options)).String(); got != want {
			t.Errorf("%v: got %s, want %s", options, got, want)
		}
	}
}

func TestEdgeBetweennessHasARowForEachLinkedPair(t *testing.T) {
	var got []float64
	for _, r := range open(t, bridge+" 3-2 0-0 7").call("edgeBetweenness") {
		got = append(got, r["betweenness"].Float())
	}
	if want := []float64{1, 4, 4, 9, 4, 4, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
