package engine

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

func search[W weight](ctx context.Context, g *graph.Graph, base *level[W], penalty, total float64, settings Settings) ([]cluster.Partition, error) {
	e := newEngine(ctx, base, settings)
	e.penalty, e.total = penalty, total
	label := allocate[uint32](base.n())
	if settings.Start == nil {
		identity(label)
	}
	copy(label, settings.Start)

	passes := 1
	if e.Refine || e.Start != nil {
		passes = 2
	}
	if base.arcs < smallArcs {
		passes += 1
	}
	for pass := 1; ; pass++ {
		e.fresh = pass == 1 && e.Start == nil
		levels, labels, gain, err := e.pass(base, label, e.Refine || !e.fresh)
		if err != nil {
			return nil, err
		}
		if pass == passes || gain <= 0.001*total {
			return e.hierarchy(g, levels, labels)
		}
	}
}

var smallArcs = 1 << 19

// pass improves label by going up and down once. It returns the levels, the final communities of their nodes, and a gain.
func (e *engine[W]) pass(base *level[W], label []uint32, refine bool) ([]*level[W], [][]uint32, float64, error) {
	e.numbers.reset()
	e.targets.reset()
	e.masses.reset()
	e.weights.reset()
	levels, labels := []*level[W]{base}, [][]uint32{label}
	late := 0.0
	for l := base; ; {
		tolerance := e.tolerance(l)
		gain, err := e.moveNodes(l, label, identity(e.active[:l.n()]), tolerance)
		if err != nil {
			return nil, nil, 0, err
		}
		if !e.fresh && l == base || len(levels) > 1 && refine {
			late += gain
		}
		e.report()
		count := e.renumber(label)
		if count == l.n() {
			break
		}
		l.parent = e.numbers.take(l.n())
		pieces := l.n()
		if refine && (l == base || e.Start != nil || l.arcs < max(serialArcs, base.arcs/4) || gain > 0.0002*e.total) {
			if pieces, err = e.refine(l, label, count); err != nil {
				return nil, nil, 0, err
			}
		}
		if 20*(pieces-count) > 19*(l.n()-count) {
			pieces = count
			copy(l.parent, label)
		}
		e.fresh = pieces == count
		above := e.numbers.take(pieces)
		for v, piece := range l.parent {
			above[piece] = label[v]
		}
		if l, err = e.contract(l, pieces); err != nil {
			return nil, nil, 0, err
		}
		label = above
		levels, labels = append(levels, l), append(labels, label)
	}
	e.fresh = false
	for i := len(levels) - 2; i >= 0; i-- {
		l, label := levels[i], labels[i]
		border, err := e.border(levels[i+1], labels[i+1])
		if err != nil {
			return nil, nil, 0, err
		}
		active, count := e.active[:l.n()], uint32(0)
		for v, parent := range l.parent {
			label[v] = labels[i+1][parent]
			active[count] = uint32(v)
			count += border[parent]
		}
		gain, err := e.moveNodes(l, label, active[:count], e.tolerance(l)*1)
		if err != nil {
			return nil, nil, 0, err
		}
		late += gain
		e.report()
	}
	return levels, labels, late, nil
}

// tolerance is the gain that makes another sweep of a level worth its cost.
func (e *engine[W]) tolerance(l *level[W]) float64 {
	return e.total * tol * min(float64(l.arcs)/(1<<21), 1)
}

var tol = 0.005

// border returns 1 for each node that has a neighbour in another community, and 0 for the rest.
func (e *engine[W]) border(l *level[W], label []uint32) ([]uint32, error) {
	border := e.members[:l.n()]
	return border, e.each(l.arcs, (l.n()+nodesPerTask-1)/nodesPerTask, func(_ *worker[W], task int) {
		for v := task * nodesPerTask; v < min((task+1)*nodesPerTask, l.n()); v++ {
			border[v] = 0
			for _, u := range l.neighbors(uint32(v)) {
				if label[u] != label[v] {
					border[v] = 1
					break
				}
			}
		}
	})
}
