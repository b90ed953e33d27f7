package proctest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/storage"
)

// grown returns the edges of a graph with hubs, leaves and loose groups, in the order in which it grew.
func grown(seed uint64, nodes int) (edges []string) {
	const groups = 8
	random := rand.New(rand.NewPCG(seed, 0))
	var ends [groups][]int
	for v := range nodes {
		group := v % groups
		for range 1 + random.IntN(2)*random.IntN(3) {
			among := ends[group]
			if random.IntN(8) == 0 {
				among = ends[random.IntN(groups)]
			}
			if len(among) > 0 {
				u := among[random.IntN(len(among))]
				edges = append(edges, fmt.Sprintf("%d-%d", v, u))
				ends[u%groups] = append(ends[u%groups], u)
			}
		}
		ends[group] = append(ends[group], v)
	}
	return edges
}

// checkPacked fails if a node is alone beside a leaf with room in its top community.
func (db *database) checkPacked(limit int) {
	db.t.Helper()
	labels, top := db.labels("c"), db.top()
	members := labels.members()
	db.write(func(tx *storage.Tx) {
		for v, label := range labels {
			if len(members[label.Int()]) > limit {
				db.t.Fatalf("the leaf %v is too large", members[label.Int()])
			}
			for _, r := range tx.AppendRels(tx.AppendRels(nil, v, storage.In, nil), v, storage.Out, nil) {
				u := r.Other(v)
				if other := members[labels[u].Int()]; len(members[label.Int()]) == 1 && u != v && top[u].Int() == top[v].Int() && len(other) < limit {
					db.t.Fatalf("%d is alone beside %v", v, other)
				}
			}
		}
	})
}

func (db *database) depth(property string) int64 {
	rows := db.call("community.hierarchy", property)
	return rows[len(rows)-1]["level"].Int()
}

func TestACappedHierarchyHoldsStillAsEdgesArrive(t *testing.T) {
	const limit = 10
	edges := grown(1, 700)
	db := open(t, strings.Join(edges[:len(edges)/2], " "))
	db.call("leiden.write", "c", config{"maxCommunitySize": limit})
	db.checkPacked(limit)
	for i, edge := range edges[len(edges)/2:] {
		db.add(edge)
		if moved := db.call("recluster", "c")[0]["moved"].Int(); moved > 3*limit {
			t.Errorf("the edge %s moved %d labels", edge, moved)
		}
		if i%25 != 0 {
			continue
		}
		db.checkPacked(limit)
		fresh := db.call("leiden.write", "fresh", config{"maxCommunitySize": limit})
		if gap := db.depth("c") - db.depth("fresh"); gap < -1 || gap > 1 {
			t.Errorf("after %s the depth is %d from that of %v", edge, gap, fresh)
		}
		kept, _ := db.score(db.top(), false)
		if best := db.call("leiden.stats")[0]["modularity"].Float(); kept < best-0.01 {
			t.Errorf("after %s the top level scores %.4f, against %.4f", edge, kept, best)
		}
		db.call("clustering.drop", "fresh")
	}
	db.check(db.verify())
}

func TestNoNodeIsLeftAloneBesideALeafWithRoom(t *testing.T) {
	for seed := range uint64(6) {
		limit := 2 + int(seed)
		db, random := open(t, strings.Join(grown(seed, 300), " ")), rand.New(rand.NewPCG(seed, 1))
		db.call("leiden.write", "c", config{"maxCommunitySize": limit})
		for range 30 {
			db.checkPacked(limit)
			db.shake(random, 1+random.IntN(4), false)
			db.call("recluster", "c")
		}
	}
}

func TestParentsKeepTheirIDsThroughUpdatesAndRebuilds(t *testing.T) {
	const groups, size = 6, 60
	db := open(t, planted(1, groups, size, 3, 0))
	db.call("leiden.write", "c", config{"maxCommunitySize": 5})
	before := db.top()
	var modes []string
	for group := range groups { // a parent is not named after its first node
		db.remove(fmt.Sprint(group * size))
		delete(before, uint32(group*size))
		db.add(fmt.Sprintf("%d-%d %[1]d-%[3]d", group*size+1, group*size+2, group*size+3))
		modes = append(modes, db.call("recluster", "c")[0]["mode"].Text())
		if after := db.top(); !after.equal(before) {
			t.Fatalf("after %v the top level has the ids %v, but had %v", modes, after.members(), before.members())
		}
	}
	if !slices.Contains(modes, "full") || !slices.Contains(modes, "incremental") {
		t.Errorf("the updates were %v", modes)
	}
}

func TestPeelingDoesNotDeepenACappedHierarchy(t *testing.T) {
	// Each split of a hub with arms of every length takes only the longest arms off it.
	var edges []string
	next := 1
	for length := 1; length <= 24; length++ {
		for range 3 {
			edges = append(edges, fmt.Sprintf("0-%d", next))
			for range length / 4 {
				edges = append(edges, fmt.Sprintf("%d-%d", next, next+1))
				next++
			}
			next++
		}
	}
	db := open(t, strings.Join(edges, " "))
	db.call("leiden.write", "c", config{"maxCommunitySize": 10})
	largest := 0
	for _, members := range db.top().cover() {
		largest = max(largest, len(members))
	}
	if room := 10 << (2 * (db.depth("c") - 1)); largest <= room {
		t.Errorf("%d nodes take %d levels above the leaves", largest, db.depth("c"))
	}
}

func TestDeletingAFewNodesMovesFewOthersUnderACap(t *testing.T) {
	db := open(t, planted(1, 30, 50, 6, 3))
	db.call("leiden.write", "c", config{"maxCommunitySize": 10})
	db.remove("0 500 1000")
	if moved := db.call("recluster", "c")[0]["moved"].Int(); moved > 15 {
		t.Errorf("%d labels moved", moved)
	}
}

func TestAHubDoesNotLeaveTheNodesThatHangFromIt(t *testing.T) {
	db := open(t, planted(1, 1, 200, 3, 0)+" 200-201 200-202 200-203 200-204 200-205 200-206 200-207 208-209 200-208")
	db.call("leiden.write", "c", config{"maxCommunitySize": 8})
	before := db.labels("c")
	db.add("200-208:9 200-209:9")
	db.expect(db.call("recluster", "c"), "mode", "incremental")
	if after := db.labels("c"); after[200].Int() != before[200].Int() || after[201].Int() != before[201].Int() {
		t.Errorf("the labels became %v", after)
	}
}
