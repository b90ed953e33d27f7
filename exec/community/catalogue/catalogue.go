// Package catalogue declares the built-in algorithms, with a file for each family. An entry names an algorithm,
// declares its options, and gathers them for the function in package algorithms that does the work. Its procedures,
// help, part of the manual and conformance tests all come from that. A new family is added to [All].
//
// It is not stable API, and may change in any release.
package catalogue

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// All returns the built-in algorithms.
func All() []runner.Algorithm {
	return slices.Concat(
		detectAlgorithms(),
		multilevelAlgorithms(),
		overlappingAlgorithms(),
		hierarchicalAlgorithms(),
		consensusAlgorithms(),
		globalAlgorithms(),
		positionalAlgorithms(),
		partitionAlgorithms(),
	)
}

// Default is what a procedure runs if its option algorithm is not given.
const Default = "louvain"

// Find returns the algorithm that the option algorithm names, in any letter case.
func Find(name string, among []runner.Algorithm) (*runner.Algorithm, error) {
	var known []string
	for i, a := range among {
		if strings.EqualFold(a.Name, name) {
			return &among[i], nil
		}
		known = append(known, a.Name)
	}
	return nil, diag.New(diag.Argument, "", "the option algorithm must be one of %s, not %.80s", strings.Join(known, ", "), value.String(name)).Suggest(name, known)
}

// runs makes an entry's Run from an algorithm and a function that gathers its options.
func runs[O any](
	algorithm func(context.Context, *graph.Graph, O) (algorithms.Result, error), options func(*runner.Input) O,
) func(context.Context, *runner.Input) (algorithms.Result, error) {
	return func(ctx context.Context, in *runner.Input) (algorithms.Result, error) {
		return algorithm(ctx, in.Graph, options(in))
	}
}

// updates makes an entry's Updater in the same way, for an algorithm that is incremental under any options.
func updates[O any](updater func(O) update.Updater, options func(*runner.Input) O) func(*runner.Input) (update.Updater, string) {
	return func(in *runner.Input) (update.Updater, string) { return updater(options(in)), "" }
}

// timeLimit returns the option of that name, or 0.
func timeLimit(in *runner.Input) time.Duration {
	const longest = 1 << 62 // nanoseconds that a Duration can hold
	return time.Duration(math.Ceil(min(in.Float("timeLimit")*1e9, longest)))
}

// always is the Unweighted of an algorithm that never reads weights.
func always(option.Config) bool { return true }
