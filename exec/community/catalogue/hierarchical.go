package catalogue

import (
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// hierarchicalAlgorithms are the methods that build a dendrogram and cut it.
func hierarchicalAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{
		{
			Name: "walktrap", Summary: "Merges communities whose short random walks end in the same places, into a dendrogram.",
			Options: walktrapOptions, Run: runs(algorithms.Walktrap, walktrapSettings),
		},
		{
			Name: "fastGreedy", Summary: "Keeps making the merge that gains the most modularity, into a dendrogram.",
			Options: []option.Option{cutCount}, Run: runs(algorithms.FastGreedy, fastGreedySettings),
		},
		{
			Name: "girvanNewman", Summary: "Keeps removing the edge of highest betweenness, into a dendrogram. For small graphs.",
			Options: []option.Option{cutCount, SourceSamples, option.Force}, Run: runs(algorithms.GirvanNewman, girvanNewmanSettings),
		},
		{
			Name: "ravasz", Summary: "Merges the nodes that share the most neighbours, by average linkage, into a dendrogram.",
			Options: []option.Option{cutCount, option.Force}, Run: runs(algorithms.Ravasz, hierarchySettings),
		},
		{
			Name: "linkClustering", Summary: "Groups similar edges, and puts each node in the communities of all its edges.",
			Overlapping: true, Options: linkClusteringOptions, Run: runs(algorithms.LinkClustering, linkClusteringSettings),
		},
	}
}

var (
	cutCount = option.Count("communities", 0, 1, "How many communities to cut the dendrogram into. By default, the cut of highest modularity.")
	// SourceSamples is an option of all that counts shortest paths.
	SourceSamples = option.Count("samples", 0, 1, "Estimate betweenness from this many random nodes of each connected part. By default it is exact.")

	walktrapOptions = []option.Option{
		option.Count("steps", algorithms.DefaultWalktrapSteps, 1, "The length of the walks, up to 1000."),
		cutCount,
		option.Choice("method", "'exact'; 'approximate', which compares random projections of the walks and suits large graphs; or 'simulated', which takes random walks.",
			"exact", "approximate", "simulated"),
		option.Count("dimensions", algorithms.DefaultWalktrapDimensions, 1, "With 'approximate', the length of the projections, up to 4096."),
		option.Count("trials", 0, 1, "With 'approximate', how many projections to take the best of. By default, 12 on a small graph and 1 on a large one."),
		option.Count("walks", 0, 1, "With 'simulated', how many walks start at each node. By default 1000, or fewer if memory cannot hold them."),
		option.Force,
	}
	linkClusteringOptions = []option.Option{
		option.Number("threshold", math.NaN(), 0, 1, "The least similarity at which edges are grouped. By default, that of the highest partition density."),
		option.Count("minSize", 2, 1, "Leave out communities of fewer nodes; 3 drops the edges that joined no other."),
		option.Force,
	}
)

func fastGreedySettings(in *runner.Input) algorithms.HierarchyOptions {
	return algorithms.HierarchyOptions{Common: in.Common, Communities: in.Int("communities")}
}

func hierarchySettings(in *runner.Input) algorithms.HierarchyOptions {
	return algorithms.HierarchyOptions{Common: in.Common, Communities: in.Int("communities"), Force: in.Bool("force")}
}

func walktrapSettings(in *runner.Input) algorithms.WalktrapOptions {
	return algorithms.WalktrapOptions{
		HierarchyOptions: hierarchySettings(in), Steps: in.Int("steps"),
		Approximate: in.Text("method") == "approximate", Dimensions: in.Int("dimensions"), Trials: in.Int("trials"),
		Simulated: in.Text("method") == "simulated", Walks: in.Int("walks"),
	}
}

func girvanNewmanSettings(in *runner.Input) algorithms.GirvanNewmanOptions {
	return algorithms.GirvanNewmanOptions{HierarchyOptions: hierarchySettings(in), Samples: in.Int("samples")}
}

func linkClusteringSettings(in *runner.Input) algorithms.LinkClusteringOptions {
	o := algorithms.LinkClusteringOptions{Common: in.Common, MinSize: in.Int("minSize"), Force: in.Bool("force")}
	if in.Has("threshold") { // in the library, 0 would ask for the default
		o.Threshold = max(in.Float("threshold"), math.SmallestNonzeroFloat64)
	}
	return o
}
