package engine

import (
	"cmp"
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/planted"
	"github.com/cgdb/cgdb/internal/alloc"
)

// negligibleNats is a gain for each edge that is not worth another sweep.
const negligibleNats = 0.005

// Planted maximises the sum of a model's scores on a graph without loops, and returns connected communities. If nodes
// is set, it has each node's sums, so that one may stand for a whole community of a larger graph.
//
// Pieces are cut by modularity, as for the map equation. A fast search cuts none from the graph itself, and moves
// nothing on its way down.
func Planted(ctx context.Context, g *graph.Graph, nodes []planted.Group, model planted.Model, s Settings) (cluster.Partition, error) {
	base := baseLevel(g, g.Weights)
	base.mass, base.size = alloc.Make[float64](g.N()), alloc.Filled[float64](g.N(), 1)
	for v := range base.mass {
		base.mass[v] = g.Strength(uint32(v))
	}
	if nodes != nil {
		base.leak = alloc.Make[float64](g.N())
		for v, node := range nodes {
			base.mass[v], base.size[v], base.leak[v] = node.Volume, node.Size, node.Volume-2*node.Inner-base.mass[v]
		}
	}
	s.Refine, s.Levels = true, false
	e := newEngine(ctx, base, s)
	e.objective, e.total, e.penalty = &plantedObjective{engine: e, model: model}, arcTotal(g), 1/(2*model.Volume)
	e.effort = effort{refinesBase: !s.Fast}
	levels, err := e.search(g, base)
	if err != nil {
		return nil, err
	}
	return levels[0], nil
}

// plantedObjective moves nodes by a planted partition model, on one thread.
type plantedObjective struct {
	*engine[float64]
	model   planted.Model
	nodes   []planted.Group // of the level, each on its own
	groups  []planted.Scored
	tallies []float64 // by group; 0 between visits
	vacant  []uint32
	// lastLevel is the number of nodes of the level before.
	lastLevel int
}

func (c *plantedObjective) finish(_ *level[float64], p pieces) (pieces, error) { return p, nil }

// moveNodes counts its gain in nats.
func (c *plantedObjective) moveNodes(l *level[float64], active []uint32, alone bool) (float64, error) {
	// Where communities are small, each further level would merge a handful of them, at the cost of a sweep over all.
	const leastShrinkage = 1.0 / 16
	n, last := float64(l.n()), float64(cmp.Or(c.lastLevel, math.MaxInt))
	c.lastLevel = l.n()
	if stalled, descending := alone && n > (1-leastShrinkage)*last, n > last; len(active) == 0 || stalled || descending && c.Fast {
		return 0, nil
	}
	c.look(l)
	return c.sweepInTurn(l, active, l.work() < cachedWork, negligibleNats*float64(l.arcs)/2, func(w *worker[float64], batch []uint32) (gain float64) {
		for _, v := range batch {
			gain += c.visit(w, l, v)
		}
		return gain
	})
}

// look sums up the level's nodes and groups.
func (c *plantedObjective) look(l *level[float64]) {
	c.nodes, c.groups, c.tallies = resized(c.nodes, l.n()), resized(c.groups, l.n()), resized(c.tallies, l.n())
	clear(c.groups)
	for v, own := range l.label {
		cut, inner := l.ties(uint32(v))
		c.nodes[v] = planted.Group{Size: l.size[v], Volume: l.mass[v], Inner: (l.mass[v] - cut) / 2}
		c.groups[own].Group = c.groups[own].With(c.nodes[v], inner/2)
	}
	c.vacant = c.vacant[:0]
	for i := range c.groups {
		if c.groups[i].Size == 0 {
			c.vacant = append(c.vacant, uint32(i))
		} else {
			c.groups[i] = c.model.Scored(c.groups[i].Group)
		}
	}
}

// visit moves v to the group that looks best, or to a new one, if that gains. It returns the gain.
func (c *plantedObjective) visit(w *worker[float64], l *level[float64], v uint32) float64 {
	neighbors, weights, groups, tallies := l.neighbors(v), l.arcWeights(v), c.groups, c.tallies
	w.scratch = resized(w.scratch, len(neighbors))
	labels, own := w.scratch, l.label[v]
	lookUp(labels, neighbors, l.label)
	for i, label := range labels {
		tallies[label] += weightAt(weights, i)
	}
	ownTie := tallies[own]
	tallies[own] = 0
	w.targets, w.weights = w.targets[:0], w.weights[:0]
	for _, label := range labels {
		if tallies[label] > planted.LeastTie*ownTie {
			w.targets, w.weights = append(w.targets, label), append(w.weights, tallies[label])
		}
		tallies[label] = 0
	}
	if len(w.targets) == 0 && l.size[v] == 1 { // a single node is better off with its neighbours than alone
		return 0
	}
	var target *planted.Scored
	node, best, bestTie, most := c.model.Scored(c.nodes[v]), own, 0.0, math.Inf(-1)
	for i, label := range w.targets {
		if estimate := planted.Estimate(&node, &groups[label], w.weights[i]); estimate > most {
			best, bestTie, most, target = label, w.weights[i], estimate, &groups[label]
		}
	}
	gain, alone := c.model.Move(&node, &groups[own], ownTie, target, bestTie)
	if gain == 0 {
		return 0
	}
	if alone {
		best, bestTie, c.vacant = c.vacant[len(c.vacant)-1], 0, c.vacant[:len(c.vacant)-1]
	}
	groups[own], groups[best] = c.model.Scored(groups[own].Without(node.Group, ownTie)), c.model.Scored(groups[best].With(node.Group, bestTie))
	if groups[own].Size == 0 {
		c.vacant = append(c.vacant, own)
	}
	l.label[v] = best
	w.marks.addOutside(neighbors, labels, best)
	return gain
}
