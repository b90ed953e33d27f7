// Package runner runs an algorithm on a database.
//
// An [Algorithm] (algorithm.go), built in or a program's own (custom.go), becomes three procedures (forms.go). Each
// loads an [Input] (input.go) and makes a full run (run.go). The write form keeps the result as a clustering
// (write.go), which recluster and live commits later update (update.go). passes.go serves a graph that does not fit
// in memory. nested.go lets one procedure run another algorithm on graphs of its own.
//
// It is not stable API, and may change in any release.
package runner

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/option"
)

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
	Unweighted func(option.Config) bool
	Options    []option.Option
	Run        func(context.Context, *Input) (algorithms.Result, error)
	// Updater, if set, makes it incremental. It returns nil, and the reason, for options that allow only full runs.
	// During an update, its input has no graph.
	Updater func(*Input) (updater update.Updater, whyNot string)
	// InPasses, if set, lets it cluster a graph that does not fit the memory budget. An obstacle is an option that rules
	// that out. The input has no graph, neither here nor for Defaults.
	InPasses func(*Input) (method passes.Method, obstacle string)
	// Defaults, if set, returns the options with the defaults that depend on the graph filled in.
	Defaults func(*Input) (option.Config, error)
}

// Finder returns a built-in or registered algorithm by its exact name, or nil.
type Finder func(name string) *Algorithm

// options returns its own options, the shared ones, and any more.
func (a *Algorithm) options(more ...option.Option) []option.Option {
	return append(option.WithShared(a.Options), more...)
}

// ignoresWeights reports whether the algorithm's labels are the same under any weights.
func (a *Algorithm) ignoresWeights(config option.Config) bool {
	return a.Unweighted != nil && a.Unweighted(config)
}

// graphFor returns g as the algorithm reads it: without directions, unless it has a directed form.
func (a *Algorithm) graphFor(g *graph.Graph) *graph.Graph {
	if a.Directed {
		return g
	}
	undirected := *g
	undirected.Forward = nil
	return &undirected
}

// FillDefaults completes the options whose defaults depend on the graph. That is done once, when a user's call has
// loaded it, and a stored clustering keeps them: an update must not change what its labels mean.
func (a *Algorithm) FillDefaults(in *Input) (err error) {
	if a.Defaults != nil {
		in.Config, err = a.Defaults(in)
	}
	return err
}

// updater returns what keeps the algorithm's result up to date, or nil and the reason.
func (a *Algorithm) updater(in *Input) (updater update.Updater, whyNot string) {
	if a.Updater == nil {
		return nil, a.Name + " has no incremental form"
	}
	return a.Updater(in)
}
