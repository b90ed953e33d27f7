// Package planted scores partitions of a connected graph by description length, under a planted partition model.
//
// The description starts with the degrees, which are the same for every partition. It then names the communities, says
// which edges lie inside one, and gives the ends of each edge, drawn in proportion to their degrees. The evidence for a
// partition (evidence.go) is how many nats shorter that is than the description with no communities, which is the log of
// a Bayes factor (after Zhang and Peixoto, 2020). Weights are described by their ranks alone (weights.go).
//
// A search climbs a form of the evidence that is a sum over communities (model.go). Full runs and updates both score
// their moves there.
package planted

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/combinatorics"
	"github.com/cgdb/cgdb/algorithms/internal/flow"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
)

// Group is the sums over a community's members, or over one node.
type Group struct {
	Size   float64 // nodes
	Volume float64 // ends of edges
	Inner  float64 // edges with both ends inside
}

// With returns the group joined to another, to which it has so many edges.
func (g Group) With(other Group, tie float64) Group {
	return Group{g.Size + other.Size, g.Volume + other.Volume, g.Inner + other.Inner + tie}
}

// Without undoes [Group.With].
func (g Group) Without(other Group, tie float64) Group {
	if g.Size == other.Size { // where rounding would leave a remainder
		return Group{}
	}
	return Group{g.Size - other.Size, g.Volume - other.Volume, g.Inner - other.Inner - tie}
}

// Groups sums up the communities of a graph without loops. An edge counts for its weight. If nodes is set, it has each
// node's sums, so that one may stand for a whole community of a larger graph.
func Groups(g *graph.Graph, nodes []Group, p cluster.Partition) []Group {
	groups := alloc.Make[Group](p.Count())
	for v, community := range p {
		neighbors, inner := g.Neighbors(uint32(v)), 0.0
		if g.Weights == nil {
			count := 0
			for _, u := range neighbors {
				count += bit.Of(p[u] == community)
			}
			inner = float64(count)
		} else {
			for i, weight := range g.Weights[g.Offsets[v]:g.Offsets[v+1]] {
				inner += float64(weight * float64(bit.Of(p[neighbors[i]] == community)))
			}
		}
		node := Group{Size: 1, Volume: g.Strength(uint32(v))}
		if nodes != nil {
			node = nodes[v]
		}
		groups[community] = groups[community].With(node, inner/2)
	}
	return groups
}

// pairs returns the number of pairs of members.
func (g Group) pairs() float64 { return g.Size * (g.Size - 1) / 2 }

// endPairs returns the number of ordered pairs of ends at two different members, taking their degrees to be alike.
// The true degrees would count a tree of stars as communities, merely because its hubs have no loops.
func (g Group) endPairs() float64 { return g.Volume * g.Volume * (1 - 1/g.Size) }

// noRepeats returns the evidence that comes from a pair of nodes having at most one edge. Among so many pairs there are
// so many edges, where chance would put the expected number. It is about the Poisson divergence of the pairs that are
// left empty, and matters only in a dense block, such as a small clique.
func noRepeats(pairs, edges, expected float64) float64 {
	empty, byChance := max(pairs-edges, 0)+0.5, max(pairs-expected, 0)+0.5
	return float64(empty*ln(empty/byChance)) - (empty - byChance)
}

// ln is a quick natural logarithm, for the figures that each move needs.
func ln(x float64) float64 { return float64(math.Ln2 * flow.Log2(x)) }

var smallLogFactorials = combinatorics.LogFactorials(1 << 10)

// logFactorial is quick for the sizes of most communities.
func logFactorial(size float64) float64 {
	if size < float64(len(smallLogFactorials)) {
		return smallLogFactorials[int(size)]
	}
	return combinatorics.LogFactorial(size)
}
