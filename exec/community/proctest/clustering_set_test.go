package proctest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// annotated lists the rows of community.list or community.hierarchy that have properties.
func annotated(rows []row) []row {
	return slices.DeleteFunc(rows, func(r row) bool { return len(r["properties"].Fields()) == 0 })
}

// storedNotes counts the entries that hold the properties of the first clustering's communities.
func (db *database) storedNotes() (count int) {
	db.write(func(tx *storage.Tx) {
		count = tx.Array("clustering/0/notes/ids").Len() + tx.Array("clustering/0/notes/members").Len()
	})
	return count
}

func TestSetAddsReplacesAndRemovesProperties(t *testing.T) {
	db := open(t, bridge)
	db.call("louvain.write", "c")
	expect := func(want string) {
		t.Helper()
		db.expect(db.call("community.list", "c"), "properties stale", want)
		db.expect(db.call("community.hierarchy", "c"), "properties stale", want)
	}
	expect("{} false; {} false")
	db.call("community.set", "c", 1, config{"name": "b", "rank": 1})
	db.call("community.set", "c", 1, config{"rank": 2, "findings": []any{map[string]any{"n": 1}}}, config{"level": 0})
	expect("{} false; {findings: [{n: 1}], name: 'b', rank: 2} false")
	db.call("community.set", "c", 1, config{"findings": nil, "rank": nil})
	db.add("6-0 6-1 7-4 7-5")
	expect("{} false; {name: 'b'} false")
	db.call("recluster", "c")
	expect("{} false; {name: 'b'} true")
	db.expect(db.call("community.list", "c"), "born turnover", "1 0.25; 1 0.25")
	db.call("community.set", "c", 1, config{})
	expect("{} false; {name: 'b'} false")
	db.remove("7") // a deleted node is no member, even before the update
	expect("{} false; {name: 'b'} true")
	db.call("community.set", "c", 1, config{})
	db.call("recluster", "c")
	expect("{} false; {name: 'b'} false")
	db.call("community.set", "c", 1, config{"name": nil})
	if db.storedNotes() != 0 {
		t.Error("a community with no properties takes room")
	}
	db.set("plain", "x", 0, 1)
	db.expect(db.call("community.list", "plain"), "properties stale born turnover", "null null null null")
}

func TestSetRefusesWhatItCannotStore(t *testing.T) {
	db := open(t, bridge)
	db.call("louvain.write", "c")
	name := config{"name": "a"}
	db.refuses("no clustering named d", "community.set", "d", 0, name)
	db.refuses("c has no community with the id 2", "community.set", "c", 2, name)
	db.refuses("c has no community with the id -1", "community.set", "c", -1, name)
	db.refuses("c has no community 2 at level 0", "community.set", "c", 2, name, config{"level": 0})
	db.refuses("c has no level 1", "community.set", "c", 0, name, config{"level": 1})
	db.refuses("needs a community", "community.set", "c", nil, name)
	db.refuses("needs a map", "community.set", "c", 0, nil)
	db.refuses("cannot hold a", "community.set", "c", 0, config{"hub": value.Node(0)})
	if db.storedNotes() != 0 {
		t.Error("a refused call stored something")
	}
}

func TestPropertiesEndWithTheirCommunity(t *testing.T) {
	db := open(t, "0-1 1-2 3-4 5-6 6-7 7-5")
	db.call("components.write", "c")
	for id := range 3 {
		db.call("community.set", "c", id, config{"name": id})
	}
	db.add("2-3")
	db.expect(db.call("recluster", "c"), "mode", "incremental")
	if db.storedNotes() != 2 {
		t.Errorf("%d notes outlive a merge", db.storedNotes())
	}
	db.remove("2-3")
	db.call("louvain.write", "c")
	db.expect(annotated(db.call("community.list", "c")), "community properties stale", "0 {name: 0} false; 2 {name: 2} false")
	db.call("community.set", "c", 2, config{"name": "triangle"})
	db.call("kcore.write", "c") // its labels 1 and 2 are not ids, but the triangle is still a community
	db.expect(annotated(db.call("community.list", "c")), "size properties stale", "3 {name: 'triangle'} false")
	db.call("community.set", "c", 2, config{"name": "core"})
	db.add("8-5 8-6")
	db.call("recluster", "c")
	db.expect(annotated(db.call("community.list", "c")), "community properties stale", "2 {name: 'core'} true")
	db.call("clustering.drop", "c")
	db.call("components.write", "c")
	if db.storedNotes() != 0 {
		t.Error("notes outlive their clustering")
	}
}

