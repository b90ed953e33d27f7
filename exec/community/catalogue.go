package community

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/proc"
)

// Catalogue returns the built-in algorithms. Each family is declared in a catalogue_*.go file of its own.
func Catalogue() []Algorithm {
	return slices.Concat(
		multilevelAlgorithms(),
		overlappingAlgorithms(),
		hierarchicalAlgorithms(),
		consensusAlgorithms(),
		globalAlgorithms(),
		structureAlgorithms(),
		partitionAlgorithms(),
	)
}

// procedures returns the procedures that are not forms of an algorithm.
func (m *Manager) procedures() []*proc.Procedure {
	return slices.Concat(
		m.clusteringProcedures(),
		historyProcedures(),
		hierarchyProcedures(),
		betweennessProcedures(),
		judgingProcedures(),
		m.trustProcedures(),
		localProcedures(),
		structureProcedures(),
		derivedProcedures(),
		generatorProcedures(),
	)
}

// Algorithm declares a method. Its three procedures, their help and its conformance tests all come from this.
type Algorithm struct {
	Name string
	// Summary is one sentence on what it finds.
	Summary string
	// Overlapping means that it returns a Cover, and Graded that it also returns Strengths.
	Overlapping, Graded bool
	// Score, if set, means that it returns Scores, and names their column in the stream form.
	Score string
	// Directed means that it has a directed form. Any other algorithm is always given an undirected graph.
	Directed bool
	// Unweighted, if set, reports whether its labels ignore weights under some options. A bad weight is then no error.
	Unweighted func(Config) bool
	Options    []Option
	Run        func(context.Context, *Input) (algorithms.Result, error)
	// Follow, if set, makes it incremental. It returns nil, and the reason, for options that allow only full runs.
	// During an update, its input has no graph.
	Follow func(*Input) (updater update.Updater, whyNot string)
	// defaults, if set, returns the options with the defaults that depend on the graph filled in.
	defaults func(*Input) (Config, error)
}

// runs makes an entry's Run from an algorithm and a function that gathers its options.
func runs[O any](
	algorithm func(context.Context, *graph.Graph, O) (algorithms.Result, error), options func(*Input) O,
) func(context.Context, *Input) (algorithms.Result, error) {
	return func(ctx context.Context, in *Input) (algorithms.Result, error) {
		return algorithm(ctx, in.Graph, options(in))
	}
}

// follows makes an entry's Follow in the same way, for an algorithm that is incremental under any options.
func follows[O any](updater func(O) update.Updater, options func(*Input) O) func(*Input) (update.Updater, string) {
	return func(in *Input) (update.Updater, string) { return updater(options(in)), "" }
}

// updater returns what keeps the algorithm's result up to date, or nil and the reason.
func (a *Algorithm) updater(in *Input) (updater update.Updater, whyNot string) {
	if a.Follow == nil {
		return nil, a.Name + " has no incremental form"
	}
	return a.Follow(in)
}
