package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Edge is one edge of a graph to be built.
type Edge struct {
	Source, Target uint32
	Weight         float64
}

// New builds an undirected graph on n nodes.
func New(n int, edges []Edge) (*Graph, error) { return build(n, edges, false, false) }

// NewDirected builds a graph on n nodes that keeps the directions of its edges.
func NewDirected(n int, edges []Edge) (*Graph, error) { return build(n, edges, true, false) }

func build(n int, edges []Edge, directed, signed bool) (*Graph, error) {
	if n < 0 || int64(n) >= math.MaxUint32 || len(edges) > math.MaxInt32 {
		return nil, fmt.Errorf("a graph cannot have %d nodes and %d edges", n, len(edges))
	}
	g := &Graph{Offsets: alloc.Make[uint32](n + 1)}
	for i, e := range edges {
		switch {
		case int(max(e.Source, e.Target)) >= n:
			return nil, fmt.Errorf("edge %d joins %d and %d, but there are only %d nodes", i, e.Source, e.Target, n)
		case signed && !isFinite(e.Weight):
			return nil, fmt.Errorf("edge %d weighs %v, but a weight must be finite", i, e.Weight)
		case !signed && (e.Weight < 0 || !isFinite(e.Weight)):
			return nil, fmt.Errorf("edge %d weighs %v, but a weight must be finite and not negative", i, e.Weight)
		case e.Source != e.Target:
			g.Offsets[e.Source+1]++
			g.Offsets[e.Target+1]++
		default:
			if g.Loops == nil {
				g.Loops = alloc.Make[float64](n)
			}
			g.Loops[e.Source] += e.Weight
		}
	}
	for v := range n {
		g.Offsets[v+1] += g.Offsets[v]
	}
	g.mergeArcs(sortedArcs(g.Offsets, edges), directed)
	overflows := func(weight float64) bool { return !isFinite(weight) }
	if slices.ContainsFunc(g.Weights, overflows) || slices.ContainsFunc(g.Loops, overflows) {
		return nil, errors.New("the weights of some parallel edges add up to more than a float can hold")
	}
	return g, nil
}

func isFinite(weight float64) bool { return math.Abs(weight) <= math.MaxFloat64 }

type arc struct {
	target  uint32
	forward bool
	weight  float64
}

// sortedArcs groups the arcs by node, then transposes them, which leaves each node's arcs sorted.
func sortedArcs(offsets []uint32, edges []Edge) []arc {
	n := len(offsets) - 1
	grouped, sorted := alloc.Make[arc](offsets[n]), alloc.Make[arc](offsets[n])
	next := append([]uint32(nil), offsets...)
	place := func(arcs []arc, node uint32, a arc) {
		arcs[next[node]] = a
		next[node]++
	}
	for _, e := range edges {
		if e.Source != e.Target {
			place(grouped, e.Source, arc{e.Target, true, e.Weight})
			place(grouped, e.Target, arc{e.Source, false, e.Weight})
		}
	}
	copy(next, offsets)
	for v := range uint32(n) {
		for _, a := range grouped[offsets[v]:offsets[v+1]] {
			place(sorted, a.target, arc{v, !a.forward, a.weight})
		}
	}
	return sorted
}

// mergeArcs fills g from sorted arcs laid out by g.Offsets, adding up those with the same ends.
func (g *Graph) mergeArcs(arcs []arc, directed bool) {
	g.Targets, g.Weights = alloc.Make[uint32](len(arcs)), alloc.Make[float64](len(arcs))
	if directed {
		g.Forward = alloc.Make[float64](len(arcs))
	}
	var from, kept uint32
	for v := range g.N() {
		for _, a := range arcs[from:g.Offsets[v+1]] {
			if kept == g.Offsets[v] || g.Targets[kept-1] != a.target {
				g.Targets[kept] = a.target
				kept++
			}
			g.Weights[kept-1] += a.weight
			if directed && a.forward {
				g.Forward[kept-1] += a.weight
			}
		}
		from = g.Offsets[v+1]
		g.Offsets[v+1] = kept
	}
	g.Targets, g.Weights = g.Targets[:kept], g.Weights[:kept]
	if directed {
		g.Forward = g.Forward[:kept]
	}
	g.Weights = nilIfAllOne(g.Weights)
}
