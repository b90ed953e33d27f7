package linkage

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/sorted"
)

// A tanimoto compares one node's neighbourhood with those of lower nodes: a·b/(‖a‖² + ‖b‖² − a·b).
type tanimoto struct {
	g       *graph.Graph
	own     []float64 // each node's entry in its own neighbourhood
	squares []float64
	loaded  uint32
	dots    []float64 // with the loaded node, not counting the hubs
	touched []uint32
	hubs    *hubs // may be nil

	others       []uint32
	similarities []float64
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

// load prepares for comparisons with v, given how many of each node's neighbours are lower than v: for a hub, 0.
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

// to returns the similarities of the loaded node to some others, until the next call. For a higher node it may give
// too little.
func (t *tanimoto) to(nodes []uint32) []float64 {
	similarities := slices.Grow(t.similarities[:0], len(nodes))[:len(nodes)]
	for i, u := range nodes {
		similarities[i] = t.dots[u]
	}
	if t.hubs != nil && t.hubs.near[t.loaded] != 0 {
		for i, u := range nodes {
			similarities[i] += t.hubs.dot(t.loaded, u)
		}
	}
	for i, dot := range similarities {
		if dot != 0 { // the squares of very light weights may be 0 too
			similarities[i] = dot / (t.squares[t.loaded] + t.squares[nodes[i]] - dot)
		}
	}
	t.similarities = similarities
	return similarities
}

// joinAtHubs appends the joins of the loaded node's edges to hubs: with those of the fronts, and with those of the
// nodes that have more in common with it than hubs.
func (t *tanimoto) joinAtHubs(joins []Join, edgeAt []uint32) []Join {
	h, v := t.hubs, t.loaded
	if h == nil || h.near[v] == 0 {
		return joins
	}
	t.others = h.appendFronts(t.others[:0], v)
	for _, u := range t.touched {
		if u < v && h.near[u]&h.near[v] != 0 {
			t.others = append(t.others, u)
		}
	}
	others := sorted.Set(t.others)
	for i, similarity := range t.to(others) {
		u := others[i]
		for set := h.near[u] & h.near[v]; set != 0 && u != v; set &= set - 1 {
			joins = append(joins, Join{edgeAt[h.arcTo(u, set)], edgeAt[h.arcTo(v, set)], similarity})
		}
	}
	return joins
}
