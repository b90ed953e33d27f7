package centrality

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// method is one way to score nodes.
type method struct {
	name, summary string
	options       []option.Option
	load          func(context.Context, *graphproc.Call) (*subgraph.Loaded, error)
	score         func(context.Context, *run) (algorithms.Result, error)
}

var within = option.Property("within", option.NodeLabels,
	"A node property that holds communities. Each is scored as a graph of its own, and a node in none gets no score.")

func (m method) forms() []*proc.Procedure {
	options := slices.Concat([]option.Option{within}, m.options)
	summary := slices.Concat(column.Of(value.TypeInt, "nodeCount", "relationshipCount"),
		column.Of(value.TypeFloat, "min", "mean", "max", "loadMillis", "computeMillis", "writeMillis"))
	return []*proc.Procedure{
		graphproc.Spec{
			Name: m.name, Summary: m.summary, Options: options, ClusteringOption: within.Name, Run: m.stream,
			Example: "CALL " + m.name + "() YIELD node, score RETURN node.id, score ORDER BY score DESC LIMIT 5",
			Columns: append(column.Of(value.TypeNode, "node"), column.Of(value.TypeFloat, "score")...),
		}.Procedure(),
		graphproc.Spec{
			Name: m.name + graphproc.StatsSuffix, Summary: "Runs " + m.name + ", and sums up its scores.",
			Example: "CALL " + m.name + ".stats()", Options: options, ClusteringOption: within.Name, Columns: summary, Run: m.stats,
		}.Procedure(),
		graphproc.Spec{
			Name: m.name + graphproc.WriteSuffix, Summary: "Runs " + m.name + ", and stores its scores in a plain property, which later changes do not update.",
			Example: "CALL " + m.name + ".write('" + m.name + "')", ClusteringOption: within.Name, Columns: summary, Writes: true, Run: m.write,
			Params:  []proc.Param{{Name: "property", Type: value.TypeString, Summary: "The node property for the scores."}},
			Options: append(slices.Clip(options), option.Flag("overwrite", false, "Replace what the subgraph's nodes hold in the property.")),
		}.Procedure(),
	}
}

// run is one scoring of a subgraph.
type run struct {
	*graphproc.Call
	*subgraph.Loaded
	labels               *subgraph.Labels // those of the option within, or nil
	communities          cluster.Partition
	scores               []float64
	load, compute, write time.Duration
}

func (m method) run(ctx context.Context, call *graphproc.Call) (r *run, err error) {
	start := time.Now()
	r = &run{Call: call}
	if r.Loaded, err = m.load(ctx, call); err != nil {
		return nil, err
	}
	if call.Has(within.Name) {
		property := call.Text(within.Name)
		call.Notices.ReadProperty(property)
		if r.labels, err = stored.ReadLabels(call.Tx, property, r.Nodes); err != nil {
			return nil, err
		}
		if r.labels.Overlapping {
			return nil, diag.New(diag.Argument, "", "the option within needs one label a node, but %s holds lists", property)
		}
		r.communities = r.labels.Partition()
	}
	r.load = time.Since(start)
	result, err := m.score(ctx, r)
	r.scores, r.compute = result.Scores, time.Since(start)-r.load
	return r, graphproc.Classify(err)
}

// scored yields each node that gets a score, by its place in the graph.
func (r *run) scored(yield func(v int, score float64) bool) {
	for v, score := range r.scores {
		if !r.IsLinker(uint32(v)) && r.hasCommunity(v) && !yield(v, score) {
			return
		}
	}
}

func (r *run) hasCommunity(v int) bool { return r.labels == nil || r.labels.Of[v] != incremental.None }

func (r *run) summary() []value.Value {
	count, least, sum, most := 0, math.NaN(), 0.0, math.NaN()
	for _, score := range r.scored {
		if count++; count == 1 {
			least, most = score, score
		}
		least, sum, most = min(least, score), sum+score, max(most, score)
	}
	return []value.Value{
		column.Int(count), column.Int(r.Relationships), column.Float(least), column.Float(sum / float64(count)), column.Float(most),
		column.Millis(r.load), column.Millis(r.compute), column.Millis(r.write),
	}
}

func (m method) stream(ctx context.Context, call *graphproc.Call) error {
	r, err := m.run(ctx, call)
	if err != nil {
		return err
	}
	var row [2]value.Value
	for v, score := range r.scored {
		row[0], row[1] = value.Node(r.Nodes[v]), value.Float(score)
		if err := call.Yield(row[:]...); err != nil {
			return err
		}
	}
	return nil
}

func (m method) stats(ctx context.Context, call *graphproc.Call) error {
	r, err := m.run(ctx, call)
	if err != nil {
		return err
	}
	return call.Yield(r.summary()...)
}

func (m method) write(ctx context.Context, call *graphproc.Call) error {
	property, err := graphproc.PropertyArgument(call.Args)
	if err != nil {
		return err
	}
	if property == call.Text(within.Name) || slices.Contains(stored.Properties(call.Tx), property) {
		return diag.New(diag.Argument, "", "%s holds communities, so it cannot hold scores", property).WithHint("choose another name")
	}
	key := call.Tx.MakeKey(property)
	if !call.Bool("overwrite") {
		if err := stored.CheckUnused(call.Tx, key, call.Selection()); err != nil {
			return err
		}
	}
	r, err := m.run(ctx, call)
	if err != nil {
		return err
	}
	start := time.Now()
	var places []int
	var members []uint32
	for v, node := range r.Nodes {
		if !r.IsLinker(uint32(v)) {
			places, members = append(places, v), append(members, node)
		}
	}
	_, err = call.Tx.SetNodeProperties(ctx, key, members, func(i int) value.Value {
		if !r.hasCommunity(places[i]) {
			return value.Null
		}
		return value.Float(r.scores[places[i]])
	})
	if err != nil {
		return err
	}
	r.write = time.Since(start)
	return call.Yield(r.summary()...)
}
