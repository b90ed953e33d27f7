package proctest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// exact methods have one right answer, which an update must reach too.
var exact = []string{"kclique", "components"}

// shake makes random changes of every kind to the subgraph of the nodes labelled Node.
func (db *database) shake(random *rand.Rand, changes int, overlapping bool) {
	db.t.Helper()
	db.write(func(tx *storage.Tx) {
		label := tx.MakeLabel("Node")
		for range changes {
			nodes := tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)
			u, v := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
			rels := tx.AppendRels(nil, u, storage.Out, nil)
			switch kind := random.IntN(20); {
			case kind == 0 && len(nodes) > 10:
				db.remove(fmt.Sprint(u))
			case kind < 3:
				db.add(fmt.Sprintf("%d-%d", tx.NodeLimit(), u))
			case kind == 3 && !must(tx.AddLabel(u, label)):
				must(tx.RemoveLabel(u, label))
				key := tx.MakeKey("c") // a value that it is given as it leaves would stay, as plain data
				must(tx.SetNodeProperty(u, key, tx.Before().NodeProperty(u, key)))
			case kind == 4 && tx.HasLabel(u, label) && overlapping:
				db.set("c", []int{random.IntN(5)}, u)
			case kind == 4 && tx.HasLabel(u, label):
				db.set("c", []any{nil, random.IntN(9)}[min(random.IntN(4), 1)], u)
			case kind < 7 && len(rels) > 0:
				weight := float64(random.IntN(8))
				if !db.wholeWeights {
					weight /= 3
				}
				must(tx.SetRelProperty(rels[0], tx.MakeKey("weight"), value.Float(weight)))
			case kind < 12 && len(rels) > 0:
				db.check(tx.DeleteRel(rels[random.IntN(len(rels))]))
			default:
				db.add(fmt.Sprintf("%d-%d", u, v))
			}
		}
	})
}

func TestEveryClusteringIsUpdatedAfterAnyChange(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		seeds, groupSize := uint64(12), 10
		if a.Updater == nil {
			seeds, groupSize = 1, 6
		}
		for seed := range seeds {
			options := a.with(config{"nodeLabels": "Node", "directed": seed%3 == 1 && a.Name != "infomap", "live": seed%2 == 1})
			db := open(t, planted(seed, 3, groupSize, 3, 1))
			db.wholeWeights = a.among(counting)
			db.call(a.Name+".write", "c", options)
			delete(options, "live")
			random, dead := rand.New(rand.NewPCG(seed, 2)), map[int64]bool{}
			for range 12 {
				a.updateOnce(db, random, options, dead)
			}
			db.check(db.store.Check(t.Context()))
		}
	})
}

func (a subject) updateOnce(db *database, random *rand.Rand, options config, dead map[int64]bool) {
	db.t.Helper()
	before, old := db.labels("c"), db.call("clustering.list")[0]
	db.shake(random, 1+random.IntN(5), a.Overlapping)
	if !old["live"].Bool() {
		db.shake(random, random.IntN(4), a.Overlapping)
		db.check(db.verify())
		rows, err := db.tryCall("recluster", "c")
		if err != nil && option.Examples(a.Options) != nil {
			db.t.Skipf("the required count no longer suits the graph: %v", err)
		}
		db.check(err)
		if a.Updater == nil && rows[0]["mode"].Text() == "incremental" {
			db.t.Fatal("an algorithm with no incremental form claimed one")
		}
	}
	after, now, fresh := db.labels("c"), db.call("clustering.list")[0], streamed(db.call(a.Name, options))
	if len(after) != len(fresh) || now["pendingChanges"].Int() != 0 || int(now["communityCount"].Int()) != len(after.members()) {
		db.t.Fatalf("%d of %d nodes are labelled, in %d communities: %v", len(after), len(fresh), len(after.members()), now)
	}
	if (a.Updater == nil || a.among(exact)) && after.String() != fresh.String() {
		db.t.Fatalf("updated to %v, but a fresh run gives %v", after, fresh)
	}
	if !a.Overlapping {
		modularity, disconnected := db.score(after, options["directed"] == true)
		db.near(now["modularity"], modularity)
		if disconnected > 0 && a.among(connected) {
			db.t.Fatalf("a community of %v is disconnected", after)
		}
	}
	for id := range after.members() {
		if dead[id] {
			db.t.Fatalf("the id %d came back", id)
		}
	}
	for id := range before.members() {
		dead[id] = after.members()[id] == nil
	}
	if now["version"].Int() != old["version"].Int() {
		db.checkChanges(before, after)
	} else if !before.equal(after) {
		db.t.Fatal("labels changed without a new version")
	}
	db.checkHierarchy(after)
	db.check(db.verify())
}

