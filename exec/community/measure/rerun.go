package measure

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
)

var rerunAlgorithm = option.Option{Name: "algorithm", Type: value.TypeString, Wants: "a name", Summary: "What to run on them. By default the clustering's own, or else louvain."}

// A rerun is a property's communities, with what it takes to run their algorithm again on rewired graphs.
type rerun struct {
	algorithm *runner.Algorithm
	input     *runner.Input
	loaded    *subgraph.Loaded
	labels    *subgraph.Labels
}

func loadRerun(ctx context.Context, call *graphproc.Call, find runner.Finder) (_ *rerun, err error) {
	name := cmp.Or(call.Text("algorithm"), call.Clustering.Algorithm, catalogue.Default)
	a := find(name)
	if a == nil {
		if a, err = catalogue.Find(name, catalogue.All()); err != nil {
			return nil, err
		}
	}
	inherited := value.Null
	if a.Name == call.Clustering.Algorithm {
		inherited = call.Clustering.Config
	}
	config, err := searchConfig(a, call.Config, inherited)
	if err != nil {
		return nil, err
	}
	call.SuggestWeights(subgraph.Open(call.Tx, call.Selection()))
	// The real graph's communities are no start for a rewired one.
	loaded, in, err := a.Load(ctx, call.Call, config.Without(option.SeedProperty))
	if err != nil {
		return nil, err
	}
	if inherited.IsNull() || call.Has(runner.NestedOptions.Name) {
		if err := a.FillDefaults(in); err != nil {
			return nil, err
		}
	}
	labels, err := call.Labels(0, loaded.Nodes)
	return &rerun{algorithm: a, input: in, loaded: loaded, labels: labels}, err
}

// searchConfig returns the options for the rewired graphs. A clustering's resolution is not inherited under another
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
