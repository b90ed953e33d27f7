package engine

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// search returns nested partitions, of which the last is the best that it found.
func (e *engine[W]) search(g *graph.Graph, base *level[W]) ([]cluster.Partition, error) {
	defer e.threads.Close()
	alone := e.Start == nil
	levels, up, err := e.ascend(base, base.linkedNodes(e.active), alone, e.Refine || !alone)
	if err != nil {
		return nil, err
	}
	from := e.cycleStart(levels)
	gain, err := e.descend(levels[from:])
	if err != nil {
		return nil, err
	}
	if e.distrustsStart {
		gain += up
	}
	for cycle := 0; cycle < e.cycles && from < len(levels)-1 && gain > e.leastCycleGain*e.total; cycle++ {
		if from == 0 {
			e.forgetLevels()
		}
		upper, up, err := e.ascend(levels[from], nil, false, true) // its nodes have just moved
		if err != nil {
			return nil, err
		}
		down, err := e.descend(upper)
		if err != nil {
			return nil, err
		}
		levels, gain = append(levels[:from], upper...), up+down
	}
	if _, err := e.descend(levels[:from+1]); err != nil {
		return nil, err
	}
	return e.hierarchy(connecting(g), levels)
}

func (e *engine[W]) cycleStart(levels []*level[W]) (from int) {
	most := max(smallWork, int(e.cycleShare*float64(e.baseWork)))
	for from < len(levels)-1 && levels[from].work() > most {
		from++
	}
	return from
}

// forgetLevels frees the memory of all the levels above the graph itself, for others.
func (e *engine[W]) forgetLevels() {
	e.numbers.reset()
	e.targets.reset()
	e.masses.reset()
	e.weights.reset()
}

// ascend moves nodes and contracts, level after level, until nothing merges. It returns the levels and the gain.
// The first level starts with its active nodes. Alone says that each is in a community of its own.
func (e *engine[W]) ascend(l *level[W], active []uint32, alone, refine bool) (levels []*level[W], total float64, err error) {
	for {
		levels = append(levels, l)
		gain, err := e.objective.moveNodes(l, active, alone)
		if err != nil {
			return nil, 0, err
		}
		total += gain
		e.report()
		count, err := e.renumber(l.label)
		if err != nil {
			return nil, 0, err
		}
		if count == l.n() {
			return levels, total, nil
		}
		pieces, err := e.chooseParents(l, count, refine && e.worthRefining(l, len(levels) == 1))
		if err != nil {
			return nil, 0, err
		}
		next, err := e.contract(l, pieces)
		if err != nil {
			return nil, 0, err
		}
		next.inside = l.inside + gain
		l, active, alone = next, next.linkedNodes(e.active), pieces == count
	}
}

// chooseParents groups the nodes into the pieces of their count communities, or else into those, and returns how many.
func (e *engine[W]) chooseParents(l *level[W], count int, refine bool) (int, error) {
	l.parent = e.numbers.take(l.n())
	if refine {
		const leastHeadway = 20 // pieces must make one in so many of the merges that the communities would
		pieces, err := e.refine(l, count)
		if err != nil || leastHeadway*(l.n()-pieces) > l.n()-count {
			return pieces, err
		}
	}
	copy(l.parent, l.label)
	return count, nil
}

// descend hands the communities down the levels, and at each lets the nodes on their borders move. It returns the gain.
func (e *engine[W]) descend(levels []*level[W]) (total float64, err error) {
	for i := len(levels) - 2; i >= 0; i-- {
		active, err := e.inherit(levels[i], levels[i+1])
		if err != nil {
			return 0, err
		}
		gain, err := e.objective.moveNodes(levels[i], active, false)
		if err != nil {
			return 0, err
		}
		total += gain
		e.report()
	}
	return total, nil
}

// inherit gives each node of l its parent's community. It lists the nodes whose parents have a neighbour in another.
func (e *engine[W]) inherit(l, above *level[W]) ([]uint32, error) {
	border := make(bitset, words(above.n()))
	err := e.eachRange(above.work(), above.n(), func(_ *worker[W], from, to int) {
		for v := uint32(from); v < uint32(to); v++ {
			for _, u := range above.neighbors(v) {
				if above.label[u] != above.label[v] {
					border.add(v, true)
					break
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return e.selectNodes(l.work(), l.n(), func(picked []uint32, from, to int) []uint32 {
		lookUp(l.label[from:to], l.parent[from:to], above.label)
		picked = picked[:to-from]
		count := 0
		for i, parent := range l.parent[from:to] {
			picked[count] = uint32(from + i)
			count += int(one(border.has(parent)))
		}
		return picked[:count]
	})
}
