package proctest

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// The conformance suite ranges over the catalogue. These lists say which of the narrower promises each entry makes.
var (
	// maximisers find the best modularity of the small cases.
	maximisers = []string{"louvain", "leiden", "optimal", "consensus"}
	// seekers find the obvious communities: two triangles, with or without a bridge.
	seekers = append([]string{
		"detect", "walktrap", "infomap", "fastGreedy", "girvanNewman", "leadingEigenvector", "spinglass", "ravasz",
	}, maximisers...)
	// connected methods never return a disconnected community.
	connected = []string{"detect", "louvain", "leiden", "components", "labelPropagation"}
	// unconnected methods group nodes by something other than the edges between them, so isolated nodes may share.
	unconnected = []string{"partition", "roles", "kcore", "blockmodel"}
	// weightless methods do not read weights, so a bad one is nothing to them.
	weightless = []string{"components", "kclique", "bigclam", "kcore", "roles"}
	// counting methods read a weight as a number of parallel edges, and refuse one that cannot be.
	counting = []string{"blockmodel"}
	// quick methods end too soon to need progress reports.
	quick = []string{"components", "kcore", "roles"}
	// slow methods are tried on a smaller graph.
	slow = []string{"optimal", "girvanNewman", "spinglass"}
)

// subject is one entry under test.
type subject struct{ runner.Algorithm }

func eachAlgorithm(t *testing.T, test func(t *testing.T, a subject)) {
	t.Helper()
	for _, a := range catalogue.All() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			test(t, subject{a})
		})
	}
}

func (a subject) among(names []string) bool { return slices.Contains(names, a.Name) }

// with returns some options, and those that the algorithm requires.
func (a subject) with(options config) config {
	all := config{}
	if a.Name == "spinglass" {
		all["cooling"], all["sweeps"] = 0.9, 3 // these graphs need no slower annealing
	}
	for _, field := range option.Examples(a.Options) {
		all[field.Key] = field.Value
	}
	for key, v := range options {
		all[key] = v
	}
	return all
}

// sample is a graph large enough for every method to use its threads and its real code paths.
func (a subject) sample() string {
	if a.among(slow) {
		return planted(1, 3, 8, 3, 0) + " 0-8 8-16"
	}
	return planted(1, 12, 100, 6, 1)
}

// run calls all three forms, checks what must hold of any result, and returns the labels and the summary.
func (a subject) run(db *database, options config) (labelling, row) {
	db.t.Helper()
	options = a.with(options)
	rows, stats, written := db.call(a.Name, options), db.call(a.Name+".stats", options), db.call(a.Name+".write", "c", options)
	labels, summary := streamed(rows), stats[0]
	if stored := db.labels("c"); !labels.equal(stored) {
		db.t.Fatalf("streamed %v, but stored %v", labels, stored)
	}
	db.expect(written, "communityCount modularity nodeCount relationshipCount", spell(stats, "communityCount modularity nodeCount relationshipCount"))
	db.expect(db.call("clustering.list"), "communityCount modularity", spell(stats, "communityCount modularity"))
	cover := labels.cover()
	if len(rows) != len(labels) || len(labels) != int(summary["nodeCount"].Int()) || len(cover) != int(summary["communityCount"].Int()) {
		db.t.Fatalf("%d rows label %d nodes in %d communities, but the summary is %v", len(rows), len(labels), len(cover), summary)
	}
	modularity, disconnected := math.NaN(), 0
	if !a.Overlapping {
		modularity, disconnected = db.score(labels, options["directed"] == true)
	}
	db.near(summary["modularity"], modularity)
	if disconnected > 0 && a.among(connected) {
		db.t.Fatalf("a community of %v is disconnected", labels)
	}
	for _, r := range rows {
		if a.Graded && len(r["strengths"].List()) != len(r["communities"].List()) {
			db.t.Fatalf("%v has the wrong number of strengths", r)
		}
	}
	db.call("clustering.drop", "c")
	return labels, summary
}

