package measure

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

const positiveOnly = "Allow negative weights. The figures then count the positive pairs alone."

func qualityProcedures() []*proc.Procedure {
	byProperty := []proc.Param{graphproc.PropertyParam}
	return []*proc.Procedure{
		graphproc.Spec{
			Name: "community.list", Summary: "Measures each community of a property, largest first. Edges count by weight.",
			Example: "CALL community.list('community')", Params: byProperty, Run: listCommunities, Signed: positiveOnly,
			Columns: slices.Concat(
				column.Of(value.TypeAny, "community"), column.Of(value.TypeInt, "size"),
				column.Of(value.TypeFloat, "internalEdges", "cutEdges", "density", "externalDensity", "conductance"),
				column.Of(value.TypeBool, "strong", "weak"), column.Of(value.TypeNode, "hub"), column.Of(value.TypeBool, "connected"),
				column.Of(value.TypeMap, "properties"), column.Of(value.TypeBool, "stale"), column.Of(value.TypeInt, "born"), column.Of(value.TypeFloat, "turnover")),
		}.Procedure(),
		graphproc.Spec{
			Name: "community.quality", Summary: "Measures the communities of a property as a whole.",
			Example: "CALL community.quality('community')", Params: byProperty, Run: measureQuality,
			Signed:  "Allow negative weights. The modularity is then signed, and the other figures count the positive pairs alone.",
			Options: []option.Option{option.Positive("resolution", 1, "The resolution of the modularity, whatever the clustering's own.")},
			Columns: slices.Concat(
				column.Of(value.TypeInt, "communityCount"), column.Of(value.TypeFloat, "modularity", "coverage", "ratioCut", "normalizedCut"),
				column.Of(value.TypeInt, "disconnected"), column.Of(value.TypeMap, "sizes"),
				column.Of(value.TypeInt, "unassigned"), column.Of(value.TypeFloat, "overlappingModularity")),
		}.Procedure(),
		graphproc.Spec{
			Name: "community.graph", Summary: "Lists the pairs of a property's communities that have edges between them or share nodes.",
			Example: "CALL community.graph('community')", Params: byProperty, Run: listCommunityPairs,
			Signed: "Allow negative weights. Each weight is then the sum over both signs.",
			Columns: slices.Concat(
				column.Of(value.TypeAny, "source", "target"), column.Of(value.TypeFloat, "weight"), column.Of(value.TypeInt, "sharedNodes")),
		}.Procedure(),
		graphproc.Spec{
			Name: "community.compare", Summary: "Says how alike the communities of two properties are, on the nodes that have both.",
			Example: "CALL community.compare('community', 'id')", Run: compareCommunities,
			Params: []proc.Param{
				{Name: "a", Type: value.TypeString, Summary: "A node property that holds labels."},
				{Name: "b", Type: value.TypeString, Summary: "Another."},
			},
			Columns: append(column.Of(value.TypeFloat, "nmi", "ami", "ari", "vi", "onmi", "omega", "f1"), column.Of(value.TypeInt, "nodeCount")...),
		}.Procedure(),
	}
}

func listCommunities(ctx context.Context, call *graphproc.Call) error {
	loaded, labels, err := call.LoadLabelled(ctx)
	if err != nil {
		return err
	}
	cover := labels.Cover()
	communities, err := metric.NewMeasurer(loaded.Graph, loaded.Linkers).MeasureAll(ctx, cover, call.Common.Concurrency)
	if err != nil {
		return err
	}
	for i, nodes := range cover {
		communities[i].Size = loaded.CountMembers(nodes)
	}
	storedColumns, err := readStoredColumns(call)
	if err != nil {
		return err
	}
	order := alloc.Make[int](len(communities))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return communities[b].Size - communities[a].Size })
	for _, i := range order {
		c := communities[i]
		row := []value.Value{
			labels.Names[i], column.Int(c.Size), column.Float(c.Internal), column.Float(c.Cut),
			column.Float(c.Density), column.Float(c.ExternalDensity), column.Float(c.Conductance),
			value.Bool(c.Strong), value.Bool(c.Weak), value.Node(loaded.Nodes[c.Hub]), value.Bool(c.Connected),
		}
		if err := call.Yield(append(row, storedColumns(labels.Names[i], c.Size)...)...); err != nil {
			return err
		}
	}
	return nil
}

