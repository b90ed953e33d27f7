package engine

import (
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// shrinkage is how many times fewer nodes than the one before a level must have to be worth reporting.
const shrinkage = 4

// hierarchy turns the levels of a pass into nested partitions of connected communities, finest first. The last is the
// final labels, split where they are not connected.
func (e *engine[W]) hierarchy(g *graph.Graph, levels []*level[W]) ([]cluster.Partition, error) {
	var nested []cluster.Partition
	var last pieces
	top := len(levels) - 1
	for _, i := range append(e.finerLevels(levels), top) {
		next, err := e.coarsen(g, last, levels[:i+1], i == top)
		if err != nil {
			return nil, err
		}
		if i == top {
			if next, err = e.objective.finish(levels[0], next); err != nil {
				return nil, err
			}
		}
		if nested == nil || len(next.first) < len(last.first) {
			nested, last = append(nested, next.of), next
		}
	}
	return nested, nil
}

// finerLevels returns the levels below the top that are worth reporting.
func (e *engine[W]) finerLevels(levels []*level[W]) (kept []int) {
	if !e.Levels {
		return nil
	}
	// Nodes that last to the top, such as those of small components, do not count toward the shrinkage.
	lasting := levels[len(levels)-1].n()
	below, coarsest := levels[0].n()-lasting, 0
	for i := 1; i < len(levels)-1 && levels[i].n()-lasting >= lasting/2; i++ {
		if n := levels[i].n() - lasting; n <= below/shrinkage || i == 1 && levels[0].work() < cachedWork {
			kept, below = append(kept, i), n
		}
		coarsest = i
	}
	if kept == nil && coarsest > 0 {
		return []int{coarsest}
	}
	return kept
}

// coarsen returns the connected pieces of the nodes of the last of the levels. Each of the finer pieces, if there are
// any, stays whole and goes with its first node.
func (e *engine[W]) coarsen(g *graph.Graph, finer pieces, levels []*level[W], final bool) (pieces, error) {
	workers := len(e.team(len(g.Targets)))
	nodes := finer.first
	if nodes == nil {
		if final {
			return split(e.ctx, g, levels[0].label, workers)
		}
		nodes = identity(e.active[:g.N()])
	}
	group := e.members[:len(nodes)]
	err := e.eachRange(len(nodes), len(nodes), func(_ *worker[W], from, to int) {
		if final {
			lookUp(group[from:to], nodes[from:to], levels[0].label)
		} else {
			homes(group[from:to], nodes[from:to], levels)
		}
	})
	switch {
	case err != nil:
		return pieces{}, err
	case finer.first == nil:
		return split(e.ctx, g, group, workers)
	}
	return finer.join(e.ctx, g, group, hugepage.Make[uint32](g.N()), workers)
}

// homes gives each of the nodes its ancestor in the last of the levels. A node that left its ancestor's community on
// the way down takes the ancestor of a neighbour that is at home in the new one, or else a number beyond the level's.
func homes[W weight](home, nodes []uint32, levels []*level[W]) {
	base, top, below := levels[0], levels[len(levels)-1], levels[:len(levels)-1]
	copy(home, nodes)
	for _, l := range below {
		lookUp(home, home, l.parent)
	}
	for i, v := range nodes {
		community := base.label[v]
		if top.label[home[i]] == community {
			continue
		}
		home[i] = uint32(top.n()) + community
		for _, u := range base.neighbors(v) {
			if base.label[u] != community {
				continue
			}
			for _, l := range below {
				u = l.parent[u]
			}
			if top.label[u] == community {
				home[i] = u
				break
			}
		}
	}
}
