package runner

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/internal/value"
)

// NestedOptions is taken by a procedure that runs another algorithm, as consensus does.
var NestedOptions = option.Option{Name: "options", Type: value.TypeMap, Wants: "a map", Summary: "That algorithm's own options, such as `{resolution: 2}`."}

// NestedConfig returns the algorithm's config inside another call: that call's shared options, and the map in its option
// named options, with the rest from inherited.
func (a *Algorithm) NestedConfig(outer option.Config, inherited value.Value) (option.Config, error) {
	own, err := option.Parse(a.Name, a.Options, outer.Value(NestedOptions.Name), inherited)
	var fields []value.Field
	for _, o := range a.options() {
		if o.IsShared() {
			fields = append(fields, value.Field{Key: o.Name, Value: outer.Value(o.Name)})
		}
	}
	fields = append(fields, own.Settings().Fields()...)
	return option.Restore(a.options(), value.Map(fields)), err
}

// Search returns the algorithm as a function of any graph and seed.
func (a *Algorithm) Search(in Input) func(context.Context, *graph.Graph, algorithms.Common) (algorithms.Result, error) {
	return func(ctx context.Context, g *graph.Graph, common algorithms.Common) (algorithms.Result, error) {
		in.Graph, in.Common = a.graphFor(g), common
		return a.Run(ctx, &in)
	}
}
