package refine

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/sorted"
)

// quotient arranges the parts around a pivot. Part x forces part y if y is linked to just one of x and the pivot, as
// a module that holds those two must then hold y. The strong components of that relation form a chain, and each is
// what one module around the pivot adds to the next smaller.
type quotient struct {
	g      *graph.Graph
	parts  []uint32 // a node of each part, those linked to the pivot first
	near   uint32   // how many are linked to it
	number []uint32 // one above the place in parts of each node there, and otherwise 0
	// unseen leads from a part to the first from there on that the search has not met.
	unseen cluster.UnionFind
	stack  []visit
}

// visit is how far a search is with a part: through its node's arcs, and through the parts that it may have no arc to.
type visit struct{ part, arc, stranger uint32 }

// layers returns the strong components, innermost first, by Kosaraju's two searches.
func (q *quotient) layers(pivot uint32, parts []uint32) (layers [][]uint32) {
	q.parts, q.near = parts, 0
	for i, v := range parts {
		if sorted.Contains(q.g.Neighbors(pivot), v) {
			parts[i], parts[q.near] = parts[q.near], v
			q.near++
		}
	}
	for i, v := range parts {
		q.number[v] = uint32(i) + 1
	}
	var order []uint32
	q.unseen = cluster.NewUnionFind(len(parts) + 1)
	for _, v := range parts {
		order = q.search(order, v, false)
	}
	q.unseen = cluster.NewUnionFind(len(parts) + 1)
	for _, v := range slices.Backward(order) {
		if layer := q.search(nil, v, true); layer != nil {
			layers = append(layers, layer)
		}
	}
	for _, v := range parts {
		q.number[v] = 0
	}
	return layers
}

// search appends the unseen parts that start forces, or that force it, in the order in which it finishes with them.
func (q *quotient) search(finished []uint32, start uint32, forward bool) []uint32 {
	enter := func(part uint32) {
		q.unseen[part] = part + 1
		q.stack = append(q.stack, visit{part: part, arc: q.g.Offsets[q.parts[part]]})
	}
	if part := q.number[start] - 1; q.unseen[part] == part {
		enter(part)
	}
	for len(q.stack) > 0 {
		top := &q.stack[len(q.stack)-1]
		if part, found := q.next(top, forward); found {
			enter(part)
		} else {
			finished = append(finished, q.parts[top.part])
			q.stack = q.stack[:len(q.stack)-1]
		}
	}
	return finished
}

// next finds an unseen part one step on. A far part is forced by its neighbours, and a near one by all the others.
func (q *quotient) next(at *visit, forward bool) (part uint32, found bool) {
	v := q.parts[at.part]
	strangers := q.near
	if !forward {
		strangers = 0
		if at.part < q.near {
			strangers = uint32(len(q.parts))
		}
	}
	for ; at.arc < q.g.Offsets[v+1] && (forward || at.part >= q.near); at.arc++ {
		if number := q.number[q.g.Targets[at.arc]]; number > 0 {
			part = number - 1
			if q.unseen[part] == part && (!forward || part >= q.near) {
				return part, true
			}
		}
	}
	for ; ; at.stranger++ {
		at.stranger = q.unseen.Find(at.stranger)
		if at.stranger >= strangers {
			return 0, false
		}
		if !sorted.Contains(q.g.Neighbors(v), q.parts[at.stranger]) {
			return at.stranger, true
		}
	}
}
