// Package centrality has the procedures that score each node, in the whole graph or within its community. This file
// declares them, and forms.go gives each a form to stream, sum up and write its scores.
//
// It is not stable API, and may change in any release.
package centrality

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Procedures returns the procedures that score nodes.
func Procedures() []*proc.Procedure {
	pagerank := method{
		name:    "pagerank",
		summary: "Scores each node by the share of its time that a random walk spends there. Heavier edges draw the walk more.",
		options: []option.Option{dampingFactor, sourceNodes},
		load:    loadWeights, score: scorePageRank,
	}
	betweenness := method{
		name:    "betweenness",
		summary: "Scores each node by the number of shortest paths between others that pass through it.",
		options: []option.Option{distance(), catalogue.SourceSamples, option.Force},
		load:    loadLengths, score: scoreBetweenness,
	}
	return slices.Concat(pagerank.forms(), betweenness.forms())
}

var (
	dampingFactor = option.Option{
		Name: "dampingFactor", Summary: "The chance that the walk follows an edge rather than restarts.",
		Type: value.TypeNumber, Default: value.Float(algorithms.DefaultDamping),
		Wants:  fmt.Sprintf("a number above 0, and at most %v", algorithms.MaxDamping),
		Allows: func(v value.Value) bool { return v.Float() > 0 && v.Float() <= algorithms.MaxDamping },
	}
	sourceNodes = option.Option{
		Name: "sourceNodes", Summary: "Restart only at these nodes, so that scores tell nearness to them. By default, at any.",
		Type: value.TypeList, Wants: "a list of one or more nodes",
		Allows: func(v value.Value) bool {
			return len(v.List()) > 0 && !slices.ContainsFunc(v.List(), func(item value.Value) bool { return item.Kind() != value.KindNode })
		},
	}
)

func loadWeights(ctx context.Context, call *graphproc.Call) (*subgraph.Loaded, error) {
	return call.Load(ctx)
}

func scorePageRank(ctx context.Context, r *run) (algorithms.Result, error) {
	o := algorithms.PageRankOptions{Common: r.Common, Damping: r.Float(dampingFactor.Name), Within: r.communities}
	for _, source := range r.Value(sourceNodes.Name).List() {
		place, found := r.Place(source.Node())
		if !found {
			return algorithms.Result{}, diag.New(diag.Argument, "", "the source %s is not in the chosen subgraph", r.Tx.DescribeNode(source.Node()))
		}
		o.Sources = append(o.Sources, place)
	}
	return algorithms.PageRank(ctx, r.Graph, o)
}

func distance() option.Option {
	o := option.Choice("distance",
		"An edge's length: 1 under 'hops', its 'weight', or the 'inverse' of that. By default 'weight' if the call gives that option, or else 'hops'.",
		string(algorithms.Hops), string(algorithms.WeightAsIs), string(algorithms.InverseWeight))
	o.Default = value.Null
	return o
}

// distanceOf takes weights for lengths only when asked, since to every other method a heavier edge is a closer one.
func distanceOf(call *graphproc.Call) algorithms.Distance {
	if call.Has("distance") {
		return algorithms.Distance(call.Text("distance"))
	}
	if weight, _ := graphproc.Given(call.Call, "weight"); !weight.IsNull() {
		return algorithms.WeightAsIs
	}
	return algorithms.Hops
}

func loadLengths(ctx context.Context, call *graphproc.Call) (*subgraph.Loaded, error) {
	if distanceOf(call) == algorithms.Hops { // so no other weight is suggested
		return subgraph.Load(ctx, call.Tx, call.Selection(), call.Common.Concurrency)
	}
	if distanceOf(call) == algorithms.WeightAsIs && !call.Has("aggregation") { // a path takes the shortest of parallel edges
		call.Config = call.With("aggregation", value.String(subgraph.Min))
	}
	return call.Load(ctx)
}

func scoreBetweenness(ctx context.Context, r *run) (algorithms.Result, error) {
	return algorithms.Betweenness(ctx, r.Graph, algorithms.NodeBetweennessOptions{
		BetweennessOptions: algorithms.BetweennessOptions{Common: r.Common, Samples: r.Int("samples"), Force: r.Bool("force")},
		Distance:           distanceOf(r.Call), Within: r.communities,
	})
}
