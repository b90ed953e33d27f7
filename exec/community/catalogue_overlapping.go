package community

import (
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/update"
)

// overlappingAlgorithms are the methods that put a node in any number of communities.
func overlappingAlgorithms() []Algorithm {
	return []Algorithm{
		{
			Name: "kclique", Summary: "Finds the overlapping communities that cliques of k nodes form when they share k - 1. Exact.",
			Overlapping: true, Unweighted: func(c Config) bool { return c.Float("minWeight") == 0 },
			Options: []Option{
				count("k", 3, 2, "The size of the cliques. Higher gives smaller, denser communities."),
				number("minWeight", 0, 0, math.Inf(1), "Leave out pairs of nodes whose edges weigh less in all. Otherwise weights do not count."),
			},
			Run: runs(algorithms.KClique, kcliqueSettings), Follow: follows(update.KClique, kcliqueSettings),
		},
		{
			Name: "bigclam", Summary: "Fits each node's strength in overlapping communities that explain its edges. Weights do not count.",
			Overlapping: true, Graded: true, Unweighted: always,
			Options: []Option{
				count("communities", 0, 1, "The most communities to find. By default, the number that best predicts held-out edges."),
			},
			Run: runs(algorithms.BigCLAM, bigclamSettings), Follow: follows(update.BigCLAM, bigclamSettings),
		},
	}
}

func kcliqueSettings(in *Input) algorithms.KCliqueOptions {
	return algorithms.KCliqueOptions{Common: in.Common, K: in.Int("k"), MinWeight: in.Float("minWeight")}
}

func bigclamSettings(in *Input) algorithms.BigCLAMOptions {
	return algorithms.BigCLAMOptions{Common: in.Common, Communities: in.Int("communities")}
}
