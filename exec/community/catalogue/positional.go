package catalogue

import (
	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// positionalAlgorithms are the methods that group nodes by their position in the graph.
func positionalAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{
		{
			Name:       "kcore",
			Summary:    "Labels each node with its core number: the highest k for which it is in a group whose nodes all have k neighbours there. Weights do not count.",
			Unweighted: always,
			Options: []option.Option{
				option.Count("k", 0, 1, "Find the connected pieces of this one core instead. Every node outside it is alone."),
			},
			Run: runs(algorithms.KCore, func(in *runner.Input) algorithms.KCoreOptions {
				return algorithms.KCoreOptions{Common: in.Common, K: in.Int("k")}
			}),
		},
		{
			Name: "roles", Summary: "Groups the nodes that are linked in the same way. Weights do not count.", Directed: true,
			Unweighted: always,
			Options: []option.Option{
				option.Choice("equivalence", "What two nodes of a role have: `'structural'`, the same neighbours; `'equitable'`, equally many "+
					"neighbours of each role; `'regular'`, neighbours of the same roles.",
					string(algorithms.Structural), string(algorithms.Regular), string(algorithms.Equitable)),
				option.Property("colorProperty", option.NodeLabels, "Nodes share a role only if they have the same value of this property."),
			},
			Run: runs(algorithms.Roles, func(in *runner.Input) algorithms.RolesOptions {
				return algorithms.RolesOptions{
					Common: in.Common, Equivalence: algorithms.Equivalence(in.Text("equivalence")), Colors: in.Labels("colorProperty"),
				}
			}),
		},
		{
			Name: "blockmodel", Directed: true,
			Summary: "Groups the nodes that link to the other groups alike, even if not to each other, and chooses how many. Weights must be whole.",
			Options: []option.Option{
				option.Count("trials", 0, 1, "How many searches to take the best of. By default 1, or 8 on a graph of under 2,000 nodes and edges."),
			},
			Run: runs(algorithms.BlockModel, func(in *runner.Input) algorithms.BlockModelOptions {
				return algorithms.BlockModelOptions{Common: in.Common, Trials: in.Int("trials")}
			}),
		},
	}
}
