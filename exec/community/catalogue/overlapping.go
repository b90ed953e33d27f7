package catalogue

import (
	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// overlappingAlgorithms are the methods that put a node in any number of communities.
func overlappingAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{
		{
			Name: "kclique", Summary: "Finds the overlapping communities that cliques of k nodes form when they share k - 1. Exact. Weights count only for minWeight.",
			Overlapping: true, Unweighted: func(c option.Config) bool { return c.Float("minWeight") == 0 },
			Options: []option.Option{
				option.Count("k", 3, 2, "The size of the cliques. Higher gives smaller, denser communities."),
				option.MinWeight,
			},
			Run: runs(algorithms.KClique, kcliqueSettings), Updater: updates(update.KClique, kcliqueSettings),
		},
		{
			Name: "bigclam", Summary: "Fits each node's strength in overlapping communities that explain its edges. Weights do not count.",
			Overlapping: true, Graded: true, Unweighted: always,
			Options: []option.Option{
				option.Count("communities", 0, 1, "The most communities to find. By default, the number that best predicts held-out edges."),
			},
			Run: runs(algorithms.BigCLAM, bigclamSettings), Updater: updates(update.BigCLAM, bigclamSettings),
		},
	}
}

func kcliqueSettings(in *runner.Input) algorithms.KCliqueOptions {
	return algorithms.KCliqueOptions{Common: in.Common, K: in.Int("k"), MinWeight: in.Float("minWeight")}
}

func bigclamSettings(in *runner.Input) algorithms.BigCLAMOptions {
	return algorithms.BigCLAMOptions{Common: in.Common, Communities: in.Int("communities")}
}
