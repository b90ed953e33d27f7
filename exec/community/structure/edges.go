package structure

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

func edgeProcedures() []*proc.Procedure {
	return slices.Concat(edgeMaker{
		name: "bipartite.project", summary: "Links the nodes of one side that share neighbours on the other.", run: projectEdges,
		example:      "CALL bipartite.project({directed: true, minWeight: 6}) YIELD source, target, weight RETURN source.id, target.id, weight",
		statsExample: "CALL bipartite.project.stats({directed: true, maxDegree: 10})",
		writeExample: "CALL bipartite.project.write('SHARES', {relationshipTypes: 'EDGE', directed: true, weighting: 'jaccard'})",
		options: []option.Option{
			option.Names("onto", "The labels of the side to keep. By default, the directions of the relationships tell the sides apart."),
			option.Choice("side", "Without `onto`, the end of the relationships to keep: `'target'` or `'source'`.", "target", "source"),
			option.Choice("weighting", "What an edge weighs: `'count'`, `'jaccard'`, `'overlap'`, `'cosine'` or `'newman'`.", string(algorithms.SharedCount),
				string(algorithms.Jaccard), string(algorithms.Overlap), string(algorithms.Cosine), string(algorithms.Newman)),
			option.Number("minWeight", 0, 0, math.Inf(1), "Leave out lighter edges."),
			option.Count("maxDegree", 0, 1, "Leave out the nodes of the other side that have more neighbours."),
			option.Force,
		},
	}.forms(), edgeMaker{
		name: "polish", summary: "Relinks the nodes by how alike their neighbours are, until dense groups are cliques.", run: polishEdges,
		example:      "CALL polish() YIELD source, target RETURN source.id, target.id LIMIT 5",
		statsExample: "CALL polish.stats({threshold: 0.5})",
		writeExample: "CALL polish.write('ALIKE', {relationshipTypes: 'EDGE'})",
		options: []option.Option{
			option.Number("threshold", math.NaN(), 0.001, 1, "The least Jaccard similarity of two linked nodes' neighbourhoods. By default 0.4."),
			option.Count("commonNeighbors", 0, 1, "In place of `threshold`, the fewest nodes that those neighbourhoods share. Each includes its own node."),
			option.Count("rounds", algorithms.DefaultPolishRounds, 1, "The most rounds to make."),
			option.Force,
		},
	}.forms())
}

func projectEdges(ctx context.Context, s *unweightedCall, visit func(graph.Edge) error) ([]value.Field, error) {
	onto, err := s.loadTwoSides(ctx, "onto")
	if err != nil {
		return nil, err
	}
	return nil, algorithms.Project(ctx, s.Graph, algorithms.ProjectOptions{
		Common: s.Common, Onto: onto, Sources: s.Text("side") == "source", Weighting: algorithms.Weighting(s.Text("weighting")),
		MinWeight: s.Float("minWeight"), MaxDegree: s.Int("maxDegree"), Force: s.Bool("force"),
	}, visit)
}

func polishEdges(ctx context.Context, s *unweightedCall, visit func(graph.Edge) error) ([]value.Field, error) {
	if err := s.load(ctx, false); err != nil {
		return nil, err
	}
	polished, err := algorithms.Polish(ctx, s.Graph, algorithms.PolishOptions{
		Common: s.Common, Threshold: s.Float("threshold"), CommonNeighbors: s.Int("commonNeighbors"), Rounds: s.Int("rounds"), Force: s.Bool("force"),
	})
	if err != nil {
		return nil, err
	}
	for _, edge := range polished.Graph.Pairs() {
		if err := visit(edge); err != nil {
			return nil, err
		}
	}
	return []value.Field{{Key: "rounds", Value: column.Int(polished.Rounds)}, {Key: "converged", Value: value.Bool(polished.Converged)}}, nil
}
