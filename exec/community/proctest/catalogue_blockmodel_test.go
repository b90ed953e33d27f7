package proctest

import (
	"fmt"
	"strings"
	"testing"
)

func TestBlockModelReadsDirectionsAndRepeatsFromTheStore(t *testing.T) {
	// Every two nodes are linked, so only the directions tell three groups apart: each points to the next.
	var edges []string
	for u := range 12 {
		for v := range 12 {
			if (u+1)%3 == v%3 || u%3 == v%3 && u < v {
				edges = append(edges, fmt.Sprintf("%d-%d", u, v))
			}
		}
	}
	once := strings.Join(edges, " ")
	repeated, weighed := open(t, once+" "+once+" "+once), open(t, weighted(once, "3"))
	directed := config{"directed": true}
	if got := streamed(repeated.call("blockmodel", directed)).String(); got != "0 3 6 9|1 4 7 10|2 5 8 11" {
		t.Errorf("got %s", got)
	}
	repeated.expect(repeated.call("blockmodel.stats"), "communityCount", "1")
	weighed.expect(weighed.call("blockmodel.stats", directed), "details", spell(repeated.call("blockmodel.stats", directed), "details"))
	weighed.expect(weighed.call("blockmodel.stats", config{"weight": nil}), "details",
		spell(repeated.call("blockmodel.stats", config{"aggregation": "single"}), "details"))
}

func TestConsensusRefusesTheBlockModel(t *testing.T) {
	open(t, bridge).refuses("the edges between groups", "consensus", config{"algorithm": "blockmodel"})
}
