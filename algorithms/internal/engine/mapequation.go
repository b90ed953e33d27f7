package engine

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/flow"
)

// negligible is a share of the code length that is not worth another sweep or cycle.
const negligible = 1e-4

// MapEquation minimises the length of the network's two-level code, and returns connected modules.
//
// Pieces are cut by modularity, which is cheap; only the moves of nodes and pieces go by the map equation.
func MapEquation(ctx context.Context, network *flow.Network, s Settings) (cluster.Partition, error) {
	g, total := network.Graph, network.Total()
	base := baseLevel(g, g.Weights)
	base.mass, base.skew, base.leak = network.Rate, network.Skew, network.Leak
	s.Refine, s.Levels = true, false
	e := newEngine(ctx, base, s)
	e.objective, e.total = &mapObjective{engine: e, other: network.Other}, network.FlatLength()
	e.effort = effort{refinesBase: true, cycles: 7, cycleShare: 1, leastCycleGain: negligible, distrustsStart: true}
	if total > 0 {
		e.penalty = 1 / (2 * total)
	}
	levels, err := e.search(g, base)
	if err != nil {
		return nil, err
	}
	return levels[0], nil
}

// mapObjective moves nodes by the map equation. It uses one thread, because the flow out of a module is only known if
// neighbours move one at a time.
type mapObjective struct {
	*engine[float64]
	other   float64
	nodes   []flow.Module // of the level, each on its own
	modules []module
	vacant  []uint32
	entries float64 // the use of the index code book
}

type module struct {
	flow.Module
	cost, tally float64
	size        int
}

func (c *mapObjective) finish(_ *level[float64], p pieces) (pieces, error) { return p, nil }

// moveNodes counts the fall in code length as the gain.
func (c *mapObjective) moveNodes(l *level[float64], active []uint32, _ bool) (float64, error) {
	if len(active) == 0 {
		return 0, nil
	}
	c.look(l)
	least := c.total * min(float64(l.arcs)/(1<<21), 1) * negligible
	return c.sweepInTurn(l, active, true, least, func(w *worker[float64], batch []uint32) (gain float64) {
		if l.work() >= cachedWork {
			for _, label := range w.batch.labels {
				w.batch.sink += uint32(c.modules[label].size) // to warm the cache
			}
		}
		for _, v := range batch {
			gain += c.visit(w, l, v)
		}
		return gain
	})
}

// look sums up the level's nodes and modules.
func (c *mapObjective) look(l *level[float64]) {
	c.nodes, c.modules = resized(c.nodes, l.n()), resized(c.modules, l.n())
	clear(c.modules)
	for v, own := range l.label {
		cut, inner := l.ties(uint32(v))
		node := flow.Module{Rate: l.mass[v], Cut: cut}
		if l.skew != nil {
			node.Skew = l.skew[v]
		}
		m := &c.modules[own]
		c.nodes[v], m.Module, m.size = node, m.With(node, inner/2), m.size+1
	}
	c.entries, c.vacant = c.other, c.vacant[:0]
	for i := range c.modules {
		m := &c.modules[i]
		m.cost = m.Cost()
		c.entries += m.Entry()
		if m.size == 0 {
			c.vacant = append(c.vacant, uint32(i))
		}
	}
}

// visit moves v to the module that shortens the code most, if any does, and returns by how much.
func (c *mapObjective) visit(w *worker[float64], l *level[float64], v uint32) float64 {
	neighbors, weights, modules := l.neighbors(v), l.arcWeights(v), c.modules
	w.scratch = resized(w.scratch, len(neighbors)+1)
	labels := w.scratch[:len(neighbors)]
	lookUp(labels, neighbors, l.label)
	for i, label := range labels {
		modules[label].tally += weightAt(weights, i)
	}
	node, own := c.nodes[v], &modules[l.label[v]]
	mover := flow.NewMover(node, own.Module, own.cost, own.tally, own.size == 1, c.entries)
	if own.size > 1 && len(c.vacant) > 0 {
		labels = append(labels, c.vacant[len(c.vacant)-1])
	}
	own.tally = 0
	best, shortest := l.label[v], mover.Stay-mover.Rounding
	var joined flow.Module
	for _, label := range labels {
		m := &modules[label]
		if m.tally == 0 && m.size > 0 {
			continue
		}
		with := m.With(node, m.tally)
		m.tally = 0
		if length := mover.Length(m.Module, m.cost, with); length < shortest {
			best, shortest, joined = label, length, with
		}
	}
	if best == l.label[v] {
		return 0
	}

	to := &modules[best]
	if to.size == 0 {
		c.vacant = c.vacant[:len(c.vacant)-1]
	}
	if own.size == 1 {
		c.vacant = append(c.vacant, l.label[v])
	}
	c.entries = mover.Entries + joined.Entry() - to.Entry()
	*own, *to = module{Module: mover.Left, cost: mover.LeftCost, size: own.size - 1}, module{Module: joined, cost: joined.Cost(), size: to.size + 1}
	l.label[v] = best
	w.marks.addOutside(neighbors, labels, best)
	return mover.Stay - shortest
}