func TestSmallCases(t *testing.T) {
	cases := []struct {
		name, graph string
		options     config
		by          []string // the methods that must find the answer; the rest must only be consistent
		want        string
		modularity  float64
	}{
		{"a bridge", bridge, nil, seekers, "0 1 2|3 4 5", 5.0 / 14},
		{"a 5-cycle", "0-1 1-2 2-3 3-4 4-0", nil, maximisers, "", 2.0 / 25},
		{"a 6-cycle of tenths", weighted("0-1 1-2 2-3 3-4 4-5 5-0", "0.1"), nil, maximisers, "", 1.0 / 6},
		{"directed", "0-1 1-2 2-0 3-4 4-5 5-3 2-3", config{"directed": true}, maximisers, "0 1 2|3 4 5", 18.0 / 49},
		{"no edges", "2", nil, seekers, "0|1|2", math.NaN()},
		{"no weight", weighted(bridge, "0"), nil, seekers, "0|1|2|3|4|5", math.NaN()},
		{"one edge of no weight", bridge + " 5-6:0", nil, seekers, "0 1 2|3 4 5|6", 5.0 / 14},
		{"a loop", bridge + " 0-0", nil, maximisers, "0 1 2|3 4 5", 47.0 / 128},
		{"parallel edges", triangles + strings.Repeat(" 2-3", 10), nil, maximisers, "0 1|2 3|4 5", 5.0 / 32},
		{"opposite edges", triangles + " 2-3:4 3-2:1", nil, maximisers, "0 1|2 3|4 5", 20.0 / 121},
		{"three parts", triangles + " 6-7", nil, seekers, "0 1 2|3 4 5|6 7", 30.0 / 49},
		{"isolated nodes", bridge + " 7", nil, seekers, "0 1 2|3 4 5|6|7", 5.0 / 14},
		{"a clique", clique(0, 4), nil, seekers, "0 1 2 3", 0},
	}
	eachAlgorithm(t, func(t *testing.T, a subject) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				db := open(t, c.graph)
				if a.among(counting) && strings.Contains(c.graph, ".") {
					db.refuses("not a whole number", a.Name, c.options)
					return
				}
				if _, err := db.tryCall(a.Name, a.with(c.options)); err != nil && option.Examples(a.Options) != nil {
					db.failed("communities", err) // the count that it must be given does not suit this graph
					return
				}
				labels, summary := a.run(db, c.options)
				if !a.among(c.by) {
					return
				}
				db.near(summary["modularity"], c.modularity)
				if c.want != "" && labels.String() != c.want {
					t.Errorf("got %v, want %s", labels, c.want)
				}
			})
		}
	})
}

func TestAnEmptyDatabaseGivesNoRows(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		if labels, _ := a.run(open(t, ""), nil); len(labels) > 0 {
			t.Errorf("got %v", labels)
		}
	})
}

func TestIsolatedNodesAreAlone(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		labels, _ := a.run(open(t, bridge+" 7"), nil)
		for _, members := range labels.members() {
			if !a.among(unconnected) && members[len(members)-1] >= 6 && (a.Overlapping || len(members) > 1) {
				t.Errorf("got %v", labels)
			}
		}
	})
}

func TestTheScaleOfTheWeightsDoesNotMatter(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		want, _ := a.run(open(t, bridge), nil)
		for _, scale := range []string{"1e-200", "1e-9", "1e200"} {
			if db := open(t, weighted(bridge, scale)); a.among(counting) {
				db.refuses("a number of parallel edges", a.Name)
			} else if got, _ := a.run(db, nil); !got.equal(want) {
				t.Errorf("got %v at %s, but %v at 1", got, scale, want)
			}
		}
	})
}

