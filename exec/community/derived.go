package community

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// derivation makes new edges from the stored ones. Its three forms stream, count and write them.
type derivation struct {
	name, summary, example, statsExample, writeExample string
	options                                            []Option
	// run loads the subgraph, visits the edges, and returns its own figures.
	run func(ctx context.Context, s *shape, visit func(graph.Edge) error) (details []value.Field, err error)
}

func derivedProcedures() []*proc.Procedure {
	threshold := number("threshold", algorithms.DefaultPolishThreshold, 0.001, 1, "The least Jaccard similarity of two linked nodes' neighbourhoods.")
	return slices.Concat(derivation{
		name: "bipartite.project", summary: "Links the nodes of one side that share neighbours on the other.", run: projectEdges,
		example:      "CALL bipartite.project({directed: true, minWeight: 6}) YIELD source, target, weight RETURN source.id, target.id, weight",
		statsExample: "CALL bipartite.project.stats({directed: true, maxDegree: 10})",
		writeExample: "CALL bipartite.project.write('SHARES', {relationshipTypes: 'EDGE', directed: true, weighting: 'jaccard'})",
		options: []Option{
			names("onto", "The labels of the side to keep. By default, the directions of the relationships tell the sides apart."),
			choice("side", "Without `onto`, the end of the relationships to keep: `'target'` or `'source'`.", "target", "source"),
			choice("weighting", "What an edge weighs: `'count'`, `'jaccard'`, `'overlap'`, `'cosine'` or `'newman'`.", string(algorithms.SharedCount),
				string(algorithms.Jaccard), string(algorithms.Overlap), string(algorithms.Cosine), string(algorithms.Newman)),
			number("minWeight", 0, 0, math.Inf(1), "Leave out lighter edges."),
			count("maxDegree", 0, 1, "Leave out the nodes of the other side that have more neighbours."),
			force,
		},
	}.forms(), derivation{
		name: "polish", summary: "Relinks the nodes by how alike their neighbours are, until dense groups are cliques.", run: polishEdges,
		example:      "CALL polish() YIELD source, target RETURN source.id, target.id LIMIT 5",
		statsExample: "CALL polish.stats({threshold: 0.5})",
		writeExample: "CALL polish.write('ALIKE', {relationshipTypes: 'EDGE'})",
		options:      []Option{threshold, count("rounds", algorithms.DefaultPolishRounds, 1, "The most rounds to make."), force},
	}.forms())
}

func projectEdges(ctx context.Context, s *shape, visit func(graph.Edge) error) ([]value.Field, error) {
	onto, err := s.loadSides(ctx, "onto")
	if err != nil {
		return nil, err
	}
	if node, found := s.twoSided(); found {
		return nil, diag.New(diag.Argument, "", "the sides are unclear: %s is both a source and a target", s.Tx.DescribeNode(node)).
			WithHint("name the label to keep with onto, choose relationshipTypes, or set directed: true to let a node be on both sides")
	}
	if len(onto) > 0 && !slices.Contains(onto, false) {
		return nil, diag.New(diag.Argument, "", "there is no other side: every node of the subgraph has a label that onto names")
	}
	return nil, algorithms.Project(ctx, s.Graph, algorithms.ProjectOptions{
		Common: s.Common, Onto: onto, Sources: s.Text("side") == "source", Weighting: algorithms.Weighting(s.Text("weighting")),
		MinWeight: s.Float("minWeight"), MaxDegree: s.Int("maxDegree"), Force: s.Bool("force"),
	}, visit)
}

func polishEdges(ctx context.Context, s *shape, visit func(graph.Edge) error) ([]value.Field, error) {
	if err := s.load(ctx, false); err != nil {
		return nil, err
	}
	polished, err := algorithms.Polish(ctx, s.Graph,
		algorithms.PolishOptions{Common: s.Common, Threshold: s.Float("threshold"), Rounds: s.Int("rounds"), Force: s.Bool("force")})
	if err != nil {
		return nil, err
	}
	for _, edge := range polished.Graph.Pairs() {
		if err := visit(edge); err != nil {
			return nil, err
		}
	}
	return []value.Field{{Key: "rounds", Value: integer(polished.Rounds)}, {Key: "converged", Value: value.Bool(polished.Converged)}}, nil
}

func (d derivation) forms() []*proc.Procedure {
	summary := slices.Concat(columnsOf(value.TypeInt, "relationshipCount"),
		columnsOf(value.TypeFloat, "loadMillis", "computeMillis", "writeMillis"), columnsOf(value.TypeMap, "details"))
	return []*proc.Procedure{
		inquiry{
			name: d.name, summary: d.summary, example: d.example, options: d.options, run: onShape(d.stream),
			columns: append(columnsOf(value.TypeNode, "source", "target"), columnsOf(value.TypeFloat, "weight")...),
		}.procedure(),
		inquiry{
			name: d.name + statsSuffix, summary: "Runs " + d.name + ", and counts its edges without keeping them.",
			example: d.statsExample, options: d.options, columns: summary, run: onShape(d.stats),
		}.procedure(),
		inquiry{
			name: d.name + writeSuffix, summary: "Runs " + d.name + ", and stores its edges as relationships with a `weight`.",
			example: d.writeExample, writes: true, run: onShape(d.write),
			params:  []proc.Param{{Name: "type", Type: value.TypeString, Summary: "The type of the new relationships."}},
			options: append(slices.Clip(d.options), flag("overwrite", false, "Replace the relationships that have the type.")),
			columns: summary,
		}.procedure(),
	}
}

