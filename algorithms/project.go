package algorithms

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/commonneighbors"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// Weighting says what a projected edge weighs.
type Weighting string

// The weightings, for two nodes that have a and b neighbours and share s.
const (
	SharedCount Weighting = "count"   // s
	Jaccard     Weighting = "jaccard" // s / (a + b - s)
	Overlap     Weighting = "overlap" // s / min(a, b)
	Cosine      Weighting = "cosine"  // s / √(a·b)
	Newman      Weighting = "newman"  // the sum, over the shared neighbours, of 1 / (degree - 1)
)

// ProjectOptions are the options of [Project].
type ProjectOptions struct {
	Common
	// Onto marks the nodes to keep, and edges within a side are then ignored. If it is nil, two nodes of a directed
	// graph share the nodes that point to both, and two of an undirected graph share any common neighbour.
	Onto []bool
	// Sources makes two nodes of a directed graph share the nodes that both point to. It has no effect with Onto.
	Sources bool
	// Weighting is [SharedCount] by default.
	Weighting Weighting
	// MinWeight leaves out lighter edges.
	MinWeight float64
	// MaxDegree, if above 0, treats a node of the other side as absent if it has more neighbours.
	MaxDegree int
	// Force runs it even where it would return a [TooLargeError].
	Force bool
}

// Project calls visit with an edge for each two nodes of one side that share a neighbour on the other, and stops at its
// first error. An edge runs from the lower node to the higher, and the sources never fall. g's weights and loops are
// ignored. The time grows with the sum of the other side's squared degrees, and the memory with g alone.
func Project(ctx context.Context, g *graph.Graph, o ProjectOptions, visit func(graph.Edge) error) error {
	weighting := cmp.Or(o.Weighting, SharedCount)
	if !slices.Contains([]Weighting{SharedCount, Jaccard, Overlap, Cosine, Newman}, weighting) {
		return diag.BadOption("there is no weighting called %q", weighting)
	}
	middles, members, err := adjacency.Sides(g, o.Onto)
	if err != nil {
		return err
	}
	if o.Onto == nil && !o.Sources {
		middles, members = members, middles
	}
	if o.MaxDegree > 0 {
		members = withoutHubs(members, o.MaxDegree)
		middles = members.Memberships(g.N())
	}
	projection := commonneighbors.EdgeMaker{Stage: "projecting", Pairs: alloc.Make[float64](g.N())}
	for _, list := range members {
		for i, v := range list {
			projection.Pairs[v] += float64(len(list) - i - 1)
		}
	}
	if err := refuseIfTooSlow(o.Force, projection.Steps(), "the projection", "maxDegree"); err != nil {
		return err
	}
	projection.EdgesOf = func(edges []graph.Edge, v uint32, shared *commonneighbors.Counter) []graph.Edge {
		for _, middle := range middles[v] {
			share := 1.0
			if weighting == Newman {
				share /= float64(len(members[middle]) - 1)
			}
			shared.AddAbove(v, members[middle], share)
		}
		kept := len(edges)
		edges = shared.Drain(edges, v)
		if weighting == SharedCount && o.MinWeight <= 1 {
			return edges
		}
		for _, e := range edges[kept:] {
			e.Weight = weighting.weigh(e.Weight, len(middles[v]), len(middles[e.Target]))
			if e.Weight >= o.MinWeight {
				edges[kept] = e
				kept++
			}
		}
		return edges[:kept]
	}
	return projection.Run(ctx, o.workers(), o.report, func(edges []graph.Edge) error {
		for _, e := range edges {
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	})
}

func withoutHubs(members cluster.Cover, maxDegree int) cluster.Cover {
	kept := make(cluster.Cover, len(members))
	for middle, list := range members {
		if len(list) <= maxDegree {
			kept[middle] = list
		}
	}
	return kept
}

func (w Weighting) weigh(shared float64, a, b int) float64 {
	switch w {
	case Jaccard:
		return shared / (float64(a+b) - shared)
	case Overlap:
		return shared / float64(min(a, b))
	case Cosine:
		return shared / math.Sqrt(float64(a)*float64(b))
	}
	return shared
}
