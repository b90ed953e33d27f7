package engine

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/alloc"
)

func (q *quadraticObjective[W]) finish(base *level[W], p pieces) (pieces, error) {
	communities, err := q.renumber(base.label)
	if err == nil && q.Hostile && base.skew != nil {
		return q.regroup(base, p)
	}
	if err != nil || len(p.first) <= communities {
		return p, err
	}
	return q.absorb(base, p, communities), nil
}

// absorb lets each small piece join the neighbouring piece that gains most, if any does. Splitting the communities into
// connected pieces leaves crumbs, such as the leaves of a node that moved away. It overwrites p.
func (e *engine[W]) absorb(l *level[W], p pieces, communities int) pieces {
	w, count := e.workers[0], len(p.first)
	sizes := e.first[:count]
	clear(sizes)
	w.resetSlots(count)
	for v, piece := range p.of {
		sizes[piece]++
		w.add(piece, l, uint32(v))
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

	sets := forest(identity(alloc.Make[uint32](count)))
	into := identity(alloc.Make[uint32](count)) // the piece whose slot holds each set's mass, by the set's root
	for len(nodes) > 0 {
		piece := p.of[nodes[0]]
		members := nodes[:sizes[piece]]
		nodes = nodes[len(members):]
		w.targets, w.weights = w.targets[:0], w.weights[:0]
		for _, v := range members {
			weights := l.arcWeights(v)
			for i, u := range l.neighbors(v) {
				if root := sets.find(p.of[u]); into[root] != piece {
					w.targets, w.weights = append(w.targets, root), append(w.weights, weightAt(weights, i))
				}
			}
		}
		skew := 0.0
		if l.skew != nil {
			skew = w.skew[piece]
		}
		node := quadratic.NewMover(e.penalty, float64(w.slots[piece].mass), skew)
		if best, _, _ := w.choose(node, w.targets, w.weights, into, piece); best != piece {
			w.slots[best].mass += w.slots[piece].mass
			if l.skew != nil {
				w.skew[best] += skew
			}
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
