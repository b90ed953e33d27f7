package community

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func judgingProcedures() []*proc.Procedure {
	byProperty := []proc.Param{propertyParam}
	return []*proc.Procedure{
		inquiry{
			name: "community.list", summary: "Measures each community of a property, largest first. Edges count by weight.",
			example: "CALL community.list('community')", params: byProperty, run: listCommunities,
			columns: slices.Concat(
				columnsOf(value.TypeAny, "community"), columnsOf(value.TypeInt, "size"),
				columnsOf(value.TypeFloat, "internalEdges", "cutEdges", "density", "externalDensity", "conductance"),
				columnsOf(value.TypeBool, "strong", "weak"), columnsOf(value.TypeNode, "hub"), columnsOf(value.TypeBool, "connected")),
		}.procedure(),
		inquiry{
			name: "community.quality", summary: "Measures the communities of a property as a whole.",
			example: "CALL community.quality('community')", params: byProperty, run: measureQuality,
			options: []Option{positive("resolution", 1, "The resolution of the modularity, whatever the clustering's own.")},
			columns: slices.Concat(
				columnsOf(value.TypeInt, "communityCount"), columnsOf(value.TypeFloat, "modularity", "coverage", "ratioCut", "normalizedCut"),
				columnsOf(value.TypeInt, "disconnected"), columnsOf(value.TypeMap, "sizes"),
				columnsOf(value.TypeInt, "unassigned"), columnsOf(value.TypeFloat, "overlappingModularity")),
		}.procedure(),
		inquiry{
			name: "community.graph", summary: "Lists the pairs of a property's communities that have edges between them or share nodes.",
			example: "CALL community.graph('community')", params: byProperty, run: linkCommunities,
			columns: slices.Concat(
				columnsOf(value.TypeAny, "source", "target"), columnsOf(value.TypeFloat, "weight"), columnsOf(value.TypeInt, "sharedNodes")),
		}.procedure(),
		inquiry{
			name: "community.compare", summary: "Says how alike the communities of two properties are, on the nodes that have both.",
			example: "CALL community.compare('community', 'id')", run: compareCommunities,
			params: []proc.Param{
				{Name: "a", Type: value.TypeString, Summary: "A node property that holds labels."},
				{Name: "b", Type: value.TypeString, Summary: "Another."},
			},
			columns: append(columnsOf(value.TypeFloat, "nmi", "ami", "ari", "vi", "onmi", "omega", "f1"), columnsOf(value.TypeInt, "nodeCount")...),
		}.procedure(),
	}
}

func listCommunities(ctx context.Context, call *inquiryCall) error {
	loaded, labels, err := call.loadLabelled(ctx)
	if err != nil {
		return err
	}
	communities, err := metric.Communities(ctx, loaded.Graph, labels.Cover(), call.Common.Concurrency)
	if err != nil {
		return err
	}
	order := make([]int, len(communities))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return communities[b].Size - communities[a].Size })
	for _, i := range order {
		c := communities[i]
		if err := call.Yield(labels.Names[i], integer(c.Size), measure(c.Internal), measure(c.Cut),
			measure(c.Density), measure(c.ExternalDensity), measure(c.Conductance),
			value.Bool(c.Strong), value.Bool(c.Weak), value.Node(loaded.Nodes[c.Hub]), value.Bool(c.Connected)); err != nil {
			return err
		}
	}
	return nil
}

func measureQuality(ctx context.Context, call *inquiryCall) error {
	loaded, labels, err := call.loadLabelled(ctx)
	if err != nil {
		return err
	}
	cover := labels.Cover()
	q, err := metric.Overall(ctx, loaded.Graph, cover, call.Float("resolution"), call.Common.Concurrency)
	if err != nil {
		return err
	}
	return call.Yield(integer(len(cover)), measure(q.Modularity), measure(q.Coverage), measure(q.RatioCut), measure(q.NormalizedCut),
		integer(q.Disconnected), sizeDistribution(cover), integer(q.Unassigned), measure(q.OverlappingModularity))
}

// sizeDistribution gives the mean size and some percentiles by nearest rank, or null for no communities.
func sizeDistribution(cover cluster.Cover) value.Value {
	if len(cover) == 0 {
		return value.Null
	}
	sizes, total := make([]int, len(cover)), 0
	for i, members := range cover {
		sizes[i], total = len(members), total+len(members)
	}
	slices.Sort(sizes)
	fields := []value.Field{{Key: "mean", Value: value.Float(float64(total) / float64(len(sizes)))}}
	for name, percent := range map[string]int{"min": 0, "p25": 25, "median": 50, "p75": 75, "p90": 90, "p99": 99, "max": 100} {
		fields = append(fields, value.Field{Key: name, Value: integer(sizes[(percent*len(sizes)-1)/100])})
	}
	return value.Map(fields)
}

func linkCommunities(ctx context.Context, call *inquiryCall) error {
	loaded, labels, err := call.loadLabelled(ctx)
	if err != nil {
		return err
	}
	return metric.Links(ctx, loaded.Graph, labels.Cover(), func(l metric.Link) error {
		return call.Yield(labels.Names[l.Source], labels.Names[l.Target], value.Float(l.Weight), integer(l.Shared))
	})
}

func compareCommunities(ctx context.Context, call *inquiryCall) error {
	tx, nodes := call.Tx, subgraph.Open(call.Tx, call.selection()).Nodes()
	for _, property := range call.Args[:2] {
		labelOf := stored.LabelReader(tx, property.Text())
		nodes = slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return labelOf(node).IsNull() })
	}
	var covers [2]cluster.Cover
	err := parallel.For(ctx, parallel.Workers(call.Common.Concurrency), len(covers), func(_, side int) error {
		labels, err := call.labels(side, nodes)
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
	return call.Yield(measure(c.NMI), measure(c.AMI), measure(c.ARI), measure(c.VI), measure(c.ONMI), measure(c.Omega), measure(c.F1), integer(len(nodes)))
}
