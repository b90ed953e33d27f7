package local

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Graph is a graph that is read a node at a time.
type Graph interface {
	// Row appends a node's arcs to dst, and also returns the weight of its loops.
	Row(dst []graph.Arc, node uint32) (arcs []graph.Arc, loop float64)
	// Volume returns the sum of all strengths, or an estimate of it.
	Volume() float64
}

// InMemory returns g as a [Graph].
func InMemory(g *graph.Graph) Graph { return inMemory{g, metric.Volume(g)} }

type inMemory struct {
	g      *graph.Graph
	volume float64
}

func (m inMemory) Volume() float64 { return m.volume }

func (m inMemory) Row(dst []graph.Arc, v uint32) ([]graph.Arc, float64) {
	for arc := m.g.Offsets[v]; arc < m.g.Offsets[v+1]; arc++ {
		dst = append(dst, graph.Arc{Target: m.g.Targets[arc], Weight: m.g.Weight(arc)})
	}
	return dst, m.g.Loop(v)
}

// region is the part of a graph that a search has met. Reading a node is what costs, so the searches put it off.
type region struct {
	g      Graph
	volume float64
	starts int     // how many of the first nodes are the start
	nodes  []*node // in the order met
	byID   map[uint32]*node
	row    []graph.Arc
}

type node struct {
	id                   uint32
	read, queued, member bool
	// These are set once it is read.
	arcs           []arc
	loop, strength float64

	rank, residual float64
	inside         float64 // its weight to the members, without its loops
}

type arc struct {
	to     *node // nil until the arc is followed, so that a search pays little for a hub that it only looks at
	target uint32
	weight float64
}

func explore(g Graph, start []uint32) *region {
	r := &region{g: g, volume: g.Volume(), byID: map[uint32]*node{}}
	for _, id := range start {
		r.meet(id)
	}
	r.starts = len(r.nodes)
	for _, v := range r.nodes {
		r.read(v)
		r.followAll(v)
	}
	return r
}

func (r *region) meet(id uint32) *node {
	v := r.byID[id]
	if v == nil {
		v = &node{id: id}
		r.byID[id] = v
		r.nodes = append(r.nodes, v)
	}
	return v
}

func (r *region) read(v *node) {
	if v.read {
		return
	}
	r.row, v.loop = r.g.Row(r.row[:0], v.id)
	v.read = true
	v.strength = 2 * v.loop
	v.arcs = alloc.Make[arc](len(r.row))[:0]
	for _, a := range r.row {
		if a.Weight > 0 {
			v.arcs = append(v.arcs, arc{target: a.Target, weight: a.Weight})
			v.strength += a.Weight
		}
	}
}

func (r *region) follow(a *arc) *node {
	if a.to == nil {
		a.to = r.meet(a.target)
	}
	return a.to
}

func (r *region) followAll(v *node) {
	for i := range v.arcs {
		r.follow(&v.arcs[i])
	}
}

// setMember moves a node, whose arcs must all lead somewhere, into or out of the set.
func (v *node) setMember(member bool) {
	sign := -1.0
	v.member = member
	if member {
		sign = 1
	}
	for _, a := range v.arcs {
		a.to.inside += sign * a.weight
	}
}

func (v *node) shareInside() float64 {
	if v.strength == 0 {
		return 1
	}
	return min((v.inside+2*v.loop)/v.strength, 1)
}

// ranked ends the search. It returns the start nodes, and then the others that have been read by their rank for their
// strength. One node stands for all that were never met.
func (r *region) ranked() []*node {
	order := slices.DeleteFunc(slices.Clone(r.nodes), func(v *node) bool { return !v.read })
	beyond := &node{}
	for _, v := range order {
		for i, a := range v.arcs {
			if a.to == nil {
				v.arcs[i].to = cmp.Or(r.byID[a.target], beyond)
			}
		}
	}
	slices.SortStableFunc(order[r.starts:], func(a, b *node) int { return cmp.Compare(b.rank/b.strength, a.rank/a.strength) })
	return order
}

// sweep makes some nodes the members, one by one, and measures each prefix. It returns the figures of them all.
func (r *region) sweep(order []*node, visit func(size int, volume, conductance float64)) (cut, volume float64) {
	for _, v := range r.nodes {
		v.member, v.inside = false, 0
	}
	leaving := 0 // counts the arcs of the cut, so that rounding cannot hide that there are none
	for i, v := range order {
		for _, a := range v.arcs {
			if a.to.member {
				cut, leaving = cut-a.weight, leaving-1
			} else {
				cut, leaving = cut+a.weight, leaving+1
			}
		}
		if leaving == 0 || cut < 0 {
			cut = 0
		}
		v.setMember(true)
		volume += v.strength
		visit(i+1, volume, metric.Conductance(cut, volume, r.volume))
	}
	return cut, volume
}

// mostOfGraph bounds a community's share of the volume. Conductance measures the smaller side, so without it the best
// set is often all but some distant twig.
const mostOfGraph = 0.75

// bestSet takes the best prefix, and then moves single nodes in or out while that lowers the conductance. Any ranking
// puts the start's outside neighbours early, and this is what sheds them. Only nodes in order may join.
func (r *region) bestSet(order []*node, maxSize int, slack float64) []*node {
	prefix := r.bestPrefix(order, maxSize, slack)
	size := len(prefix)
	cut, volume := r.sweep(prefix, func(int, float64, float64) {})
	const mostPasses = 20
	for pass, moved := 0, true; moved && pass < mostPasses; pass++ {
		moved = false
		for _, v := range order[r.starts:] {
			sign := 1.0
			if v.member {
				sign = -1
			} else if size >= maxSize || (volume+v.strength)/r.volume > mostOfGraph {
				continue
			}
			newCut := max(cut+sign*(v.strength-2*(v.loop+v.inside)), 0)
			newVolume := volume + sign*v.strength
			if metric.Conductance(newCut, newVolume, r.volume) < metric.Conductance(cut, volume, r.volume)*(1-rounding) {
				v.setMember(!v.member)
				cut = newCut
				volume = newVolume
				size += int(sign)
				moved = true
			}
		}
	}
	return slices.DeleteFunc(order, func(v *node) bool { return !v.member })
}

// bestPrefix returns the first prefix that has the start nodes and the least conductance, give or take a share of it.
func (r *region) bestPrefix(order []*node, maxSize int, slack float64) []*node {
	order = order[:min(len(order), max(maxSize, r.starts))]
	conductances := alloc.Filled[float64](len(order)+1, math.Inf(1))
	r.sweep(order, func(size int, volume, conductance float64) {
		if size >= r.starts && volume/r.volume <= mostOfGraph && !math.IsNaN(conductance) {
			conductances[size] = conductance
		}
	})
	enough := slices.Min(conductances) * (1 + slack)
	return order[:max(r.starts, slices.IndexFunc(conductances, func(c float64) bool { return c <= enough }))]
}

// rounding is the relative difference below which two sums tie.
const rounding = 1e-9
