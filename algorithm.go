package cgdb

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
)

// Algorithm is a way of finding communities. Registering it makes the procedures Name, Name.stats and Name.write,
// which take the shared options as well as its own.
type Algorithm struct {
	Name, Summary string
	// Overlapping says that Run gives a Cover rather than a Partition.
	Overlapping bool
	// Directed says that Run can take a directed graph.
	Directed bool
	Options  []Param
	// Run gets a value for each of Options, in the forms that [Rows.Values] gives. It must not change g.
	Run func(ctx context.Context, g *graph.Graph, common algorithms.Common, options map[string]any) (algorithms.Result, error)
}

// RegisterAlgorithm adds an algorithm until the database is closed. Register it after each Open: a clustering that
// it wrote cannot be updated without it.
func (db *DB) RegisterAlgorithm(a Algorithm) error {
	if a.Name == "" || a.Run == nil {
		return diag.New(diag.Argument, "", "an algorithm needs a Name and a Run")
	}
	options, err := declare(a.Options)
	if err != nil {
		return err
	}
	declared := runner.Algorithm{Name: a.Name, Summary: a.Summary, Overlapping: a.Overlapping, Directed: a.Directed}
	for _, o := range options {
		declared.Options = append(declared.Options, option.Option{Name: o.Name, Summary: o.Summary, Type: o.Type, Default: o.Default})
	}
	declared.Run = func(ctx context.Context, input *runner.Input) (algorithms.Result, error) {
		values := make(map[string]any, len(options))
		for _, o := range options {
			values[o.Name] = govalue.Out(nil, input.Value(o.Name))
		}
		return a.Run(ctx, input.Graph, input.Common, values)
	}
	return db.clusterings.Register(declared)
}
