package catalogue

import (
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/value"
)

// partitionAlgorithms are the methods that cut a graph into a given number of even parts.
func partitionAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{{
		Name: "partition", Summary: "Splits the graph into parts of balanced size with a small cut, as for sharding.",
		Options: []option.Option{
			option.Count("communities", 0, 1, "How many parts to make.").Require(value.Int(2)),
			option.Number("imbalance", algorithms.DefaultImbalance, 0, math.Inf(1), "The share by which a part may exceed the mean."),
			option.Property("nodeWeight", option.NodeWeights, "Balance the sum of this property. A node without it weighs 1."),
		},
		Run: runs(algorithms.Partition, func(in *runner.Input) algorithms.PartitionOptions {
			return algorithms.PartitionOptions{
				Common: in.Common, Communities: in.Int("communities"), NodeWeights: in.Weights("nodeWeight"),
				Imbalance: max(in.Float("imbalance"), math.SmallestNonzeroFloat64), // in the library, 0 would ask for the default
			}
		}),
	}}
}
