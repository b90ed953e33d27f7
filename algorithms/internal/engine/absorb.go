package engine

import (
	"cmp"
	"slices"
)

// absorb lets each small piece join the neighbouring piece that gains most, if any does. Splitting the communities into
// connected pieces leaves crumbs, such as the leaves of a node that moved away. It overwrites p.
func (e *engine[W]) absorb(l *level[W], p pieces, communities int) pieces {
	w, count := e.workers[0], len(p.first)
	sizes := e.first[:count]
	clear(sizes)
	clear(w.slots[:count])
	for v, piece := range p.of {
		sizes[piece]++
		w.slots[piece].mass += l.mass[v]
	}
	if l.skew != nil {
		clear(w.skew[:count])
		for v, piece := range p.of {
			w.skew[piece] += l.skew[v]
		}
	}
	// Small is against the mean community, and the more pieces broke off, the more are worth a look.
	broken := float64(count-communities) / float64(count)
	crumb, nodes := uint32(max(3, max(broken*broken, 1.0/16)*float64(l.n()/communities))), e.active[:0]
	for v, piece := range p.of {
		if sizes[piece] <= crumb {
			nodes = append(nodes, uint32(v))
		}
	}
	slices.SortStableFunc(nodes, func(u, v uint32) int { return cmp.Compare(p.of[u], p.of[v]) })

	sets := forest(identity(make([]uint32, count)))
	into := identity(make([]uint32, count)) // the piece whose slot holds each set's mass, by the set's root
	for len(nodes) > 0 {
		piece := p.of[nodes[0]]
		members := nodes[:sizes[piece]]
		nodes = nodes[len(members):]
		w.targets, w.weights = w.targets[:0], w.weights[:0]
		for _, v := range members {
			weights := l.arcWeights(v)
			for i, u := range l.neighbors(v) {
				if other := into[sets.find(p.of[u])]; other != piece {
					w.targets, w.weights = append(w.targets, other), append(w.weights, weightAt(weights, i))
				}
			}
		}
		node := w.alone(piece)
		if best, _, _ := w.choose(node, w.targets, w.weights, e.penalty, piece); best != piece {
			w.add(best, node)
			into[sets.union(piece, best)] = best
		}
	}
	first := sets.number()
	lookUp(first, first, p.first)
	if len(first) < count {
		lookUp(p.of, p.of, sets)
	}
	return pieces{p.of, first}
}
