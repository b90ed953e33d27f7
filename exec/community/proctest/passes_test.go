package proctest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// inPasses calls a procedure that sums up a run, and fails unless it read the graph in passes.
func (db *database) inPasses(name string, args ...any) row {
	db.t.Helper()
	summary := db.call(name, args...)[0]
	if _, found := summary["details"].Get("passes"); !found {
		db.t.Fatalf("%s ran in memory: %v", name, summary)
	}
	return summary
}

// onDisk is [open] for a store in a directory, whose weighted and filtered rows go through a temporary file.
func onDisk(t *testing.T, graph string) *database {
	db := openStore(t, must(storage.Open(t.TempDir(), storage.Options{})))
	db.add(graph)
	return db
}

// crowded spells 3,000 nodes that a budget of crowdedBudget cannot load, with loops and repeats, and some without edges.
func crowded(seed uint64) string { return planted(seed, 60, 50, 8, 3) + " 3010" }

const crowdedBudget = 200_000

func TestPassesScoreAsMemoryDoes(t *testing.T) {
	var withWeights strings.Builder
	for i, edge := range strings.Fields(planted(2, 60, 50, 8, 3)) {
		fmt.Fprintf(&withWeights, " %s:%g", edge, float64(i%7)/3)
	}
	for name, graph := range map[string]string{"plain": crowded(1), "weighted": withWeights.String()} {
		db := onDisk(t, graph)
		db.write(func(tx *storage.Tx) { db.remove("7") }) // so that nodes and their places differ
		for _, options := range []config{{}, {"directed": true}, {"resolution": 3}, {"objective": "cpm", "resolution": 0.05}, {"effort": "fast"}, {"trials": 2}} {
			db.memory = 0
			want := db.call("leiden.stats", options)[0]
			for _, db.memory = range []int64{crowdedBudget, 3 * crowdedBudget} {
				got := db.inPasses("leiden.write", "c", options)
				labels := db.labels("c")
				modularity, disconnected := db.score(labels, options["directed"] == true)
				db.near(got["modularity"], modularity)
				if disconnected > 0 || quality(got) < 0.99*quality(want) || spell([]row{got}, "nodeCount relationshipCount") != spell([]row{want}, "nodeCount relationshipCount") {
					t.Errorf("%s, %v, %d bytes: %d disconnected in %v; in memory %v", name, options, db.memory, disconnected, got, want)
				}
				db.check(db.verify())
			}
		}
		db.checkHierarchy(db.labels("c"))
		if !streamed(db.call("louvain", config{"concurrency": 1})).equal(streamed(db.call("louvain", config{"concurrency": 2}))) {
			t.Errorf("%s: the communities depend on the threads", name)
		}
	}
}

func quality(summary row) float64 {
	if quality, found := summary["details"].Get("quality"); found {
		return quality.Float()
	}
	return summary["modularity"].Float()
}

func TestPassesSeeAnyView(t *testing.T) {
	for seed := range uint64(30) {
		random, algorithm := rand.New(rand.NewPCG(seed, 9)), []string{"components", "louvain"}[seed%2]
		v, db := randomView(random), open(t, "24")
		if seed%3 > 0 {
			db = onDisk(t, "24")
		}
		db.stir(random, 600)
		db.write(func(tx *storage.Tx) {
			nodes := tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)
			for _, node := range nodes {
				for range 4 { // loops, to make the graph too large
					must(tx.CreateRel(node, node, tx.MakeType("EDGE")))
				}
			}
		})
		db.write(func(tx *storage.Tx) { db.set("age", 1, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)[:5]...) })
		want := db.call("components.stats", v.options())[0]
		db.write(func(tx *storage.Tx) { db.memory = 53*want["nodeCount"].Int() + 9*int64(tx.NodeLimit()) }) // for the nodes alone
		got := db.inPasses("components.stats", v.options())
		db.expect([]row{got}, "communityCount nodeCount relationshipCount", spell([]row{want}, "communityCount nodeCount relationshipCount"))
		db.inPasses(algorithm+".write", "c", v.options())
		db.memory = 0
		for range 3 {
			db.check(db.verify())
			v.compare(db, algorithm)
			db.stir(random, 3)
			db.call("recluster", "c")
		}
	}
}

func TestAClusteringFromPassesUpdatesLikeAnyOther(t *testing.T) {
	for _, algorithm := range []string{"louvain", "components"} {
		db := onDisk(t, crowded(3))
		db.call(algorithm+".write", "c")
		before := db.labels("c")
		db.memory = crowdedBudget
		db.inPasses(algorithm+".write", "c")
		kept := 0
		for node, label := range db.labels("c") {
			if value.Identical(label, before[node]) {
				kept++
			}
		}
		if kept < len(before)/2 {
			t.Errorf("%s keeps the ids of %d of %d nodes", algorithm, kept, len(before))
		}
		db.checkChanges(before, db.labels("c"))

		db.add("3005-1 3005-2")
		db.expect(db.call("recluster", "c"), "mode moved", "incremental 1")
		db.check(db.verify())

		passes := false
		db.progress = func(stage string, _, _ int64) { passes = passes || strings.HasPrefix(stage, "pass ") }
		for range 4 {
			db.loseLog()
		}
		if got := db.call("recluster", "c")[0]; !passes || got["mode"].Text() != "full" || got["moved"].Int() > 100 {
			t.Errorf("%s gives %v; in passes: %v", algorithm, got, passes)
		}
		db.check(db.verify())
	}
}

