package proctest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/storage"
)

// freshMaps returns the map of each set of members that has a fresh one, and "" for the other communities.
func (db *database) freshMaps() map[string]string {
	maps := map[string]string{}
	for _, r := range db.call("community.hierarchy", "c", config{"members": true}) {
		members := fmt.Sprint(nodesIn(r["members"]))
		maps[members] = ""
		if !r["stale"].Bool() && len(r["properties"].Fields()) > 0 {
			maps[members] = r["properties"].String()
		}
	}
	return maps
}

func TestAMapOutlivesItsIDBelowTheLabels(t *testing.T) {
	db := open(t, "0-1 2-3 4-5 6-7 8-9")
	db.call("leiden.write", "c", config{"live": true})
	for id := range 2 {
		db.call("community.set", "c", id, config{"name": id})
	}
	expect := func(want string) {
		t.Helper()
		db.expect(annotated(db.call("community.hierarchy", "c")), "level size properties stale", want)
	}
	db.add("1-2")
	expect("0 2 {name: 0} false; 0 2 {name: 1} false; 1 4 {name: 0} true")
	db.call("community.set", "c", 0, config{"name": "both"})
	expect("0 2 {name: 0} false; 0 2 {name: 1} false; 1 4 {name: 'both'} false")
	db.remove("1-2")
	db.expect(annotated(db.call("community.list", "c")), "community properties stale", "5 {name: 0} false; 0 {name: 1} false")
	db.add("10-0 10-1") // the map follows the new id
	expect("0 2 {name: 1} false; 0 3 {name: 0} true")
}

func TestARemovedMapDoesNotComeBackFromAnotherLevel(t *testing.T) {
	db := open(t, "0-1 2-3 4-5 6-7 8-9")
	db.call("leiden.write", "c", config{"live": true})
	db.call("community.set", "c", 0, config{"name": "a"})
	db.add("1-2")
	db.call("community.set", "c", 0, config{"name": nil}, config{"level": 0})
	db.expect(annotated(db.call("community.hierarchy", "c")), "size properties stale", "4 {name: 'a'} true")
}

func TestANewNameOutlivesTheReturnOfTheOldMembers(t *testing.T) {
	for _, method := range []string{"components", "leiden"} {
		db := open(t, cliques(30)+" 500-501 501-502 500-502")
		db.call(method+".write", "c", config{"live": true})
		id := db.labels("c")[500]
		db.call("community.set", "c", id, config{"name": "old"})
		db.add("503-500 503-501 503-502")
		db.call("community.set", "c", id, config{"name": "new"})
		db.remove("503")
		db.expect(annotated(db.call("community.list", "c")), "properties stale", "{name: 'new'} true")
	}
}

// Each map is written once, so a set of members that shows another, or none, has lost its own.
func TestTheSameMembersKeepTheirFreshMap(t *testing.T) {
	methods := []struct {
		name    string
		options config
	}{
		{"leiden", config{}}, {"louvain", config{"maxCommunitySize": 5}}, {"leiden", config{"maxCommunitySize": 3}},
		{"leiden", config{"maxCommunitySize": 4, "memberLabels": "Node"}}, {"leiden", config{"memberLabels": "Node"}},
		{"components", config{}}, {"infomap", config{}}, {"fastGreedy", config{}}, {"kcore", config{}},
	}
	for seed := range 2 * len(methods) {
		method := methods[seed%len(methods)]
		t.Run(fmt.Sprint(seed, method.name, method.options), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 3))
			db := open(t, strings.Join(grown(uint64(seed), 90), " "))
			db.write(func(tx *storage.Tx) {
				for node := uint32(0); node < 90; node += 3 {
					must(tx.RemoveLabel(node, tx.MakeLabel("Node")))
				}
			})
			db.call(method.name+".write", "c", method.options)
			fresh, kept := map[string]string{}, 0
			step := func(what string) {
				t.Helper()
				now := db.freshMaps()
				for members, want := range fresh {
					if got, remains := now[members]; remains && want != "" {
						if got != want {
							t.Fatalf("after %s, the members %s have the fresh map %q, but had %s", what, members, got, want)
						}
						kept++
					}
				}
				fresh = now
				db.checkOneCommunityForEachSet(method.options["maxCommunitySize"] != nil)
			}
			for round := range 24 {
				if round == 0 || random.IntN(3) == 0 {
					db.writeMissingMaps(random, round)
					step("community.set")
				}
				db.shake(random, 1+random.IntN(4), false)
				if random.IntN(8) == 0 {
					method = methods[random.IntN(len(methods))]
					options := config{"overwrite": true}
					for name, setting := range method.options {
						options[name] = setting
					}
					db.call(method.name+".write", "c", options)
				} else {
					db.call("recluster", "c")
				}
				step("a version by " + method.name)
			}
			db.check(db.verify())
			if kept == 0 {
				t.Error("no map was ever kept")
			}
		})
	}
}

// writeMissingMaps sets the maps that are not fresh, either of the labels by id alone or of all levels.
func (db *database) writeMissingMaps(random *rand.Rand, round int) {
	procedure := "community.hierarchy"
	if round > 0 && random.IntN(2) == 0 {
		procedure = "community.list"
	}
	rows := db.call(procedure, "c")
	db.write(func(*storage.Tx) {
		for i, r := range rows {
			if r["stale"].Bool() || len(r["properties"].Fields()) == 0 {
				db.call("community.set", "c", r["community"], config{"written": fmt.Sprint(round, i)}, config{"level": r["level"]})
			}
		}
	})
}

// checkOneCommunityForEachSet fails if the same members have two maps or, where all levels have ids, two ids.
func (db *database) checkOneCommunityForEachSet(haveIDs bool) {
	db.t.Helper()
	first := map[string]row{}
	for _, r := range db.call("community.hierarchy", "c") {
		other, met := first[r["fingerprint"].Text()]
		if !met {
			first[r["fingerprint"].Text()] = r
		} else if other["properties"].String() != r["properties"].String() || haveIDs && other["community"].Int() != r["community"].Int() {
			db.t.Fatalf("the same members are %v and %v", other, r)
		}
	}
}
