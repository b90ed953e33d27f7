package community

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func betweennessProcedures() []*proc.Procedure {
	return []*proc.Procedure{inquiry{
		name:    "edgeBetweenness",
		summary: "Counts, for each two linked nodes, the shortest paths that use the link. Paths are measured in hops, in either direction.",
		example: "CALL edgeBetweenness() YIELD source, target, betweenness RETURN source.id, target.id, betweenness ORDER BY betweenness DESC LIMIT 5",
		options: []Option{sourceSamples, force},
		columns: append(columnsOf(value.TypeNode, "source", "target"), columnsOf(value.TypeFloat, "betweenness")...),
		run:     streamBetweenness,
	}.procedure()}
}

func streamBetweenness(ctx context.Context, call *inquiryCall) error {
	// Paths are measured in hops, so no other weight is suggested.
	loaded, err := subgraph.Load(ctx, call.Tx, call.selection(), call.Common.Concurrency, call.GraphMemory)
	if err != nil {
		return err
	}
	edges, err := algorithms.EdgeBetweenness(ctx, loaded.Graph,
		algorithms.BetweennessOptions{Common: call.Common, Samples: call.Int("samples"), Force: call.Bool("force")})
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
