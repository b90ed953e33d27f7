package linkage

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Single returns fewer than 2m joins between edges, numbered as by [graph.Graph.Pairs], under which single linkage
// gives what it would under all pairs of adjacent edges.
//
// The edges at each node get a single linkage of their own by Sibson's SLINK, which takes its points one at a time and
// keeps two numbers for each. So the similarities of one node to the lower ones are worked out, used and forgotten.
func Single(ctx context.Context, g *graph.Graph, report func(stage string, done, total int)) ([]Join, error) {
	n := g.N()
	similarity := newTanimoto(g)
	pointers, edgeAt := make([]slinkPointer, len(g.Targets)), make([]uint32, len(g.Targets))
	added := make([]uint32, n) // how many of each node's edges its linkage has: those to the nodes before v
	var toNew []float64
	var edges uint32
	for v := range uint32(n) {
		if v%64 == 0 {
			report("comparing edges", int(v), n)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		similarity.load(v, added)
		for i, hinge := range g.Neighbors(v) {
			first, count := g.Offsets[hinge], added[hinge]
			toNew = toNew[:0]
			for _, u := range g.Targets[first : first+count] {
				toNew = append(toNew, similarity.to(u))
			}
			slinkAdd(pointers[first:first+count+1], toNew)
			added[hinge]++
			if hinge > v {
				edgeAt[g.Offsets[v]+uint32(i)], edgeAt[first+count] = edges, edges
				edges++
			}
		}
	}
	joins := make([]Join, 0, len(pointers))
	for v := range n {
		for arc := g.Offsets[v]; arc+1 < g.Offsets[v+1]; arc++ {
			joins = append(joins, Join{edgeAt[arc], edgeAt[g.Offsets[v]+pointers[arc].to], pointers[arc].similarity})
		}
	}
	return joins, nil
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

// A tanimoto compares one node's neighbourhood with those of lower nodes: a·b/(‖a‖² + ‖b‖² − a·b).
type tanimoto struct {
	g       *graph.Graph
	own     []float64 // each node's entry in its own neighbourhood
	squares []float64
	loaded  uint32
	dots    []float64 // with the loaded node
	touched []uint32
}

func newTanimoto(g *graph.Graph) *tanimoto {
	n := g.N()
	t := &tanimoto{g: g, own: make([]float64, n), squares: make([]float64, n), dots: make([]float64, n)}
	for v := range uint32(n) {
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			t.own[v] += g.Weight(arc)
			t.squares[v] += g.Weight(arc) * g.Weight(arc)
		}
		t.own[v] /= float64(max(g.Degree(v), 1))
		t.squares[v] += t.own[v] * t.own[v]
	}
	return t
}

// load prepares for comparisons with v, given how many of each node's neighbours are lower than v.
func (t *tanimoto) load(v uint32, lower []uint32) {
	g, dots := t.g, t.dots
	for _, u := range t.touched {
		dots[u] = 0
	}
	t.loaded, t.touched = v, append(t.touched[:0], g.Neighbors(v)...)
	for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
		via := g.Targets[arc]
		weight := g.Weight(arc)
		dots[via] += weight * (t.own[v] + t.own[via])
		first := g.Offsets[via]
		end := g.Offsets[via] + lower[via]
		for next := first; next < end; next++ {
			dots[g.Targets[next]] += weight * g.Weight(next)
		}
		t.touched = append(t.touched, g.Targets[first:end]...)
	}
}

func (t *tanimoto) to(u uint32) float64 {
	if t.dots[u] == 0 { // the squares of very light weights may be 0 too
		return 0
	}
	return t.dots[u] / (t.squares[t.loaded] + t.squares[u] - t.dots[u])
}
