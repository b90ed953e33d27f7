package community

import (
	"math"

	"github.com/cgdb/cgdb/algorithms"
)

// hierarchicalAlgorithms are the methods that build a dendrogram and cut it.
func hierarchicalAlgorithms() []Algorithm {
	return []Algorithm{
		{
			Name: "walktrap", Summary: "Merges communities whose short random walks end in the same places, into a dendrogram.",
			Options: walktrapOptions, Run: runs(algorithms.Walktrap, walktrapSettings),
		},
		{
			Name: "fastGreedy", Summary: "Keeps making the merge that gains the most modularity, into a dendrogram.",
			Options: []Option{cutCount}, Run: runs(algorithms.FastGreedy, hierarchySettings),
		},
		{
			Name: "girvanNewman", Summary: "Keeps removing the edge of highest betweenness, into a dendrogram. For small graphs.",
			Options: []Option{cutCount, sourceSamples, force}, Run: runs(algorithms.GirvanNewman, girvanNewmanSettings),
		},
		{
			Name: "ravasz", Summary: "Merges the nodes that share the most neighbours, by average linkage, into a dendrogram.",
			Options: []Option{cutCount, force}, Run: runs(algorithms.Ravasz, hierarchySettings),
		},
		{
			Name: "linkClustering", Summary: "Groups similar edges, and puts each node in the communities of all its edges.",
			Overlapping: true, Options: linkClusteringOptions, Run: runs(algorithms.LinkClustering, linkClusteringSettings),
		},
	}
}

var (
	force         = flag("force", false, "Run even on a graph for which the method would refuse as too slow.")
	cutCount      = count("communities", 0, 1, "How many communities to cut the dendrogram into. By default, the cut of highest modularity.")
	sourceSamples = count("samples", 0, 1, "Estimate betweenness from this many random nodes of each connected part. By default it is exact.")

	walktrapOptions = []Option{
		count("steps", algorithms.DefaultWalktrapSteps, 1, "The length of the walks, up to 1000."),
		cutCount,
		choice("method", "'exact', or 'approximate', which compares random projections of the walks and suits large graphs.", "exact", "approximate"),
		count("dimensions", algorithms.DefaultWalktrapDimensions, 1, "With 'approximate', the length of the projections, up to 4096."),
		count("trials", 0, 1, "With 'approximate', how many projections to take the best of. By default, 12 on a small graph and 1 on a large one."),
		force,
	}
	linkClusteringOptions = []Option{
		number("threshold", math.NaN(), 0, 1, "The least similarity at which edges are grouped. By default, that of the highest partition density."),
		count("minSize", 2, 1, "Leave out communities of fewer nodes; 3 drops the edges that joined no other."),
		force,
	}
)

func hierarchySettings(in *Input) algorithms.HierarchyOptions {
	return algorithms.HierarchyOptions{Common: in.Common, Communities: in.Int("communities"), Force: in.Bool("force")}
}

func walktrapSettings(in *Input) algorithms.WalktrapOptions {
	return algorithms.WalktrapOptions{
		HierarchyOptions: hierarchySettings(in), Steps: in.Int("steps"),
		Approximate: in.Text("method") == "approximate", Dimensions: in.Int("dimensions"), Trials: in.Int("trials"),
	}
}

func girvanNewmanSettings(in *Input) algorithms.GirvanNewmanOptions {
	return algorithms.GirvanNewmanOptions{HierarchyOptions: hierarchySettings(in), Samples: in.Int("samples")}
}

func linkClusteringSettings(in *Input) algorithms.LinkClusteringOptions {
	o := algorithms.LinkClusteringOptions{Common: in.Common, MinSize: in.Int("minSize"), Force: in.Bool("force")}
	if in.Has("threshold") { // in the library, 0 would ask for the default
		o.Threshold = max(in.Float("threshold"), math.SmallestNonzeroFloat64)
	}
	return o
}
