package subgraph

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// An update runs on one core, and spends most of its time waiting for scattered reads. So a large one has those done
// beforehand, on all cores and in the order of the store.

// Spread calls do for runs of [0, count) on all cores, each time with a view like v. Their failures become v's.
func (v *View) Spread(ctx context.Context, count int, do func(view *View, from, to int)) error {
	const perTask = 32
	views := make([]*View, parallel.Workers(0))
	views[0] = v
	err := parallel.Ranges(ctx, len(views), count, perTask, func(worker, from, to int) error {
		if views[worker] == nil {
			views[worker] = Open(v.tx, v.selection)
			views[worker].isHub = v.isHub
		}
		do(views[worker], from, to)
		return nil
	})
	for _, view := range views[1:] {
		if view != nil {
			v.choiceErr, v.err = cmp.Or(v.choiceErr, view.choiceErr), cmp.Or(v.err, view.Err())
		}
	}
	return err
}

// ReadAhead reads and keeps the edges of nodes that are about to be asked for, if they are enough to gain by it.
func (v *View) ReadAhead(ctx context.Context, nodes []uint32) error {
	const (
		fewestNodes = 128
		mostArcs    = 256     // a longer row gains little, and an update may not need it after all
		mostKept    = 1 << 17 // rows
	)
	if len(nodes) < fewestNodes || len(v.ahead) >= mostKept {
		return nil
	}
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node uint32) bool { return v.ahead[node] != nil })
	nodes = nodes[:min(len(nodes), mostKept)]
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	rows := alloc.Make[[]edge](len(nodes))
	err := v.Spread(ctx, len(nodes), func(view *View, from, to int) {
		short := slices.DeleteFunc(slices.Clone(nodes[from:to]), func(node uint32) bool { return !view.Has(node) || view.Degree(node) > mostArcs })
		edges, _ := view.edges(short)
		edges = slices.Clone(edges)
		for i := from; i < to; i++ {
			if count, _ := slices.BinarySearchFunc(edges, pairOf(nodes[i]+1, 0), edge.compare); count > 0 {
				rows[i], edges = edges[:count], edges[count:]
			}
		}
	})
	if v.ahead == nil {
		v.ahead = make(map[uint32][]edge, len(nodes))
	}
	for i, row := range rows {
		v.ahead[nodes[i]] = row
	}
	return err
}

// edgesOf returns one node's edges, which are valid until the next call.
func (v *View) edgesOf(node uint32) []edge {
	edges := v.ahead[node]
	if edges == nil {
		edges, _ = v.edges([]uint32{node})
	}
	return edges
}