func (d derivation) stream(ctx context.Context, s *shape) error {
	var row [3]value.Value
	var stopped error // the engine's own, which must go back as it is
	_, err := d.run(ctx, s, func(e graph.Edge) error {
		row[0], row[1], row[2] = value.Node(s.nodes[e.Source]), value.Node(s.nodes[e.Target]), value.Float(e.Weight)
		stopped = s.Yield(row[:]...)
		return stopped
	})
	return cmp.Or(stopped, classify(err))
}

func (d derivation) stats(ctx context.Context, s *shape) error {
	count, start := 0, time.Now()
	details, err := d.run(ctx, s, func(graph.Edge) error {
		count++
		return nil
	})
	if err != nil {
		return classify(err)
	}
	return s.Yield(integer(count), millis(s.loading), millis(time.Since(start)-s.loading), millis(0), value.Map(details))
}

// bytesPerRelationship is about the most that is held for each during a bulk write with weights.
const bytesPerRelationship = 112

func (d derivation) write(ctx context.Context, s *shape) error {
	name := s.Args[0].Text()
	if name == "" {
		return diag.New(diag.Argument, "", "the type must be a name, not %s", s.Args[0])
	}
	batch, start := storage.RelBatch{Type: s.Tx.MakeType(name)}, time.Now()
	if err := s.vacate(ctx, name, batch.Type); err != nil {
		return err
	}
	var edges edgeList
	vacated := time.Now()
	details, err := d.run(ctx, s, func(e graph.Edge) error {
		if s.Memory > 0 && int64(edges.count) > s.Memory/bytesPerRelationship {
			return diag.New(diag.Limit, "", "%s makes over %d relationships, more than fit in the %d MB of memory allowed", d.name, edges.count-1, s.Memory>>20).
				WithHint("ask for fewer with maxDegree, minWeight or threshold, or allow more memory")
		}
		edges.add(e)
		return nil
	})
	if err != nil {
		return classify(err)
	}
	running := time.Since(vacated)
	batch.Sources, batch.Targets = make([]storage.NodeID, edges.count), make([]storage.NodeID, edges.count)
	for row := range edges.count {
		batch.Sources[row], batch.Targets[row] = s.nodes[edges.at(row).Source], s.nodes[edges.at(row).Target]
	}
	batch.Properties = []storage.RelColumn{{Key: s.Tx.MakeKey(defaultWeight), At: func(row int) value.Value { return value.Float(edges.at(row).Weight) }}}
	if err := s.Tx.CreateRels(ctx, batch); err != nil {
		return err
	}
	return s.Yield(integer(edges.count), millis(s.loading), millis(running-s.loading), millis(time.Since(start)-running), value.Map(details))
}

// edgeList grows by pages, as copying a slice each time it filled would cost more than making the edges.
type edgeList struct {
	pages []*[edgesPerPage]graph.Edge
	count int
}

const edgesPerPage = 1 << 12

func (l *edgeList) at(i int) *graph.Edge { return &l.pages[i/edgesPerPage][i%edgesPerPage] }

func (l *edgeList) add(e graph.Edge) {
	if l.count%edgesPerPage == 0 {
		l.pages = append(l.pages, new([edgesPerPage]graph.Edge))
	}
	*l.at(l.count) = e
	l.count++
}

// vacate deletes the relationships of the type to be written, if that is allowed. They are then no part of the input.
func (s *shape) vacate(ctx context.Context, name string, t storage.TypeID) error {
	switch present := s.Tx.TypeCount(t); {
	case present == 0:
		return nil
	case present == s.Tx.RelCount() || slices.Contains(s.Texts("relationshipTypes"), name):
		return diag.New(diag.Argument, "", "the new relationships cannot have the type %s, from which they are made", name)
	case !s.Bool("overwrite"):
		return diag.New(diag.Argument, "", "there are already relationships of the type %s", name).
			WithHint("choose another type, or set overwrite: true to replace them")
	}
	rels := make([]storage.Rel, 0, s.Tx.TypeCount(t))
	for _, node := range s.Tx.AppendNodes(nil, 0, s.Tx.NodeLimit(), nil) {
		rels = s.Tx.AppendRels(rels, node, storage.Out, []storage.TypeID{t})
	}
	_, err := s.Tx.DeleteRels(ctx, rels)
	return err
}
