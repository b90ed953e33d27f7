package engine

import (
	"context"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// search returns nested partitions, of which the last maximises Σ_c [e_c − penalty·(Mass_c² − Skew_c²)].
func search[W weight](ctx context.Context, g *graph.Graph, base *level[W], penalty, total float64, s Settings) ([]cluster.Partition, error) {
	e := newEngine(ctx, base, s)
	e.penalty, e.total = penalty, total
	return e.search(g, base)
}

func (e *engine[W]) search(g *graph.Graph, base *level[W]) ([]cluster.Partition, error) {
	for pass := 1; ; pass++ {
		alone := pass == 1 && e.Start == nil
		levels, up, err := e.ascend(base, alone, e.Refine || !alone)
		if err != nil {
			return nil, err
		}
		down, err := e.descend(levels)
		if err != nil {
			return nil, err
		}
		if pass == e.passes(base) || !e.worthAnotherPass(base, up, down) {
			return e.hierarchy(connecting(g), levels)
		}
	}
}

// ascend moves nodes and contracts, level after level, until nothing merges. It returns the levels and the gain.
// Alone says that every node starts in a community of its own.
func (e *engine[W]) ascend(base *level[W], alone, refine bool) (levels []*level[W], total float64, err error) {
	e.numbers.reset()
	e.targets.reset()
	e.masses.reset()
	e.weights.reset()
	for l := base; ; {
		levels = append(levels, l)
		gain, err := e.moveNodes(l, identity(e.active[:l.n()]), alone)
		if err != nil {
			return nil, 0, err
		}
		total += gain
		e.report()
		count := e.renumber(l.label)
		if count == l.n() || alone && l.arcs >= smallArcs && gain < negligible*e.total {
			return levels, total, nil
		}

		l.parent = e.numbers.take(l.n())
		pieces := l.n()
		if refine && e.worthRefining(l, base) {
			if pieces, err = e.refine(l, count); err != nil {
				return nil, 0, err
			}
		}
		if l.n()-pieces <= (l.n()-count)/20 { // too few merged to make headway
			pieces = count
			copy(l.parent, l.label)
		}
		next, err := e.contract(l, pieces)
		if err != nil {
			return nil, 0, err
		}
		next.label = e.numbers.take(pieces)
		for v, piece := range l.parent {
			next.label[piece] = l.label[v]
		}
		l, alone = next, pieces == count
	}
}

// descend hands the communities down the levels, and at each lets the nodes on their borders move.
// It returns the gain of all but the lowest level.
func (e *engine[W]) descend(levels []*level[W]) (total float64, err error) {
	for i := len(levels) - 2; i >= 0; i-- {
		l, above := levels[i], levels[i+1]
		lookUp(l.label, l.parent, above.label)
		active, err := e.nearBorders(l, above)
		if err != nil {
			return 0, err
		}
		gain, err := e.moveNodes(l, active, false)
		if err != nil {
			return 0, err
		}
		if i > 0 {
			total += gain
		}
		e.report()
	}
	return total, nil
}

// nearBorders lists the nodes of l whose parents have a neighbour in another community.
func (e *engine[W]) nearBorders(l, above *level[W]) ([]uint32, error) {
	border, marks := make(bitset, words(above.n())), e.workers[0].marks
	err := e.eachRange(above.arcs, above.n(), func(from, to int) {
		for v := uint32(from); v < uint32(to); v++ {
			for _, u := range above.neighbors(v) {
				if above.label[u] != above.label[v] {
					border.add(v, true)
					break
				}
			}
		}
	})
	for i := range words(l.n()) {
		var word uint64
		for j, parent := range l.parent[64*i : min(64*i+64, l.n())] {
			word |= uint64(one(border.has(parent))) << (j % 64)
		}
		marks[i] = word
	}
	return marks[:words(l.n())].appendTo(e.active[:0]), err
}
