package catalogue

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// multilevelAlgorithms are the methods that move nodes between communities and contract them.
func multilevelAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{
		{
			Name: "louvain", Summary: "Finds connected communities of high modularity, in nested levels. The fastest general choice.",
			Directed: true, Options: louvainOptions, Defaults: louvainDefaults,
			Run: runs(algorithms.Louvain, louvainSettings), Updater: updates(update.Louvain, louvainSettings), InPasses: louvainInPasses,
		},
		{
			Name: "leiden", Summary: "Refines louvain's search, for a little more modularity in about twice the time.",
			Directed: true, Options: append(slices.Clip(louvainOptions), searchTime), Defaults: louvainDefaults,
			Run: runs(algorithms.Leiden, leidenSettings), Updater: updates(update.Leiden, leidenSettings), InPasses: leidenInPasses,
		},
		{
			Name: "infomap", Summary: "Finds the modules that trap a random walk, by the shortest description of its path. Suits flows.",
			Directed: true, Options: []option.Option{option.Flag("twoLevel", true, "If false, modules nest to any depth, and the labels are the top ones."), trials},
			Run: runs(algorithms.Infomap, infomapSettings), Updater: infomapUpdater,
		},
		{
			Name: "labelPropagation", Summary: "Lets each node take its neighbours' commonest label. Fast, but weak communities may all merge.",
			Options: []option.Option{option.SeedProperty},
			Run:     runs(algorithms.LabelPropagation, propagationSettings),
			Updater: updates(update.LabelPropagation, propagationSettings),
		},
		{
			Name: "components", Summary: "Finds the weakly connected components. Weights do not count.",
			Unweighted: always,
			Run:        runs(algorithms.Components, commonSettings), Updater: updates(update.Components, commonSettings),
			InPasses: func(in *runner.Input) (passes.Method, string) { return passes.Components(in.Common), "" },
		},
	}
}

var (
	trials = option.Count("trials", 1, 1, "How many searches to take the best of.")
	// LouvainTrials is an option of louvain and leiden, and of the procedures that run them.
	LouvainTrials = option.Count("trials", 0, 1, "How many searches to take the best of. By default 1, or 2 on a graph of under 2,000 edges.")

	// Resolution sets the scale of louvain and leiden.
	Resolution = option.Positive("resolution", math.NaN(),
		"Higher gives smaller communities; by default 1. Under 'cpm', the least weight per pair of nodes in one; by default the graph's own.")
	// Objective is what they maximise.
	Objective = option.Choice("objective", "What to maximise: 'modularity', or 'cpm', the constant Potts model, which has no resolution limit.",
		string(algorithms.Modularity), string(algorithms.CPM))

	searchTime = option.Positive("timeLimit", math.NaN(),
		"Go on searching for a higher score for up to this many seconds. Runs may then differ. A clustering's updates do not repeat it.").Once()

	louvainOptions = []option.Option{
		Resolution,
		Objective,
		option.SeedProperty,
		option.Flag("keepSeeds", false, "Take the communities of seedProperty as they are, and only split one that is not connected. Updates go on from them.").Once(),
		option.Count("maxCommunitySize", 0, 1, "Split larger communities until all fit. The hierarchy keeps their parents."),
		LouvainTrials,
		option.Choice("effort", "With 'fast', a full run gives up a little modularity for speed.", "default", "fast"),
		option.Signed("Let negative weights push nodes apart. Without it they are an error."),
	}
)

func louvainSettings(in *runner.Input) algorithms.LouvainOptions {
	// Only the inner options of a consensus that format 1 stored lack a resolution, and there it was 1.
	resolution := cmp.Or(in.Float("resolution"), 1)
	return algorithms.LouvainOptions{
		Common: in.Common, Objective: algorithms.Objective(in.Text("objective")), Resolution: resolution,
		Start: in.Labels(option.SeedProperty.Name), MaxCommunitySize: in.Int("maxCommunitySize"), Trials: in.Int("trials"), SkipLevels: !in.Stored,
		Fast: in.Text("effort") == "fast", KeepStart: in.Bool("keepSeeds"),
	}
}

func leidenSettings(in *runner.Input) algorithms.LouvainOptions {
	o := louvainSettings(in)
	o.TimeLimit = timeLimit(in)
	return o
}

func louvainInPasses(in *runner.Input) (method passes.Method, obstacle string) {
	o := louvainSettings(in)
	return passes.Louvain(o), obstacleToPasses(in, o)
}

func leidenInPasses(in *runner.Input) (method passes.Method, obstacle string) {
	o := leidenSettings(in)
	return passes.Leiden(o), obstacleToPasses(in, o)
}

func obstacleToPasses(in *runner.Input, o algorithms.LouvainOptions) string {
	switch {
	case in.Bool("signed"):
		return "the option signed"
	case o.MaxCommunitySize > 0:
		return "the option maxCommunitySize"
	case o.TimeLimit > 0:
		return "the option timeLimit"
	case o.Objective == algorithms.CPM && !in.Has("resolution"):
		return "the default resolution of 'cpm'"
	}
	return ""
}

func infomapSettings(in *runner.Input) algorithms.InfomapOptions {
	return algorithms.InfomapOptions{Common: in.Common, Multilevel: !in.Bool("twoLevel"), Trials: in.Int("trials")}
}

func infomapUpdater(in *runner.Input) (updater update.Updater, whyNot string) {
	switch {
	case !in.Bool("twoLevel"):
		return nil, "infomap is incremental only with twoLevel: true"
	case in.Bool("directed"):
		return nil, "infomap is incremental only with directed: false, as one directed edge changes the flow everywhere"
	}
	return update.Infomap(infomapSettings(in)), ""
}

func propagationSettings(in *runner.Input) algorithms.LabelPropagationOptions {
	return algorithms.LabelPropagationOptions{Common: in.Common, Start: in.Labels(option.SeedProperty.Name)}
}

func commonSettings(in *runner.Input) algorithms.Common { return in.Common }

func louvainDefaults(in *runner.Input) (option.Config, error) {
	if in.Bool("signed") && in.Has("maxCommunitySize") {
		return in.Config, diag.New(diag.Argument, "", "signed and maxCommunitySize cannot be used together").
			WithHint("a higher resolution gives smaller communities")
	}
	if in.Bool("keepSeeds") && !in.Has(option.SeedProperty.Name) {
		return in.Config, diag.New(diag.Argument, "", "keepSeeds needs a seedProperty, to name the labels that are kept")
	}
	if in.Has("resolution") {
		return in.Config, nil
	}
	resolution := algorithms.Objective(in.Text("objective")).DefaultResolution(in.Graph)
	if resolution == 0 && in.Stored {
		return in.Config, diag.New(diag.Argument, "", "the objective 'cpm' takes its resolution from the graph's density, but no two nodes are linked yet").
			WithHint("give the least weight per pair of nodes in a community, such as {objective: 'cpm', resolution: 0.05}")
	}
	return in.With("resolution", value.Float(cmp.Or(resolution, 1))), nil
}
