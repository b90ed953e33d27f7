package algorithms

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/algorithms/internal/refine"
	"github.com/cgdb/cgdb/internal/diag"
)

// Equivalence says when two nodes have the same role.
type Equivalence string

// The equivalences, from the strictest.
const (
	// Structural asks for the same neighbours, apart from each other.
	Structural Equivalence = "structural"
	// Equitable asks for equally many neighbours of each role.
	Equitable Equivalence = "equitable"
	// Regular asks for neighbours of the same roles, however many.
	Regular Equivalence = "regular"
)

// RolesOptions are the options of [Roles].
type RolesOptions struct {
	Common
	// Equivalence is [Structural] by default.
	Equivalence Equivalence
	// Colors, if set, keeps nodes of different colours in different roles.
	Colors cluster.Partition
}

// Roles returns the fewest roles that the equivalence allows. In a directed graph, the neighbours that a node points
// to and those that point to it must both agree. Weights and loops are ignored. The time is O(m log n).
//
// Without directions or colours, all the nodes that have a neighbour are regularly equivalent.
func Roles(ctx context.Context, g *graph.Graph, o RolesOptions) (result Result, err error) {
	if o.Colors != nil && (len(o.Colors) != g.N() || o.Colors.Count() > g.N()) {
		return result, diag.BadOption("the colours must be a partition of the %d nodes", g.N())
	}
	out, in := adjacency.Lists(g)
	relations := []cluster.Cover{out}
	if g.Directed() {
		relations = append(relations, in)
	}
	switch cmp.Or(o.Equivalence, Structural) {
	case Structural:
		result.Partition, err = twins(ctx, relations, o.Colors)
	case Equitable, Regular:
		result.Partition, err = refine.Stable(ctx, g.N(), relations, o.Colors, o.Equivalence == Equitable)
	default:
		err = diag.BadOption("there is no equivalence called %q", o.Equivalence)
	}
	return result, err
}

// twins groups the nodes that can swap places. Twins that are not linked have the same neighbours, and linked ones do
// once each counts itself. No node has twins of both sorts.
func twins(ctx context.Context, relations []cluster.Cover, colors cluster.Partition) (cluster.Partition, error) {
	n := len(relations[0])
	seed := maphash.MakeSeed()
	groups := cluster.NewUnionFind(n)
	describe := func(words []uint32, v uint32, withSelf bool) []uint32 {
		if colors != nil {
			words = append(words, colors[v])
		}
		for _, neighbors := range relations {
			place, _ := slices.BinarySearch(neighbors[v], v)
			words = append(append(words, uint32(len(neighbors[v]))), neighbors[v][:place]...)
			if withSelf {
				words = append(words, v)
			}
			words = append(words, neighbors[v][place:]...)
		}
		return words
	}
	var own, other []uint32
	for _, withSelf := range []bool{false, true} {
		first := make(map[uint64]uint32, n) // the first node of each description, at its hash or the next free one
		for v := range uint32(n) {
			if v%1024 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			own = describe(own[:0], v, withSelf)
			hash := uint64(0)
			for _, word := range own {
				hash = maphash.Comparable(seed, hash+uint64(word))
			}
			for ; ; hash++ {
				u, taken := first[hash]
				if !taken {
					first[hash] = v
					break
				}
				other = describe(other[:0], u, withSelf)
				if slices.Equal(own, other) {
					groups.Union(u, v)
					break
				}
			}
		}
	}
	return groups.Partition(), nil
}
