package community

import "github.com/cgdb/cgdb/algorithms"

// multilevelAlgorithms are the methods that move nodes between communities and contract them.
func multilevelAlgorithms() []Algorithm {
	return []Algorithm{
		{
			Name: "louvain", Summary: "Finds connected communities of high modularity, in nested levels. The fastest general choice.",
			Directed: true, Options: louvainOptions,
			Run: runs(algorithms.Louvain, louvainSettings), Follow: follows(algorithms.FollowLouvain, louvainSettings),
		},
		{
			Name: "leiden", Summary: "Refines louvain's search, for a little more modularity in about twice the time.",
			Directed: true, Options: louvainOptions,
			Run: runs(algorithms.Leiden, louvainSettings), Follow: follows(algorithms.FollowLeiden, louvainSettings),
		},
	}
}

var (
	seedProperty = property(seedOption, nodeLabels,
		"A node property that holds the communities to start from. If they are integers, the result keeps them as ids.")
	trials = count("trials", 1, 1, "How many searches to take the best of.")

	louvainOptions = []Option{
		positive("resolution", 1, "Higher gives smaller communities. Under 'cpm', the least weight per pair of nodes in one."),
		choice("objective", "What to maximise: 'modularity', or 'cpm', the constant Potts model, which has no resolution limit.",
			string(algorithms.Modularity), string(algorithms.CPM)),
		seedProperty,
		count("maxCommunitySize", 0, 1, "Split larger communities until all fit. The hierarchy keeps their parents."),
		trials,
	}
)

func louvainSettings(in *Input) algorithms.LouvainOptions {
	return algorithms.LouvainOptions{
		Common: in.Common, Objective: algorithms.Objective(in.Text("objective")), Resolution: in.Float("resolution"),
		Start: in.Labels(seedOption), MaxCommunitySize: in.Int("maxCommunitySize"), Trials: in.Int("trials"), SkipLevels: !in.Stored,
	}
}
