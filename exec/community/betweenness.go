package community

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

var betweennessOptions = append([]Option{sourceSamples, force}, sharedOptions...)

func betweennessProcedures() []*proc.Procedure {
	return []*proc.Procedure{{
		Name:    "edgeBetweenness",
		Summary: "Counts, for each two linked nodes, the shortest paths that use the link. Paths are measured in hops, in either direction.",
		Example: "CALL edgeBetweenness() YIELD source, target, betweenness RETURN source.id, target.id, betweenness ORDER BY betweenness DESC LIMIT 5",
		Params:  []proc.Param{configParam}, Options: params(betweennessOptions), Run: streamBetweenness,
		Columns: []proc.Column{
			{Name: "source", Type: value.TypeNode}, {Name: "target", Type: value.TypeNode}, {Name: "betweenness", Type: value.TypeFloat},
		},
	}}
}

func streamBetweenness(ctx context.Context, call *proc.Call) error {
	config, err := parseConfig("edgeBetweenness", betweennessOptions, call.Args[0], value.Null)
	if err != nil {
		return err
	}
	if err := config.selection().Check(call.Tx, defaultWeight); err != nil {
		return err
	}
	common := newInput(call, config).Common
	loaded, err := subgraph.Load(ctx, call.Tx, config.selection(), common.Concurrency, common.Memory)
	if err != nil {
		return err
	}
	edges, err := algorithms.EdgeBetweenness(ctx, loaded.Graph,
		algorithms.BetweennessOptions{Common: common, Samples: config.Int("samples"), Force: config.Bool("force")})
	if err != nil {
		return classify(err)
	}
	for _, e := range edges {
		if err := call.Yield(value.Node(loaded.Nodes[e.Source]), value.Node(loaded.Nodes[e.Target]), value.Float(e.Weight)); err != nil {
			return err
		}
	}
	return nil
}
