package community

import (
	"cmp"
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/update"
)

const resolutionOption = "resolution"

// multilevelAlgorithms are the methods that move nodes between communities and contract them.
func multilevelAlgorithms() []Algorithm {
	return []Algorithm{
		{
			Name: "louvain", Summary: "Finds connected communities of high modularity, in nested levels. The fastest general choice.",
			Directed: true, Options: louvainOptions, defaults: louvainDefaults,
			Run: runs(algorithms.Louvain, louvainSettings), Follow: follows(update.Louvain, louvainSettings),
		},
		{
			Name: "leiden", Summary: "Refines louvain's search, for a little more modularity in about twice the time.",
			Directed: true, Options: louvainOptions, defaults: louvainDefaults,
			Run: runs(algorithms.Leiden, louvainSettings), Follow: follows(update.Leiden, louvainSettings),
		},
		{
			Name: "infomap", Summary: "Finds the modules that trap a random walk, by the shortest description of its path. Suits flows.",
			Directed: true, Options: []Option{flag("twoLevel", true, "If false, modules nest to any depth, and the labels are the top ones."), trials},
			Run: runs(algorithms.Infomap, infomapSettings), Follow: followInfomap,
		},
		{
			Name: "labelPropagation", Summary: "Lets each node take its neighbours' commonest label. Fast, but weak communities may all merge.",
			Options: []Option{seedProperty},
			Run:     runs(algorithms.LabelPropagation, propagationSettings),
			Follow:  follows(update.LabelPropagation, propagationSettings),
		},
		{
			Name: "components", Summary: "Finds the weakly connected components. Weights do not count.",
			Unweighted: always,
			Run:        runs(algorithms.Components, commonSettings), Follow: follows(update.Components, commonSettings),
		},
	}
}

var (
	seedProperty = property(seedOption, nodeLabels,
		"A node property that holds the communities to start from. If they are integers, the result keeps them as ids.")
	trials        = count("trials", 1, 1, "How many searches to take the best of.")
	louvainTrials = count("trials", 0, 1, "How many searches to take the best of. By default 1, or 2 on a graph of under 2,000 edges.")

	louvainOptions = []Option{
		positive(resolutionOption, math.NaN(),
			"Higher gives smaller communities; by default 1. Under 'cpm', the least weight per pair of nodes in one; by default the graph's own."),
		choice("objective", "What to maximise: 'modularity', or 'cpm', the constant Potts model, which has no resolution limit.",
			string(algorithms.Modularity), string(algorithms.CPM)),
		seedProperty,
		count("maxCommunitySize", 0, 1, "Split larger communities until all fit. The hierarchy keeps their parents."),
		louvainTrials,
	}
)

func louvainSettings(in *Input) algorithms.LouvainOptions {
	// Only the inner options of a consensus that format 1 stored lack a resolution, and there it was 1.
	resolution := cmp.Or(in.Float(resolutionOption), 1)
	return algorithms.LouvainOptions{
		Common: in.Common, Objective: algorithms.Objective(in.Text("objective")), Resolution: resolution,
		Start: in.Labels(seedOption), MaxCommunitySize: in.Int("maxCommunitySize"), Trials: in.Int("trials"), SkipLevels: !in.Stored,
	}
}

func infomapSettings(in *Input) algorithms.InfomapOptions {
	return algorithms.InfomapOptions{Common: in.Common, Multilevel: !in.Bool("twoLevel"), Trials: in.Int("trials")}
}

func followInfomap(in *Input) (updater update.Updater, whyNot string) {
	switch {
	case !in.Bool("twoLevel"):
		return nil, "infomap is incremental only with twoLevel: true"
	case in.Bool("directed"):
		return nil, "infomap is incremental only with directed: false, as one directed edge changes the flow everywhere"
	}
	return update.Infomap(infomapSettings(in)), ""
}

func propagationSettings(in *Input) algorithms.LabelPropagationOptions {
	return algorithms.LabelPropagationOptions{Common: in.Common, Start: in.Labels(seedOption)}
}

func commonSettings(in *Input) algorithms.Common { return in.Common }
