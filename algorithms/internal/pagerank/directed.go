package pagerank

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/hugepage"
)

// solveDirected solves the strongly connected components in turn, upstream first. A node on no cycle is so read once,
// and a small trap, which settles slowly, does not keep the sweeps of the rest going.
func (w walk) solveDirected(ctx context.Context) ([]float64, error) {
	d := directedWalk{
		walk: w, arrivals: w.arrivals(), visits: alloc.Make[float64](w.N()), carried: alloc.Make[float64](w.N()), place: alloc.Make[uint32](w.N()),
	}
	for members := range d.arrivals.strongComponents() {
		if len(members) > 1 {
			if err := d.solve(ctx, members); err != nil {
				return nil, err
			}
			continue
		}
		v := members[0]
		alone := w.node(v)
		d.visits[v] = (d.arrivals.dot(v, d.carried) + w.restart[v]) * alone.stay
		d.carried[v] = d.visits[v] * alone.perWeight
	}
	return d.visits, ctx.Err()
}

type directedWalk struct {
	walk
	arrivals *rows
	visits   []float64
	carried  []float64 // by a unit of weight that leaves each node; 0 until the node is solved
	place    []uint32  // one more than each node's place in the component that is being solved, or 0
}

// node holds the figures of one node of a component.
type node struct {
	perWeight float64 // what a unit of weight carries away, for each visit
	stay      float64 // how many visits its loops make of each arrival
	ending    float64 // the share of its visits after which the walk restarts or leaves the component
	entering  float64 // the visits that restarts and other components bring
	visits    float64
}

func (w walk) node(v uint32) node {
	out := w.OutStrength(v)
	if out < leastStrength {
		return node{stay: 1, ending: 1}
	}
	leaving := 1 - w.damping*w.Loop(v)/out
	return node{perWeight: w.damping / out, stay: 1 / leaving, ending: leaving}
}

// solve sweeps over a component, and sets each node's visits from those of the nodes that point to it. A node sees this
// sweep's figures in its own block and the last sweep's elsewhere, so threads cannot change the answer. Each sweep lets in
// as many walks as ended in the last, which removes the slowest part of the error.
func (d *directedWalk) solve(ctx context.Context, members []uint32) error {
	const mostBlocks = 4 // more could use more threads, but would see fewer fresh figures
	nodes, inner, entering := d.isolate(members)
	if entering < leastStrength { // as good as never reached
		return nil
	}
	n := uint32(len(members))
	cuts, order, carried := cut(inner.offsets, mostBlocks), alloc.Make[uint32](n), hugepage.Make[float64](2*len(members))
	last, fresh, scale := carried[:n], carried[n:], 1.0
	prepare := func(from, to uint32) (float64, float64) {
		inner.byLength(order[from:to], from)
		columns := inner.columns[inner.offsets[from]:inner.offsets[to]]
		for i, u := range columns {
			columns[i] += n * uint32(bit.Of(u-from < to-from))
		}
		// The sweeps read the nodes straight through.
		unsorted := slices.Clone(nodes[from:to])
		for i, v := range order[from:to] {
			nodes[from+uint32(i)] = unsorted[v-from]
		}
		return 0, 0
	}
	sweep := func(from, to uint32) (ended, change float64) {
		return inner.sweep(order[from:to], nodes[from:to], carried, scale)
	}
	_, _, err := d.eachBlock(ctx, cuts, prepare)
	// The limit is far more than is needed, unless rounding keeps the figures from settling.
	for left := 10 + int(4*math.Log(tolerance)/math.Log(d.damping)); left > 0 && err == nil; left-- {
		var ended, change float64
		copy(last, fresh)
		ended, change, err = d.eachBlock(ctx, cuts, sweep)
		scale = ended / entering
		if change <= tolerance*ended {
			break
		}
	}
	for i, place := range order {
		d.visits[members[place]], d.carried[members[place]] = nodes[i].visits/scale, fresh[place]/scale
	}
	return err
}

// sweep sets the visits of some nodes, given their rows, and puts what they carry in the second half of carried.
func (m *rows) sweep(order []uint32, nodes []node, carried []float64, scale float64) (ended, change float64) {
	fresh := carried[len(carried)/2:]
	for i, row := range order {
		v := &nodes[i]
		now := float64((m.dot(row, carried) + float64(scale*v.entering)) * v.stay)
		ended, change = ended+float64(now*v.ending), change+math.Abs(now-v.visits)
		v.visits, fresh[row] = now, now*v.perWeight
	}
	return ended, change
}

// isolate returns a component's nodes, the edges among them by their places, and all the visits that enter it.
func (d *directedWalk) isolate(members []uint32) (nodes []node, inner *rows, entering float64) {
	all, size := d.arrivals, uint32(0)
	nodes = alloc.Make[node](len(members))
	for i, v := range members {
		nodes[i], d.place[v] = d.node(v), uint32(i)+1
		size += all.offsets[v+1] - all.offsets[v]
	}
	inner = &rows{offsets: alloc.Make[uint32](len(members) + 1), columns: alloc.Make[uint32](size)[:0]}
	kept := alloc.Make[float64](len(members)) // the weight that leads from each node to another of the component
	for i, v := range members {
		nodes[i].entering = d.restart[v]
		for entry := all.offsets[v]; entry < all.offsets[v+1]; entry++ {
			u, weight := all.columns[entry], all.weight(entry)
			place := d.place[u]
			if place == 0 {
				nodes[i].entering += float64(weight * d.carried[u])
				continue
			}
			kept[place-1] += weight
			inner.columns = append(inner.columns, place-1)
			if all.weights != nil {
				inner.weights = append(inner.weights, weight)
			}
		}
		inner.offsets[i+1] = uint32(len(inner.columns))
		entering += nodes[i].entering
	}
	for i, v := range members {
		nodes[i].ending -= float64(kept[i] * nodes[i].perWeight)
		d.place[v] = 0
	}
	return nodes, inner, entering
}

// arrivals lists the edges that reach each node.
func (w walk) arrivals() *rows {
	n := uint32(w.N())
	next := alloc.Make[uint32](n + 2) // a row's offset is one row late until its entries are placed
	for arc, weight := range w.Forward {
		next[w.Targets[arc]+2] += uint32(bit.Of(weight > 0))
	}
	for v := range n {
		next[v+2] += next[v+1]
	}
	m := &rows{offsets: next[:n+1], columns: hugepage.Make[uint32](int(next[n+1]))}
	if slices.ContainsFunc(w.Forward, func(weight float64) bool { return bit.Of(weight != 0)&bit.Of(weight != 1) != 0 }) {
		m.weights = hugepage.Make[float64](len(m.columns))
	}
	for v := range n {
		for arc := w.Offsets[v]; arc < w.Offsets[v+1]; arc++ {
			if w.Forward[arc] == 0 {
				continue
			}
			place := &next[w.Targets[arc]+1]
			m.columns[*place] = v
			if m.weights != nil {
				m.weights[*place] = w.Forward[arc]
			}
			*place++
		}
	}
	return m
}
