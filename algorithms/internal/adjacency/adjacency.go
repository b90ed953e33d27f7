// Package adjacency reads a graph as lists of neighbours, and counts the pairs in them to estimate a method's work.
package adjacency

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// Lists gives, in increasing order, the nodes that each node points to and those that point to it.
// An edge points both ways if the graph is undirected, or if it weighs 0 and so has no direction.
func Lists(g *graph.Graph) (out, in cluster.Cover) {
	if g.Directed() {
		return arcsWhere(g, func(_, arc uint32) bool { return g.Forward[arc] > 0 || g.Weight(arc) == 0 })
	}
	out = make(cluster.Cover, g.N())
	for v := range out {
		out[v] = g.Neighbors(uint32(v))
	}
	return out, out
}

// Sides reads g as links from a left side to a right one, and lists each node's neighbours to its right and to its
// left. With a mark for each node, the links are the edges between a marked node, on the left, and an unmarked one.
// Otherwise they are those of [Lists], and a node may be on both sides.
func Sides(g *graph.Graph, left []bool) (rights, lefts cluster.Cover, err error) {
	switch {
	case left == nil:
		rights, lefts = Lists(g)
	case len(left) == g.N():
		rights, lefts = arcsWhere(g, func(v, arc uint32) bool { return left[v] && !left[g.Targets[arc]] })
	default:
		err = diag.BadOption("a side is given for %d nodes, but the graph has %d", len(left), g.N())
	}
	return rights, lefts, err
}

// arcsWhere lists the far ends of the arcs that keep accepts, and the same the other way round.
func arcsWhere(g *graph.Graph, keep func(v, arc uint32) bool) (out, in cluster.Cover) {
	out = make(cluster.Cover, g.N())
	targets := alloc.Make[uint32](len(g.Targets) / 2)[:0] // enough unless edges point both ways
	for v := range uint32(g.N()) {
		first := len(targets)
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if keep(v, arc) {
				targets = append(targets, g.Targets[arc])
			}
		}
		out[v] = slices.Clip(targets[first:])
	}
	return out, out.Memberships(g.N())
}

// PairsWithin counts the pairs of nodes in each list.
func PairsWithin(lists cluster.Cover) (pairs float64) {
	for _, list := range lists {
		pairs += float64(len(list)) * float64(len(list)-1) / 2
	}
	return pairs
}

// Wedges counts the pairs of edges that share a node.
func Wedges(g *graph.Graph) (count float64) {
	for v := range uint32(g.N()) {
		count += float64(g.Degree(v)) * float64(g.Degree(v)-1) / 2
	}
	return count
}