func TestIDsInOneBucketKeepTheirOwnProperties(t *testing.T) {
	db := open(t, "0-1 2-3 4-5")
	for i := range uint32(3) {
		db.set("seed", 7+int64(i)<<32, 2*i, 2*i+1)
	}
	db.call("louvain.write", "c", config{"seedProperty": "seed"})
	for i := range 3 {
		db.call("community.set", "c", 7+int64(i)<<32, config{"n": i})
	}
	db.call("community.set", "c", 7+int64(1)<<32, config{"n": nil})
	db.expect(db.call("community.list", "c"), "properties", "{n: 0}; {}; {n: 2}")
	db.check(db.verify())
}

func TestADendrogramSharesPropertiesWithItsLabels(t *testing.T) {
	db := open(t, bridge)
	db.call("walktrap.write", "c")
	db.call("community.set", "c", 1, config{"name": "right"})
	rows := annotated(db.call("community.hierarchy", "c", config{"members": true}))
	db.expect(rows, "size depth properties", "3 1 {name: 'right'}")
	db.call("community.set", "c", rows[0]["community"], config{"rank": 1}, config{"level": 4}) // as community.cut names it
	db.expect(annotated(db.call("community.list", "c")), "community properties", "1 {name: 'right', rank: 1}")
	db.call("community.set", "c", 10, config{"name": "all"}, config{"level": 5})
	db.add("6-0")
	db.call("recluster", "c")
	db.expect(annotated(db.call("community.hierarchy", "c")), "size properties stale", "3 {name: 'right', rank: 1} false; 7 {name: 'all'} true")
	db.check(db.verify())
}

func TestAGroupBelowTheLabelsOutlivesItsFirstNode(t *testing.T) {
	var ring string // of cliques so small that modularity joins them in pairs
	for first := 0; first < 200; first += 5 {
		ring += clique(first, first+5) + fmt.Sprintf(" %d-%d ", first+4, (first+7)%200)
	}
	db := open(t, ring)
	db.call("louvain.write", "c")
	first := db.call("community.hierarchy", "c")[0]
	if first["depth"].Int() == 0 {
		t.Fatal("there is one level")
	}
	db.call("community.set", "c", 0, config{"name": "first"}, config{"level": 0})
	db.remove("0")
	for _, procedure := range []string{"recluster", "louvain.write"} {
		db.call(procedure, "c")
		db.expect(annotated(db.call("community.hierarchy", "c"))[:1], "level community properties stale", "0 1 {name: 'first'} true")
	}
}

func nodesIn(list value.Value) (nodes []uint32) {
	for _, node := range list.List() {
		nodes = append(nodes, node.Node())
	}
	return nodes
}

