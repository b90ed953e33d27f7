package measure

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func betweennessProcedures() []*proc.Procedure {
	return []*proc.Procedure{graphproc.Spec{
		Name:    "edgeBetweenness",
		Summary: "Counts, for each two linked nodes, the shortest paths that use the link. Paths are measured in hops, in either direction.",
		Example: "CALL edgeBetweenness() YIELD source, target, betweenness RETURN source.id, target.id, betweenness ORDER BY betweenness DESC LIMIT 5",
		Options: []option.Option{catalogue.SourceSamples, option.Force},
		Columns: append(column.Of(value.TypeNode, "source", "target"), column.Of(value.TypeFloat, "betweenness")...),
		Run:     streamBetweenness,
	}.Procedure()}
}

func streamBetweenness(ctx context.Context, call *graphproc.Call) error {
	// Paths are measured in hops, so no other weight is suggested.
	loaded, err := subgraph.Load(ctx, call.Tx, call.Selection(), call.Common.Concurrency)
	if err != nil {
		return err
	}
	edges, err := algorithms.EdgeBetweenness(ctx, loaded.Graph,
		algorithms.BetweennessOptions{Common: call.Common, Samples: call.Int("samples"), Force: call.Bool("force")})
	if err != nil {
		return graphproc.Classify(err)
	}
	for _, e := range edges {
		if err := call.Yield(value.Node(loaded.Nodes[e.Source]), value.Node(loaded.Nodes[e.Target]), value.Float(e.Weight)); err != nil {
			return err
		}
	}
	return nil
}