// readStoredColumns returns a function that gives the last columns of community.list, which are null for a plain property.
func readStoredColumns(call *graphproc.Call) (func(label value.Value, size int) []value.Value, error) {
	if call.Clustering.Algorithm == "" {
		nulls := make([]value.Value, 4)
		return func(value.Value, int) []value.Value { return nulls }, nil
	}
	directory, err := graphproc.Directory(call.Call)
	return func(label value.Value, size int) []value.Value {
		annotation := directory.Annotation(label.Int())
		born, turnover := directory.Lifetime(label.Int(), size)
		row := []value.Value{annotation.Properties, value.Bool(annotation.Stale), value.Int(born), value.Float(turnover)}
		if born == 0 {
			row[2] = value.Null
		}
		return row
	}, err
}

func measureQuality(ctx context.Context, call *graphproc.Call) error {
	loaded, labels, err := call.LoadLabelled(ctx)
	if err != nil {
		return err
	}
	cover := labels.WithUnnamed()
	q, err := metric.Overall(ctx, loaded.Graph, cover, call.Float("resolution"), call.Common.Concurrency)
	if err != nil {
		return err
	}
	if loaded.Linkers != nil { // a linker needs no community
		for v, communities := range cover.Memberships(len(loaded.Nodes)) {
			if loaded.Linkers[v] && len(communities) == 0 {
				q.Unassigned--
			}
		}
	}
	named := cover[:len(labels.Names)]
	return call.Yield(column.Int(len(named)), column.Float(q.Modularity), column.Float(q.Coverage), column.Float(q.RatioCut), column.Float(q.NormalizedCut),
		column.Int(q.Disconnected), sizeDistribution(loaded, named), column.Int(q.Unassigned), column.Float(q.OverlappingModularity))
}

// sizeDistribution gives the mean size and some percentiles by nearest rank, or null for no communities.
func sizeDistribution(loaded *subgraph.Loaded, cover cluster.Cover) value.Value {
	if len(cover) == 0 {
		return value.Null
	}
	sizes, total := alloc.Make[int](len(cover)), 0
	for i, members := range cover {
		sizes[i] = loaded.CountMembers(members)
		total += sizes[i]
	}
	slices.Sort(sizes)
	fields := []value.Field{{Key: "mean", Value: value.Float(float64(total) / float64(len(sizes)))}}
	for name, percent := range map[string]int{"min": 0, "p25": 25, "median": 50, "p75": 75, "p90": 90, "p99": 99, "max": 100} {
		fields = append(fields, value.Field{Key: name, Value: column.Int(sizes[(percent*len(sizes)-1)/100])})
	}
	return value.Map(fields)
}

func listCommunityPairs(ctx context.Context, call *graphproc.Call) error {
	loaded, labels, err := call.LoadLabelled(ctx)
	if err != nil {
		return err
	}
	return metric.Links(ctx, loaded.Graph, labels.Cover(), func(l metric.Link) error {
		return call.Yield(labels.Names[l.Source], labels.Names[l.Target], value.Float(l.Weight), column.Int(l.Shared))
	})
}

func compareCommunities(ctx context.Context, call *graphproc.Call) error {
	tx := call.Tx
	view := subgraph.Open(call.Tx, call.Selection())
	nodes := view.Members()
	if err := view.Err(); err != nil {
		return err
	}
	for _, property := range call.Args[:2] {
		labelOf := stored.LabelReader(tx, property.Text())
		nodes = slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return labelOf(node).IsNull() })
	}
	var covers [2]cluster.Cover
	err := parallel.For(ctx, parallel.Workers(call.Common.Concurrency), len(covers), func(_, side int) error {
		labels, err := call.Labels(side, nodes)
		if err == nil {
			covers[side] = labels.Cover()
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(nodes) == 0 && tx.NodeCount() > 0 {
		return diag.New(diag.Argument, "", "no node has both %s and %s", call.Args[0].Text(), call.Args[1].Text())
	}
	c, err := metric.Compare(ctx, covers[0], covers[1], len(nodes), call.Common.Concurrency)
	if err != nil {
		return err
	}
	return call.Yield(column.Float(c.NMI), column.Float(c.AMI), column.Float(c.ARI), column.Float(c.VI), column.Float(c.ONMI), column.Float(c.Omega), column.Float(c.F1), column.Int(len(nodes)))
}
