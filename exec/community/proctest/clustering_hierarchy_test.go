package proctest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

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

func TestEveryLevelStaysConnected(t *testing.T) {
	for _, options := range []config{{"live": true}, {"live": true, "maxCommunitySize": 6}} {
		random, edges := rand.New(rand.NewPCG(1, 1)), strings.Fields(planted(1, 10, 40, 1, 0)+planted(2, 100, 4, 1, 0))
		edges = slices.Compact(slices.Sorted(slices.Values(edges)))
		random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
		db := open(t, strings.Join(edges, " "))
		db.call("leiden.write", "c", options)
		for batch := range slices.Chunk(edges[:150], 5) {
			db.remove(strings.Join(batch, " "))
			rows := db.call("community.hierarchy", "c")
			for level := range rows[len(rows)-1]["level"].Int() + 1 {
				if _, disconnected := db.score(streamed(db.call("community.cut", "c", config{"level": level})), false); disconnected > 0 {
					t.Fatalf("under %v, level %d has %d disconnected communities", options, level, disconnected)
				}
			}
		}
	}
}

func TestARebuildMovesLabelsOnlyNearTheChange(t *testing.T) {
	const groups, size, limit = 12, 100, 10
	for _, algorithm := range []string{"louvain", "leiden"} {
		db := open(t, planted(1, groups, size, 3, 0))
		db.call(algorithm+".write", "c", config{"maxCommunitySize": limit})
		before := db.labels("c")
		db.add(planted(2, 1, size, 3, 0) + fmt.Sprintf(" %d-0", groups*size))
		db.expect(db.call("recluster", "c"), "mode", "full")
		after, far := db.labels("c"), 0
		for node, label := range before {
			if node >= size && label.Int() != after[node].Int() {
				far++
			}
		}
		tooLarge := slices.ContainsFunc(after.cover(), func(members []uint32) bool { return len(members) > limit })
		if _, disconnected := db.score(after, false); far > groups*size/100 || tooLarge || disconnected > 0 {
			t.Errorf("%s moved %d labels far from the change, to %v", algorithm, far, after)
		}
		db.check(db.verify())
	}
}

func TestAFingerprintChangesOnlyWithTheMembers(t *testing.T) {
	db := open(t, cliques(2))
	db.call("leiden.write", "c", config{"maxCommunitySize": 10})
	// Users store fingerprints, so they must be the same in every release.
	db.expect(db.call("community.hierarchy", "c"), "fingerprint members", "fce0a981c7a25797 null; 179ad5042589e439 null")
	db.add("20-0 20-1")
	db.call("kclique.write", "c")
	if after := db.call("community.hierarchy", "c"); spell(after[:1], "fingerprint") == "fce0a981c7a25797" || spell(after[1:], "fingerprint") != "179ad5042589e439" {
		t.Errorf("got %v", after)
	}
}

func TestARebuildPlacesNewNodesWithTheirNeighbours(t *testing.T) {
	const n = 2000
	db := open(t, planted(1, 1, n, 3, 0)) // with no structure, so a new search would move many labels for little
	db.call("leiden.write", "c", config{"maxCommunitySize": 50})
	db.add(fmt.Sprintf("%d-0", n))
	db.loseLog()
	db.expect(db.call("recluster", "c"), "mode", "full")
	if top := db.top(); top[n].Int() != top[0].Int() {
		t.Errorf("the new node is under %v, and its neighbour under %v", top[n], top[0])
	}
}

func TestTheSizeLimitHoldsThroughAnyChange(t *testing.T) {
	const limit = 4
	for _, options := range []config{{}, {"directed": true}, {"objective": "cpm", "resolution": 0.1}} {
		db, random := open(t, planted(1, 3, 12, 3, 1)), rand.New(rand.NewPCG(1, 1))
		options["maxCommunitySize"] = limit
		db.call("leiden.write", "c", options)
		for range 40 {
			db.shake(random, 1+random.IntN(12), false)
			db.call("recluster", "c")
			labels := db.labels("c")
			tooLarge := slices.ContainsFunc(labels.cover(), func(members []uint32) bool { return len(members) > limit })
			if _, disconnected := db.score(labels, false); tooLarge || disconnected > 0 {
				t.Fatalf("under %v the labels are %v", options, labels)
			}
			db.checkHierarchy(labels)
		}
		db.check(db.verify())
	}
}