func TestBadWeightsAreNamedAndWriteNothing(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		for _, weight := range []string{"-1", "NaN", "Inf", "heavy"} {
			db := open(t, triangles+" 2-3:"+weight)
			if a.among(weightless) {
				want := streamed(open(t, bridge).call(a.Name))
				if got := streamed(db.call(a.Name)); !got.equal(want) {
					t.Errorf("got %v with the weight %s, but %v without", got, weight, want)
				}
				continue
			}
			db.refuses("(:Node {id: 2})-[:EDGE]->(:Node {id: 3})", a.Name+".write", "c", a.with(nil))
			if len(db.labels("c"))+len(db.call("clustering.list")) > 0 {
				t.Fatal("something was written")
			}
			db.call(a.Name, a.with(config{"weight": nil}))
		}
	})
}

func TestTheOrderOfRelationshipsDoesNotMatter(t *testing.T) {
	cycle := strings.Fields("0-1 1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-11 11-0")
	eachAlgorithm(t, func(t *testing.T, a subject) {
		want := streamed(open(t, strings.Join(cycle, " ")).call(a.Name, a.with(nil)))
		for turn := range cycle {
			turned := strings.Join(slices.Concat(cycle[turn:], cycle[:turn]), " ")
			if got := streamed(open(t, turned).call(a.Name, a.with(nil))); !got.equal(want) {
				t.Fatalf("got %v and %v", got, want)
			}
		}
	})
}

func TestTheThreadCountDoesNotMatter(t *testing.T) {
	usual := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(usual) })
	eachAlgorithm(t, func(t *testing.T, a subject) {
		db := open(t, a.sample())
		want, _ := a.run(db, config{"concurrency": 1, "randomSeed": 5})
		if got := streamed(db.call(a.Name, a.with(config{"concurrency": 4, "randomSeed": 5}))); !got.equal(want) {
			t.Error("one thread and four disagree")
		}
	})
}

func TestARunReportsProgressAndCanBeCancelled(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		db := open(t, a.sample())
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		db.ctx, db.progress = ctx, func(string, int64, int64) { cancel() }
		if a.among(quick) {
			cancel()
		}
		if _, err := db.tryCall(a.Name+".write", "c", a.with(nil)); !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelling at the first report of progress gave %v", err)
		}
		db.ctx = t.Context()
		if len(db.labels("c"))+len(db.call("clustering.list")) > 0 {
			t.Error("something was written")
		}
	})
}

func TestEveryOptionRefusesNonsense(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		db := open(t, bridge)
		for _, o := range slices.Concat(a.Options, option.Shared, option.Write) {
			if o.Summary == "" {
				t.Errorf("%s has no summary", o.Name)
			}
			db.refuses("the option "+o.Name, a.Name+".write", "c", a.with(config{o.Name: value.Node(0)}))
			db.refuses("did you mean "+o.Name+"?", a.Name+".write", "c", a.with(config{o.Name + "x": 1}))
			// Any value of the right type must give an answer or an error, and never a panic.
			for _, v := range []any{-1, 0, 1, 1000, math.NaN(), math.Inf(1), 1e300, "", "x"} {
				if !a.among(slow) && o.Name != "trials" && o.Name != "runs" || v != 1000 {
					_, _ = db.tryCall(a.Name, a.with(config{o.Name: v}))
				}
			}
		}
	})
}

func TestASubgraphIsClusteredAsIfItWereAll(t *testing.T) {
	eachAlgorithm(t, func(t *testing.T, a subject) {
		want, _ := a.run(open(t, bridge), nil)
		db := open(t, bridge+" 0-6 5-6 6-7")
		db.write(func(tx *storage.Tx) {
			must(tx.CreateRel(0, 4, tx.MakeType("OTHER")))
			for node := range storage.NodeID(6) {
				must(tx.AddLabel(node, tx.MakeLabel([]string{"A", "B"}[node%2])))
			}
		})
		options := a.with(config{"nodeLabels": []string{"A", "B"}, "relationshipTypes": "EDGE"})
		db.expect(db.call(a.Name+".write", "c", options), "nodeCount relationshipCount", "6 7")
		if got := db.labels("c"); !got.equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
