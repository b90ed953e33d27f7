package algorithms

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/linkage"
	"github.com/cgdb/cgdb/internal/diag"
)

// LinkClusteringOptions holds the options of [LinkClustering].
type LinkClusteringOptions struct {
	Common
	// Threshold, if set, is the least similarity at which edges are joined, up to 1. Otherwise the cut is at the highest
	// partition density.
	Threshold float64
	// MinSize leaves out communities of fewer nodes; 3 drops the edges that joined no other.
	MinSize int
	// Force runs the method even where it would return a [TooLargeError].
	Force bool
}

// LinkClustering groups edges by single linkage, and puts each node in the communities of its edges (Ahn, Bagrow and
// Lehmann, "Link communities reveal multiscale complexity in networks", 2010). Edges i–k and j–k are as similar as the
// neighbourhoods of i and j, each with the node itself: by Jaccard's index or, with weights, Tanimoto's, where a node's
// own entry is its mean weight. The time grows with the sum of the squared degrees, but for those of the largest hubs
// unless their edges have many different weights. The memory grows with the edges.
//
// The details give the "threshold" of the cut and its "partitionDensity"; of cuts that tie, the coarsest is taken.
// An edge of weight 0 counts as absent. Loops and directions are ignored.
func LinkClustering(ctx context.Context, g *graph.Graph, o LinkClusteringOptions) (Result, error) {
	if !(o.Threshold >= 0 && o.Threshold <= 1) {
		return Result{}, diag.BadOption("threshold must be above 0 and at most 1, not %v", o.Threshold)
	}
	g = g.Positive()
	permit := func(pairs float64) error {
		const stepsPerPair = 10
		return cmp.Or(ctx.Err(), refuseIfTooSlow(o.Force, stepsPerPair*pairs, "linkClustering", "bigclam"))
	}
	joins, err := linkage.Single(ctx, g, permit, o.report)
	if err != nil {
		return Result{}, err
	}
	edges := g.Pairs()
	linker := cluster.NewLinker(len(edges))
	similarities := []float64{}
	if err := linkage.Sort(ctx, joins); err != nil {
		return Result{}, err
	}
	for _, join := range joins {
		if linker.Link(join.A, join.B) {
			similarities = append(similarities, join.Similarity)
		}
	}
	densities := partitionDensities(&linker.Dendrogram, g.N(), edges)
	merges, threshold := o.chooseCut(similarities, densities)
	communities, err := linker.Cut(len(edges) - merges)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	return Result{
		Cover:   nodesOfLinks(communities, edges, o.MinSize),
		Details: map[string]any{"threshold": threshold, "partitionDensity": densities[merges]},
	}, nil
}

// chooseCut returns how many merges to make, and the least similarity that they accept.
func (o LinkClusteringOptions) chooseCut(similarities, densities []float64) (merges int, threshold float64) {
	const rounding = 1e-12
	threshold = cmp.Or(o.Threshold, 1)
	for i, similarity := range similarities {
		if o.Threshold > 0 {
			if similarity >= o.Threshold*(1-rounding) {
				merges = i + 1
			}
			continue
		}
		lastOfEquals := i+1 == len(similarities) || similarities[i+1] < similarity*(1-rounding)
		if lastOfEquals && densities[i+1] >= densities[merges]-rounding {
			merges = i + 1
			threshold = similarity
		}
	}
	return merges, threshold
}

// partitionDensities returns D = (2/M)·Σ m_c(m_c − n_c + 1)/((n_c − 2)(n_c − 1)) before any merge of a dendrogram over
// M edges, and after each. Community c has m_c edges on n_c nodes.
func partitionDensities(d *cluster.Dendrogram, n int, edges []graph.Edge) []float64 {
	// With a node's edges in the dendrogram's order, each two in a row meet at a merge both of whose sides have the node.
	shared := make([]uint32, len(d.Merges))
	meetings := d.Meetings()
	latest := make([]uint32, n)
	for _, edge := range d.Order() {
		for _, v := range [2]uint32{edges[edge].Source, edges[edge].Target} {
			if latest[v] > 0 {
				if merge, found := meetings.Merge(latest[v]-1, edge); found {
					shared[merge]++
				}
			}
			latest[v] = edge + 1
		}
	}

	type size struct{ edges, nodes uint32 }
	term := func(s size) float64 {
		if s.nodes == 2 {
			return 0
		}
		m, n := float64(s.edges), float64(s.nodes)
		return m * (m - n + 1) / ((n - 2) * (n - 1))
	}
	sizes := slices.Repeat([]size{{1, 2}}, d.N+len(d.Merges))
	densities := make([]float64, len(d.Merges)+1)
	for i, merge := range d.Merges {
		a, b := sizes[merge.A], sizes[merge.B]
		sizes[d.N+i] = size{a.edges + b.edges, a.nodes + b.nodes - shared[i]}
		densities[i+1] = densities[i] + 2*(term(sizes[d.N+i])-term(a)-term(b))/float64(d.N)
	}
	return densities
}

// nodesOfLinks returns the nodes of each community of edges. Communities with the same nodes become one.
func nodesOfLinks(communities cluster.Partition, edges []graph.Edge, minSize int) cluster.Cover {
	cover, ends := cluster.Cover{}, []uint32{}
	for _, members := range communities.Cover() {
		ends = ends[:0]
		for _, edge := range members {
			ends = append(ends, edges[edge].Source, edges[edge].Target)
		}
		slices.Sort(ends)
		if nodes := slices.Compact(ends); len(nodes) >= minSize {
			cover = append(cover, slices.Clone(nodes))
		}
	}
	slices.SortFunc(cover, slices.Compare)
	return slices.CompactFunc(cover, slices.Equal)
}