func TestALiveUpdateThatWouldNotFitRunsInPasses(t *testing.T) {
	for _, budget := range []int64{0, crowdedBudget} {
		db := onDisk(t, crowded(7))
		db.memory = budget
		db.call("louvain.write", "c", config{"live": true})
		db.add(planted(8, 60, 50, 1, 0)) // enough to have every community reviewed
		db.check(db.verify())
		if _, disconnected := db.score(db.labels("c"), false); disconnected > 0 {
			t.Errorf("%d communities are disconnected under a budget of %d", disconnected, budget)
		}
		db.call("louvain.write", "other")
		db.add(planted(9, 60, 50, 1, 0))
		db.expect(db.call("recluster", "other"), "mode", map[int64]string{0: "incremental", crowdedBudget: "full"}[budget])
	}
}

func TestPassesKeepGoodSeedsAndLeavePoorOnes(t *testing.T) {
	db := open(t, crowded(4))
	want := db.call("leiden.write", "good")[0]
	db.write(func(tx *storage.Tx) { db.set("poor", 0, tx.AppendNodes(nil, 0, tx.NodeLimit(), nil)...) })
	db.memory = crowdedBudget
	if got := db.inPasses("leiden.stats", config{"seedProperty": "poor"}); quality(got) < 0.99*quality(want) {
		t.Errorf("got %v; in memory %v", got, want)
	}
	seeds, moved := db.labels("good"), 0
	for node, label := range streamed(db.call("leiden", config{"seedProperty": "good"})) {
		if !value.Identical(label, seeds[node]) {
			moved++
		}
	}
	if moved > len(seeds)/50 {
		t.Errorf("%d nodes left their seeds", moved)
	}
}

func TestWhatPassesCannotDoIsRefusedUnlessTheGraphLoads(t *testing.T) {
	db := open(t, planted(5, 10, 50, 40, 3))
	for _, options := range []config{{"signed": true}, {"maxCommunitySize": 10}, {"objective": "cpm"}, {"timeLimit": 0.01}} {
		db.memory = 100_000
		db.refuses("memory budget of 0.1 MB, and leiden cannot read it in passes", "leiden.stats", options)
		db.memory = 560_000
		db.call("leiden.stats", options)
	}
	db.memory = 10_000
	db.refuses("even in passes", "louvain.stats")
	db.memory = 100_000
	db.add("1-2:heavy")
	db.refuses("a weight must be", "louvain.stats")
	db.inPasses("components.stats")
}

func TestPassesOverAGraphThatWeighsNothing(t *testing.T) {
	db := open(t, weighted(clique(0, 40), "0"))
	db.memory = 5000
	db.expect([]row{db.inPasses("louvain.write", "c")}, "communityCount modularity", "40 null")
	db.expect([]row{db.inPasses("components.stats")}, "communityCount modularity", "1 null")
	db.check(db.verify())
}

func TestEveryPassCanBeCancelled(t *testing.T) {
	db := open(t, crowded(6))
	db.memory = crowdedBudget
	passes, _ := db.inPasses("louvain.stats")["details"].Get("passes")
	for pass := range passes.Int() {
		ctx, cancel := context.WithCancel(t.Context())
		db.ctx = ctx
		db.progress = func(stage string, _, _ int64) {
			if strings.HasPrefix(stage, fmt.Sprintf("pass %d,", pass+1)) {
				cancel()
			}
		}
		if _, err := db.tryCall("louvain.write", "c"); !errors.Is(err, context.Canceled) {
			t.Errorf("pass %d gave %v", pass+1, err)
		}
		cancel()
	}
}

func TestSeedsAreKeptInMemoryAndInPasses(t *testing.T) {
	db := onDisk(t, crowded(3))
	db.call("louvain.write", "seed", config{"resolution": 40}) // far from what a search would find
	for _, db.memory = range []int64{0, crowdedBudget} {
		name := fmt.Sprint("c", db.memory)
		db.call("leiden.write", name, config{"seedProperty": "seed", "keepSeeds": true})
		if got, want := fmt.Sprint(db.labels(name)), fmt.Sprint(db.labels("seed")); got != want {
			t.Errorf("under %d bytes, the labels are not the seeds", db.memory)
		}
		db.check(db.verify())
	}
}
