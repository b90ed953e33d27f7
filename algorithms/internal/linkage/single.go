package linkage

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
)

// Single returns some joins between edges, numbered as by [graph.Graph.Pairs], under which single linkage gives what it
// would under all pairs of adjacent edges. Their number is in proportion to the edges. If the work, in pairs of edges
// to compare, is too much, permit returns the error.
//
// The edges at each node get a single linkage of their own by Sibson's SLINK, which takes its points one at a time and
// keeps two numbers for each. So the similarities of one node to the lower ones are worked out, used and forgotten.
// The edges at [hubs] are joined apart from that.
func Single(ctx context.Context, g *graph.Graph, permit func(work float64) error, report func(stage string, done, total int)) ([]Join, error) {
	n := g.N()
	similarity := newTanimoto(g)
	work := adjacency.Wedges(g)
	if similarity.hubs = chooseHubs(g, similarity.squares, work); similarity.hubs != nil {
		work = similarity.hubs.work
	}
	if err := permit(work); err != nil {
		return nil, err
	}
	pointers, edgeAt := make([]slinkPointer, len(g.Targets)), numberEdges(g)
	added := make([]uint32, n) // how many of each node's edges its linkage has: those to the nodes before v
	var joins []Join
	for v := range uint32(n) {
		if v%64 == 0 {
			report("comparing edges", int(v), n)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		similarity.load(v, added)
		for _, hinge := range g.Neighbors(v) {
			if similarity.hubs.has(hinge) {
				continue
			}
			first, count := g.Offsets[hinge], added[hinge]
			slinkAdd(pointers[first:first+count+1], similarity.to(g.Targets[first:first+count]))
			added[hinge]++
		}
		joins = similarity.joinAtHubs(joins, edgeAt)
		if len(joins) > len(edgeAt) {
			joins = spanning(ctx, joins, len(edgeAt)/2)
		}
	}
	joins = slices.Grow(joins, len(pointers))
	for v := range n {
		for arc := g.Offsets[v]; arc+1 < g.Offsets[v]+added[v]; arc++ {
			joins = append(joins, Join{edgeAt[arc], edgeAt[g.Offsets[v]+pointers[arc].to], pointers[arc].similarity})
		}
	}
	return joins, ctx.Err()
}

// numberEdges returns the number of each arc's edge.
func numberEdges(g *graph.Graph) (edgeAt []uint32) {
	edgeAt = make([]uint32, len(g.Targets))
	next := slices.Clone(g.Offsets) // each node's first arc that has no number yet
	var edges uint32
	for v := range g.N() {
		for arc := next[v]; arc < g.Offsets[v+1]; arc++ {
			back := &next[g.Targets[arc]]
			edgeAt[arc], edgeAt[*back] = edges, edges
			*back++
			edges++
		}
	}
	return edgeAt
}

// spanning keeps only the joins that single linkage would make among some number of edges.
func spanning(ctx context.Context, joins []Join, edges int) []Join {
	if Sort(ctx, joins) != nil {
		return nil
	}
	linker := cluster.NewLinker(edges)
	return slices.DeleteFunc(joins, func(j Join) bool { return !linker.Link(j.A, j.B) })
}

// A slinkPointer gives the similarity at which a point stops being the last of its cluster, and the last one then.
type slinkPointer struct {
	to         uint32
	similarity float64
}

// slinkAdd adds the last point, given its similarities to the others, which it overwrites.
func slinkAdd(pointers []slinkPointer, toNew []float64) {
	last := uint32(len(toNew))
	pointers[last] = slinkPointer{last, -1}
	for i := range toNew {
		p, passed := pointers[i], toNew[i]
		if passed >= p.similarity {
			pointers[i] = slinkPointer{last, passed}
			passed = p.similarity
		}
		if passed > toNew[p.to] {
			toNew[p.to] = passed
		}
	}
	for i, p := range pointers[:last] {
		if p.similarity <= pointers[p.to].similarity {
			pointers[i].to = last
		}
	}
}
