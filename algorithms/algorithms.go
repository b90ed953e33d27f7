// Package algorithms finds communities in a graph held in memory. It needs no database.
//
// Every algorithm has the shape func(ctx, *graph.Graph, Options) (Result, error). It gives the same answer for the
// same graph and seed on any number of threads, unless a time limit ends it, and returns ctx's error soon after
// ctx is done.
//
// Each method has a file, named after it. The options that methods share are in options.go and options_*.go, and a
// method too long for one file has its workings in a package under internal. The incremental forms are in update.
package algorithms

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
)

// Result is what an algorithm found: a Partition or, for an overlapping method, a Cover.
type Result struct {
	Partition cluster.Partition
	Cover     cluster.Cover
	// IDs, for a method whose labels mean something, holds each community's label. They are never matched to older ones.
	IDs []int64
	// Levels, for a multilevel method, holds nested partitions of the nodes, finest first.
	Levels []cluster.Partition
	// Scores, for a method that rates nodes, holds a figure for each.
	Scores []float64
	// Dendrogram, for a hierarchical method, holds every merge; Partition is one cut of it.
	Dendrogram *cluster.Dendrogram
	// Strengths, for a method with graded membership, holds a figure for each member in Cover.
	Strengths [][]float64
	// Details holds the method's own figures: booleans, ints, floats and strings.
	Details map[string]any
	// Notice, if set, is what the user should know before relying on the result.
	Notice string
}

// communities returns the members of each community, whichever shape the result has.
func (r Result) communities() cluster.Cover {
	if r.Partition != nil {
		return r.Partition.Cover()
	}
	return r.Cover
}
