package engine

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/alloc"
)

// In a signed graph the levels have arcs of both signs, and only the positive ones connect. The Potts model needs no
// more. Under modularity a node's skew is its hostility, and hostile nodes gain by being together even with no arc
// between them. So they also try the most hostile communities, and a community may be several connected pieces.

// signedLevel returns the arcs of both of g's layers, in units of the heaviest, and that weight.
func signedLevel(g *graph.Graph) (base *level[float64], unit float64) {
	layers := [...]*graph.Graph{g, g.Negative}
	for _, layer := range layers {
		for arc := range layer.Targets {
			unit = max(unit, layer.Weight(uint32(arc)))
		}
	}
	for _, loop := range g.Loops {
		unit = max(unit, loop)
	}
	if unit == 0 {
		unit = 1
	}
	arcs := len(g.Targets) + len(g.Negative.Targets)
	both := &graph.Graph{Offsets: alloc.Make[uint32](g.N() + 1), Targets: alloc.Make[uint32](arcs)[:0], Weights: alloc.Make[float64](arcs)[:0]}
	for v := range uint32(g.N()) {
		for i, signedUnit := range [...]float64{unit, -unit} {
			both.Targets = append(both.Targets, layers[i].Neighbors(v)...)
			for arc := layers[i].Offsets[v]; arc < layers[i].Offsets[v+1]; arc++ {
				both.Weights = append(both.Weights, layers[i].Weight(arc)/signedUnit)
			}
		}
		both.Offsets[v+1] = uint32(len(both.Targets))
	}
	return baseLevel(both, both.Weights), unit
}

func signedModularity(ctx context.Context, g *graph.Graph, resolution float64, s Settings) ([]cluster.Partition, error) {
	base, unit := signedLevel(g)
	base.mass, base.skew = alloc.Make[float64](g.N()), alloc.Make[float64](g.N())
	var positive, negative float64
	for v := range uint32(g.N()) {
		base.mass[v] = 2 * (g.Loop(v) / unit)
		for _, weight := range base.arcWeights(v) {
			base.mass[v] += max(weight, 0)
			base.skew[v] -= min(weight, 0)
		}
		positive, negative = positive+base.mass[v]/2, negative+base.skew[v]/2
	}
	signs := quadratic.NewSigns(positive, negative)
	for v := range base.mass {
		base.mass[v], base.skew[v] = signs.Figures(base.mass[v], base.skew[v])
	}
	s.Hostile = true
	return maximize(ctx, g, base, quadratic.ModularityPenalty(resolution, positive+negative), positive+negative, s)
}

func signedPotts(ctx context.Context, g *graph.Graph, resolution float64, s Settings) ([]cluster.Partition, error) {
	base, unit := signedLevel(g)
	base.mass = alloc.Filled[float64](g.N(), 1)
	return maximize(ctx, g, base, quadratic.PottsPenalty(resolution/unit), arcTotal(&graph.Graph{Weights: base.weights}), s)
}

// chooseWidely is choose for a hostile node, which may gain even where its tie is negative, or in the extra communities.
func (w *worker[W]) chooseWidely(
	node quadratic.Mover, neighbors []uint32, weights []W, label []uint32, barred uint32, extra []uint32,
) (best uint32, gain, tie float64) {
	w.scratch = resized(w.scratch, len(neighbors)+len(extra))
	labels, slots := w.scratch, w.slots
	lookUp(labels, neighbors, label)
	tally(slots, labels[:len(neighbors)], weights)
	copy(labels[len(neighbors):], extra)
	best, tie = barred, float64(slots[barred].tally)
	for _, c := range labels {
		if g := node.DirectedGain(float64(slots[c].tally), float64(slots[c].mass), w.skew[c]); g > gain && c != barred {
			best, gain = c, g
		}
	}
	for _, c := range labels {
		slots[c].tally = 0
	}
	return best, gain, tie
}

// regroup takes the place of absorb. The connected pieces move as wholes, starting from their communities. No community
// may then span parts of the graph that nothing joins, or keep a piece that gains nothing there.
func (q *quadraticObjective[W]) regroup(base *level[W], p pieces) (pieces, error) {
	base.parent = p.of
	l, err := q.contract(base, len(p.first))
	if err == nil {
		_, err = q.moveNodes(l, l.linkedNodes(q.active), false)
	}
	if err != nil {
		return pieces{}, err
	}
	parts := forest(identity(alloc.Make[uint32](l.n())))
	for v := range uint32(l.n()) {
		for _, u := range l.neighbors(v) {
			parts.union(u, v)
		}
	}
	w, numbers, sizes := q.workers[0], map[[2]uint32]uint32{}, alloc.Make[int](l.n())
	w.resetSlots(l.n())
	for v := range uint32(l.n()) {
		key := [2]uint32{l.label[v], parts.find(v)}
		if _, met := numbers[key]; !met {
			numbers[key] = uint32(len(numbers))
		}
		l.label[v] = numbers[key]
		w.add(l.label[v], l, v)
		sizes[l.label[v]]++
	}
	w.label = l.label
	for v, unused := uint32(0), uint32(len(numbers)); v < uint32(l.n()); v++ {
		own, node := l.label[v], l.mover(v, q.penalty)
		_, _, tie := w.choose(node, l.neighbors(v), l.arcWeights(v), l.label, own)
		if sizes[own] > 1 && node.DirectedGain(tie, float64(w.slots[own].mass-l.mass[v]), w.skew[own]-l.skew[v]) <= 0 {
			w.move(l, v, unused)
			sizes[own]--
			unused++
		}
	}
	groups := cluster.Renumber(l.label)
	first := groups.FirstNodes()
	lookUp(first, first, p.first)
	of := alloc.Make[uint32](len(p.of))
	lookUp(of, p.of, groups)
	return pieces{of, first}, nil
}