func (db *database) verify() error {
	tx := must(db.store.Read())
	defer tx.Rollback()
	return community.Check(db.ctx, tx)
}

func TestCheckFindsChangesThatWentUnnoticed(t *testing.T) {
	for want, change := range map[string]func(*storage.Tx){
		"is recorded as":  func(tx *storage.Tx) { must(tx.CreateRel(0, 5, 0)) },
		"in place of":     func(tx *storage.Tx) { must(tx.SetNodeProperty(0, tx.MakeKey("c"), value.Int(1))) },
		"entered or left": func(tx *storage.Tx) { must(tx.CreateNode(nil)) },
	} {
		db := open(t, bridge)
		db.call("louvain.write", "c")
		db.add("1-4")
		db.write(func(tx *storage.Tx) {
			tx.Track(0)
			change(tx)
		})
		db.failed(want, db.verify())
	}
}

// checkChanges compares community.changes with the labels before and after.
func (db *database) checkChanges(before, after labelling) {
	db.t.Helper()
	var want []row
	db.write(func(tx *storage.Tx) {
		for node := range tx.NodeLimit() {
			if !value.Identical(before[node], after[node]) {
				want = append(want, row{"node": value.Node(node), "before": before[node], "after": after[node]})
				if !tx.NodeExists(node) {
					want[len(want)-1]["node"] = value.Null
				}
			}
		}
	})
	db.expect(db.call("community.changes", "c"), "node before after", spell(want, "node before after"))
}

// checkHierarchy checks that each community is the sum of its children and has the members that a cut gives it.
func (db *database) checkHierarchy(labels labelling) {
	db.t.Helper()
	if got := streamed(db.call("community.cut", "c")); labels[0].Kind() == value.KindInt && got.String() != labels.String() {
		db.t.Fatalf("the default cut is %v, but the labels are %v", got, labels)
	}
	rows, byMembers, byFingerprint := db.call("community.hierarchy", "c", config{"members": true}), map[string]string{}, map[string]string{}
	for i, r := range rows {
		var nodes []value.Value
		for _, cut := range db.call("community.cut", "c", config{"level": r["level"]}) {
			if cut["community"].Int() == r["community"].Int() {
				nodes = append(nodes, cut["node"])
			}
		}
		members, listed, fingerprint := len(nodes), r["members"].String(), r["fingerprint"].Text()
		byMembers[listed], byFingerprint[fingerprint] = cmp.Or(byMembers[listed], fingerprint), cmp.Or(byFingerprint[fingerprint], listed)
		if listed != value.List(nodes).String() || byMembers[listed] != fingerprint || byFingerprint[fingerprint] != listed {
			db.t.Fatalf("%v has the members %v", r, nodes)
		}
		parent := slices.IndexFunc(rows[i:], func(p row) bool {
			return p["level"].Int() > r["level"].Int() && value.Identical(p["community"], r["parent"])
		})
		if members != int(r["size"].Int()) || !r["parent"].IsNull() && (parent < 0 || rows[i+parent]["size"].Int() < r["size"].Int()) {
			db.t.Fatalf("%v has %d members, in %s", r, members, spell(rows, "level community parent size"))
		}
	}
}
