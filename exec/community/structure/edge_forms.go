package structure

import (
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// edgeMaker makes new edges from the stored ones. Its three forms stream, count and write them.
type edgeMaker struct {
	name, summary, example, statsExample, writeExample string
	options                                            []option.Option
	// run loads the subgraph, visits the edges, and returns its own figures.
	run func(ctx context.Context, s *unweightedCall, visit func(graph.Edge) error) (details []value.Field, err error)
}

func (d edgeMaker) forms() []*proc.Procedure {
	summary := slices.Concat(column.Of(value.TypeInt, "relationshipCount"),
		column.Of(value.TypeFloat, "loadMillis", "computeMillis", "writeMillis"), column.Of(value.TypeMap, "details"))
	return []*proc.Procedure{
		graphproc.Spec{
			Name: d.name, Summary: d.summary, Example: d.example, Options: d.options, Run: unweighted(d.stream),
			Columns: append(column.Of(value.TypeNode, "source", "target"), column.Of(value.TypeFloat, "weight")...),
		}.Procedure(),
		graphproc.Spec{
			Name: d.name + graphproc.StatsSuffix, Summary: "Runs " + d.name + ", and counts its edges without keeping them.",
			Example: d.statsExample, Options: d.options, Columns: summary, Run: unweighted(d.stats),
		}.Procedure(),
		graphproc.Spec{
			Name: d.name + graphproc.WriteSuffix, Summary: "Runs " + d.name + ", and stores its edges as relationships with a `weight`.",
			Example: d.writeExample, Writes: true, Run: unweighted(d.write),
			Params:  []proc.Param{{Name: "type", Type: value.TypeString, Summary: "The type of the new relationships."}},
			Options: append(slices.Clip(d.options), option.Flag("overwrite", false, "Replace the relationships that have the type.")),
			Columns: summary,
		}.Procedure(),
	}
}

func (d edgeMaker) stream(ctx context.Context, s *unweightedCall) error {
	var row [3]value.Value
	_, err := d.run(ctx, s, func(e graph.Edge) error {
		row[0], row[1], row[2] = value.Node(s.nodes[e.Source]), value.Node(s.nodes[e.Target]), value.Float(e.Weight)
		return s.yield(row[:]...)
	})
	return s.outcome(err)
}

func (d edgeMaker) stats(ctx context.Context, s *unweightedCall) error {
	count := 0
	start := time.Now()
	details, err := d.run(ctx, s, func(graph.Edge) error {
		count++
		return nil
	})
	if err != nil {
		return graphproc.Classify(err)
	}
	return s.Yield(column.Int(count), column.Millis(s.loading), column.Millis(time.Since(start)-s.loading), column.Millis(0), value.Map(details))
}

// bytesPerRelationship is about the most that is held for each during a bulk write with weights.
const bytesPerRelationship = 112

func (d edgeMaker) write(ctx context.Context, s *unweightedCall) error {
	name := s.Args[0].Text()
	if name == "" {
		return diag.New(diag.Argument, "", "the type must be a name, not %s", s.Args[0])
	}
	batch := storage.RelBatch{Type: s.Tx.MakeType(name)}
	start := time.Now()
	if err := s.clearType(ctx, name, batch.Type); err != nil {
		return err
	}
	var edges edgeList
	cleared := time.Now()
	details, err := d.run(ctx, s, func(e graph.Edge) error {
		if s.Memory > 0 && int64(edges.count) > s.Memory/bytesPerRelationship {
			return diag.New(diag.Limit, "", "%s makes over %d relationships, more than fit in the %d MB of memory allowed", d.name, edges.count-1, s.Memory>>20).
				WithHint("ask for fewer with maxDegree, minWeight or threshold, or allow more memory")
		}
		edges.add(e)
		return nil
	})
	if err != nil {
		return graphproc.Classify(err)
	}
	running := time.Since(cleared)
	batch.Sources, batch.Targets = alloc.Make[storage.NodeID](edges.count), alloc.Make[storage.NodeID](edges.count)
	for row := range edges.count {
		batch.Sources[row], batch.Targets[row] = s.nodes[edges.at(row).Source], s.nodes[edges.at(row).Target]
	}
	batch.Properties = []storage.RelColumn{{Key: s.Tx.MakeKey(option.DefaultWeight), At: func(row int) value.Value { return value.Float(edges.at(row).Weight) }}}
	if err := s.Tx.CreateRels(ctx, batch); err != nil {
		return err
	}
	return s.Yield(column.Int(edges.count), column.Millis(s.loading), column.Millis(running-s.loading), column.Millis(time.Since(start)-running), value.Map(details))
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

// clearType deletes the relationships of the type to be written, if that is allowed. They are then no part of the input.
func (s *unweightedCall) clearType(ctx context.Context, name string, t storage.TypeID) error {
	switch present := s.Tx.TypeCount(t); {
	case present == 0:
		return nil
	case present == s.Tx.RelCount() || slices.Contains(s.Texts("relationshipTypes"), name):
		return diag.New(diag.Argument, "", "the new relationships cannot have the type %s, from which they are made", name)
	case !s.Bool("overwrite"):
		return diag.New(diag.Argument, "", "there are already relationships of the type %s", name).
			WithHint("choose another type, or set overwrite: true to replace them")
	}
	rels := alloc.Make[storage.Rel](s.Tx.TypeCount(t))[:0]
	for _, node := range s.Tx.AppendNodes(nil, 0, s.Tx.NodeLimit(), nil) {
		rels = s.Tx.AppendRels(rels, node, storage.Out, []storage.TypeID{t})
	}
	_, err := s.Tx.DeleteRels(ctx, rels)
	return err
}
