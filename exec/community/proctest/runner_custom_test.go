package proctest

import (
	"context"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/value"
)

func returning(result algorithms.Result) func(context.Context, *runner.Input) (algorithms.Result, error) {
	return func(context.Context, *runner.Input) (algorithms.Result, error) { return result, nil }
}

func TestAProgramsOwnAlgorithmGetsEveryForm(t *testing.T) {
	db := open(t, bridge)
	db.check(db.manager.Register(runner.Algorithm{
		Name: "modulo", Options: []option.Option{{Name: "by", Type: value.TypeInt, Default: value.Int(2)}, {Name: "extra"}},
		Run: func(_ context.Context, in *runner.Input) (algorithms.Result, error) {
			labels := make(cluster.Partition, in.Graph.N())
			for v := range labels {
				labels[v] = 1000 * uint32(v%in.Int("by"))
			}
			return algorithms.Result{Partition: labels, Details: map[string]any{"extra": in.Value("extra").String()}}, nil
		},
	}))
	db.expect(db.call("modulo"), "community", "0; 1; 0; 1; 0; 1")
	db.refuses("has no incremental form", "modulo.write", "c", config{"live": true})
	db.call("modulo.write", "c", config{"by": 3, "extra": config{"nested": []int{1}}})
	db.refuses("has no incremental form", "clustering.live", "c", true)
	db.add("6")
	db.expect(db.call("recluster", "c"), "mode moved communityCount", "full 1 3")
	extra, _ := db.call("clustering.list")[0]["config"].Get("extra")
	db.expect([]row{{"extra": extra}}, "extra", "{nested: [1]}")

	other := openStore(t, db.store)
	other.add("7")
	other.refuses("has not registered", "recluster", "c")
	db.failed("already a procedure", db.manager.Register(runner.Algorithm{Name: "LOUVAIN", Run: returning(algorithms.Result{})}))
	db.failed("two options", db.manager.Register(runner.Algorithm{Name: "a", Options: []option.Option{{Name: "Weight"}}, Run: returning(algorithms.Result{})}))
}

func TestAResultThatDoesNotFitIsAnError(t *testing.T) {
	for text, result := range map[string]algorithms.Result{
		"one entry for each node": {Partition: cluster.Partition{0}},
		"not a node":              {Cover: cluster.Cover{{0, 2}}},
		"dendrogram":              {Partition: cluster.Partition{0, 0}, Dendrogram: &cluster.Dendrogram{N: 2, Merges: []cluster.Merge{{A: 0, B: 2}}}},
	} {
		db := open(t, "0-1")
		db.check(db.manager.Register(runner.Algorithm{Name: "bad", Overlapping: result.Cover != nil, Run: returning(result)}))
		db.refuses(text, "bad.write", "c")
	}
}

func TestADendrogramCanBeCutAtAnyCount(t *testing.T) {
	db := open(t, "0-1 1-2 3")
	db.check(db.manager.Register(runner.Algorithm{Name: "merges", Run: returning(algorithms.Result{
		Partition: cluster.Partition{0, 1, 1, 2}, Dendrogram: &cluster.Dendrogram{N: 4, Merges: []cluster.Merge{{A: 1, B: 2}, {A: 0, B: 4}}},
	})}))
	db.call("merges.write", "c")
	db.expect(db.call("community.hierarchy", "c"), "level community parent size", "0 0 5 1; 0 1 4 1; 0 2 4 1; 0 3 null 1; 1 4 5 2; 2 5 null 3")
	db.expect(db.call("community.cut", "c"), "community", "0; 4; 4; 3")
	db.expect(db.call("community.cut", "c", config{"communities": 2}), "community", "5; 5; 5; 3")
	db.refuses("from 2 to 4", "community.cut", "c", config{"communities": 1})
}

func TestAClusteringMayChangeBetweenListsAndIntegers(t *testing.T) {
	db := open(t, bridge+" 6")
	db.check(db.manager.Register(runner.Algorithm{
		Name: "circles", Overlapping: true, Run: returning(algorithms.Result{Cover: cluster.Cover{{5, 4, 3, 2}, {}, {0, 1, 2}}}),
	}))
	db.call("louvain.write", "c")
	db.call("circles.write", "c")
	db.expect(db.call("community.changes", "c"), "node before after", "(#2) [0] [0, 1]; (#6) [2] []")
	if members := must(db.store.Read()).Seek(nil, "clustering:c", value.Int(1)); len(members) != 4 {
		t.Errorf("the index gives %v", members)
	}
	db.failed("a list of integers", db.trySet("c", 1, 0))
	db.call("louvain.write", "c")
	db.expect(db.call("community.changes", "c"), "node before after", "(#2) [0, 1] 0; (#6) [] 3")
}
