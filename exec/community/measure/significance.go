package measure

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func significanceProcedure(find runner.Finder) *proc.Procedure {
	return graphproc.Spec{
		Name: "community.significance", Summary: "Sets a property's modularity beside what its algorithm finds in random graphs with the same degrees and components.",
		Example: "CALL community.significance('community')", Params: []proc.Param{graphproc.PropertyParam},
		Run: func(ctx context.Context, call *graphproc.Call) error { return testSignificance(ctx, call, find) },
		Options: []option.Option{
			{Name: "algorithm", Type: value.TypeString, Wants: "a name", Summary: "What to run on them. By default the clustering's own, or else louvain."},
			runner.NestedOptions,
			option.Count("rewirings", algorithms.DefaultRewirings, 2, "How many random graphs to make."),
		},
		Columns: slices.Concat(column.Of(value.TypeFloat, "score", "randomMean", "randomDeviation", "zScore", "pValue"),
			column.Of(value.TypeInt, "communityCount"), column.Of(value.TypeFloat, "randomCommunityCount", "testedScore")),
	}.Procedure()
}

func testSignificance(ctx context.Context, call *graphproc.Call, find runner.Finder) (err error) {
	name := cmp.Or(call.Text("algorithm"), call.Clustering.Algorithm, catalogue.Default)
	a := find(name)
	if a == nil {
		if a, err = catalogue.Find(name, catalogue.All()); err != nil {
			return err
		}
	}
	inherited := value.Null
	if a.Name == call.Clustering.Algorithm {
		inherited = call.Clustering.Config
	}
	config, err := searchConfig(a, call.Config, inherited)
	if err != nil {
		return err
	}
	call.SuggestWeights(subgraph.Open(call.Tx, call.Selection()))
	// The real graph's communities are no start for a random one.
	loaded, in, err := a.Load(ctx, call.Call, config.Without(option.SeedProperty))
	if err != nil {
		return err
	}
	if inherited.IsNull() || call.Has(runner.NestedOptions.Name) {
		if err := a.FillDefaults(in); err != nil {
			return err
		}
	}
	labels, err := call.Labels(0, loaded.Nodes)
	if err != nil {
		return err
	}
	v, err := algorithms.Significance(ctx, loaded.Graph, labels.Cover(), algorithms.SignificanceOptions{
		Common: call.Common, Rewirings: call.Int("rewirings"), Search: a.Search(*in), KeepOrder: in.HasNodeData(),
	})
	if err != nil {
		return graphproc.Classify(err)
	}
	return call.Yield(column.Float(v.Score), column.Float(v.Mean), column.Float(v.Deviation), column.Float(v.Z), column.Float(v.P),
		column.Int(len(labels.Names)), column.Float(v.Communities), column.Float(v.Tested))
}

// searchConfig returns the options for the random graphs. A clustering's resolution is not inherited under another
// objective, where it would mean nothing.
func searchConfig(a *runner.Algorithm, outer option.Config, inherited value.Value) (option.Config, error) {
	config, err := a.NestedConfig(outer, inherited)
	if err != nil || !config.Declares(catalogue.Objective) {
		return config, err
	}
	earlier := option.Restore(a.Options, inherited)
	if config.Value(catalogue.Objective.Name).Text() == earlier.Value(catalogue.Objective.Name).Text() {
		return config, nil
	}
	return a.NestedConfig(outer, earlier.Without(catalogue.Resolution).Settings())
}
