package engine

import (
	"context"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Components returns the connected components.
//
// The first arc of each node and the last of a few are usually enough to gather most of the largest component. Those
// nodes need not be read any further, as an edge that still matters has its other end elsewhere.
func Components(ctx context.Context, g *graph.Graph, workers int) (cluster.Partition, error) {
	f, workers := forest(hugepage.Make[uint32](g.N())), componentWorkers(g, workers)
	link := func(do func(from, to uint32)) error {
		return parallel.Ranges(ctx, workers, g.N(), 4*nodesPerTask, func(_, from, to int) error {
			do(uint32(from), uint32(to))
			return nil
		})
	}
	err := link(func(from, to uint32) {
		for v := from; v < to; v++ {
			f[v] = v
			if arc := g.Offsets[v]; arc < g.Offsets[v+1] {
				f[v] = min(g.Targets[arc], v)
			}
		}
	})
	if err != nil || len(f) == 0 {
		return nil, err
	}
	f.flatten()
	err = link(func(from, to uint32) {
		const sparse = 4
		for v := from; v < to; v += sparse {
			if end := g.Offsets[v+1]; g.Offsets[v] < end {
				f.union(v, g.Targets[end-1])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	f.flatten()
	largest := f.commonRoot()
	err = link(func(from, to uint32) {
		for v := from; v < to; v++ {
			if atomic.LoadUint32(&f[v]) == largest {
				continue
			}
			root, goal := f.find(v), f.find(largest)
			for _, u := range g.Neighbors(v) {
				if root == goal {
					break
				}
				if atomic.LoadUint32(&f[u]) != root {
					root = f.union(root, u)
				}
			}
		}
	})
	f.number()
	return cluster.Partition(f), err
}

// flatten makes each entry a root.
func (f forest) flatten() {
	for v, parent := range f {
		f[v] = f[parent]
	}
}

// commonRoot returns the root that most of a sample of a flat forest has, if there is one.
func (f forest) commonRoot() (root uint32) {
	lead := 0
	for i := range uint64(63) {
		switch other := f[mix(i)%uint64(len(f))]; {
		case lead == 0:
			root, lead = other, 1
		case other == root:
			lead++
		default:
			lead--
		}
	}
	return root
}