// Each summary is the members that it was written for, so a row shows by itself whether it should be stale.
func TestStaleExactlyWhenTheMembersDiffer(t *testing.T) {
	for i, method := range []struct {
		name    string
		options config
	}{
		{"components", config{}}, {"leiden", config{}}, {"louvain", config{"maxCommunitySize": 5}}, {"leiden", config{"maxCommunitySize": 3}},
		{"leiden", config{"memberLabels": "Node"}}, {"leiden", config{"memberLabels": "Node", "maxCommunitySize": 5}}, {"infomap", config{}}, {"kclique", config{"k": 3}}, {"fastGreedy", config{}},
	} {
		t.Run(fmt.Sprint(method.name, method.options), func(t *testing.T) {
			db := open(t, strings.Join(grown(uint64(i), 90), " "))
			if method.name == "kclique" { // it needs triangles
				db.add(planted(1, 9, 10, 2, 0))
			}
			random := rand.New(rand.NewPCG(uint64(i), 2))
			db.write(func(tx *storage.Tx) {
				for node := uint32(0); node < 90; node += 4 {
					must(tx.RemoveLabel(node, tx.MakeLabel("Node")))
				}
			})
			db.call(method.name+".write", "c", method.options)
			named := map[int64]string{} // what each id of the labels was last given
			seenStale := 0
			for round := range 14 {
				db.summarize(random)
				clear(named)
				for _, r := range annotated(db.call("community.list", "c")) {
					named[r["community"].Int()] = r["properties"].String()
				}
				before := db.call("community.hierarchy", "c")
				fresh := db.freshMaps()
				db.shake(random, 1+random.IntN(6), method.name == "kclique")
				db.checkStale()
				if round%5 == 4 {
					db.call(method.name+".write", "c", method.options)
				} else {
					db.call("recluster", "c")
				}
				seenStale += db.checkStale()
				members := db.labels("c").members()
				for _, r := range db.call("community.list", "c") {
					id := r["community"].Int()
					if listed := db.call("community.members", "c", id); len(listed) != len(members[id]) || listed[0]["node"].Node() != r["hub"].Node() {
						t.Fatalf("%v has the members %v", r, listed)
					}
					if want, had := named[id]; had && r["properties"].String() != want && fresh[fmt.Sprint(members[id])] == "" {
						t.Fatalf("the id %d has %s, but had %s", id, r["properties"], want)
					}
					if summary, has := r["properties"].Get("of"); has && r["stale"].Bool() == (summary.Text() == fmt.Sprint(members[id])) {
						t.Fatalf("%v has the members %v", r, members[id])
					}
				}
				if db.storedNotes() > len(before)+len(named) {
					t.Fatalf("%d notes are stored for %d communities", db.storedNotes(), len(before))
				}
				db.check(db.verify())
			}
			if seenStale == 0 {
				t.Error("nothing was ever stale")
			}
		})
	}
}

// summarize writes most of the missing and stale summaries, and checks that each lands on its row.
func (db *database) summarize(random *rand.Rand) {
	db.t.Helper()
	var written []int
	for i, r := range db.call("community.hierarchy", "c", config{"members": true}) {
		if (r["stale"].Bool() || len(r["properties"].Fields()) == 0) && random.IntN(4) > 0 {
			db.call("community.set", "c", r["community"], config{"of": fmt.Sprint(nodesIn(r["members"]))}, config{"level": r["level"]})
			written = append(written, i)
		}
	}
	rows := db.call("community.hierarchy", "c")
	for _, i := range written {
		if rows[i]["stale"].Bool() || len(rows[i]["properties"].Fields()) == 0 {
			db.t.Fatalf("just after the call, the row is %v", rows[i])
		}
	}
}

// checkStale compares each row's summary with its members, and counts the stale ones.
func (db *database) checkStale() (stale int) {
	db.t.Helper()
	for _, r := range annotated(db.call("community.hierarchy", "c", config{"members": true})) {
		summary, _ := r["properties"].Get("of")
		if members := fmt.Sprint(nodesIn(r["members"])); r["stale"].Bool() == (summary.Text() == members) {
			db.t.Fatalf("the members are %s in %v", members, r)
		}
		if r["stale"].Bool() {
			stale++
		}
	}
	return stale
}

func TestDepthCountsTheAncestors(t *testing.T) {
	db := open(t, cliques(30)+" 500-501")
	for _, method := range []string{"louvain", "walktrap", "kclique"} {
		db.call(method+".write", "c")
		depths := map[string]int64{}
		for _, r := range slices.Backward(db.call("community.hierarchy", "c")) {
			level, parentLevel := r["level"].Int(), r["level"].Int()+1
			if method == "walktrap" { // its numbers are unique across levels
				level, parentLevel = 0, 0
			}
			want := int64(0)
			if !r["parent"].IsNull() {
				want = depths[fmt.Sprint(parentLevel, r["parent"])] + 1
			}
			if r["depth"].Int() != want {
				t.Fatalf("%s: %v should have the depth %d", method, r, want)
			}
			depths[fmt.Sprint(level, r["community"])] = want
		}
	}
}
