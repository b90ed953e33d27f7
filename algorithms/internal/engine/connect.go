package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

const nodesPerTask = 4096

// forest is a union-find that threads share. Each entry is a parent, and a root is the smallest node of its tree,
// so the order of the unions cannot change the outcome.
type forest []uint32

func (f forest) find(v uint32) uint32 {
	for {
		parent := atomic.LoadUint32(&f[v])
		grandparent := atomic.LoadUint32(&f[parent])
		if grandparent == parent {
			return parent
		}
		atomic.StoreUint32(&f[v], grandparent)
		v = grandparent
	}
}

// union joins two trees and returns the root of both.
func (f forest) union(a, b uint32) uint32 {
	for {
		a, b = f.find(a), f.find(b)
		if a == b || atomic.CompareAndSwapUint32(&f[max(a, b)], max(a, b), min(a, b)) {
			return min(a, b)
		}
	}
}

// number replaces each entry with the number of its tree, in order of their roots, and returns the roots.
func (f forest) number() []uint32 {
	isRoot := make(bitset, words(len(f)))
	var count uint32
	for v, parent := range f {
		root := one(parent == uint32(v))
		f[v] = root*count + (1-root)*f[parent]
		count += root
		isRoot.add(uint32(v), root != 0)
	}
	return isRoot.appendTo(alloc.Make[uint32](count)[:0])
}

// componentWorkers returns how many workers are worth starting to find connected pieces, which reads only a few arcs a node.
func componentWorkers(g *graph.Graph, workers int) int {
	if g.N() < serialWork {
		return 1
	}
	return workers
}

// pieces is a partition into connected sets, numbered in order of their first nodes.
type pieces struct {
	of    cluster.Partition
	first []uint32
}

// Split returns the connected pieces of the groups that label gives. Every label must be below the number of nodes.
// Separating unlinked parts never lowers modularity or the Potts score.
func Split(ctx context.Context, g *graph.Graph, label []uint32, workers int) (cluster.Partition, error) {
	p, err := split(ctx, connecting(g), label, workers)
	return p.of, err
}

// connecting returns the edges that can hold a community together, which are those that weigh more than 0.
func connecting(g *graph.Graph) *graph.Graph {
	if !slices.ContainsFunc(g.Weights, func(weight float64) bool { return weight <= 0 }) {
		return g
	}
	return g.Filtered(func(_, arc uint32) bool { return g.Weights[arc] > 0 })
}

func split(ctx context.Context, g *graph.Graph, label []uint32, workers int) (pieces, error) {
	workers = componentWorkers(g, workers)
	// Linking each node to its first neighbour in the group does most of the work, with no contention.
	parent := hugepage.Make[uint32](g.N())
	err := parallel.Ranges(ctx, workers, g.N(), nodesPerTask, func(_, from, to int) error {
		for v := uint32(from); v < uint32(to); v++ {
			parent[v] = v
			for _, u := range g.Neighbors(v) {
				if label[u] == label[v] {
					parent[v] = min(u, v)
					break
				}
			}
		}
		return nil
	})
	if err != nil {
		return pieces{}, err
	}
	p := pieces{parent, forest(parent).number()}
	group := alloc.Make[uint32](len(p.first))
	lookUp(group, p.first, label)
	return p.join(ctx, g, group, p.of, workers)
}

// join merges the pieces that touch and are in the same group. It writes the result to room, which may be p.of.
func (p pieces) join(ctx context.Context, g *graph.Graph, group, room []uint32, workers int) (pieces, error) {
	if len(group) == 0 {
		return pieces{}, nil
	}
	// Name each group by its first piece. A node already joined to that piece need not be looked at: any edge that
	// still matters has its other end elsewhere. In a dense group that spares nearly all nodes.
	firstPiece := alloc.Make[uint32](slices.Max(group) + 1)
	for piece, c := range slices.Backward(group) {
		firstPiece[c] = uint32(piece)
	}
	lookUp(group, group, firstPiece)
	sets, base := forest(identity(alloc.Make[uint32](len(group)))), baseLevel[uint32](g, nil)
	err := parallel.Ranges(ctx, workers, g.N(), nodesPerTask, func(_, from, to int) error {
		var b batch
		var room [64]uint32
		for ; from < to; from += batchNodes {
			var apart uint64
			for i, piece := range p.of[from:min(from+batchNodes, to)] {
				apart |= uint64(one(atomic.LoadUint32(&sets[piece]) != group[piece])) << (i % 64)
			}
			nodes := appendBits(room[:0], uint32(from), apart)
			gather(&b, base, nodes, p.of)
			for i, v := range nodes {
				sets.joinNeighbors(p.of[v], b.of(i), group)
			}
		}
		return nil
	})
	if err != nil {
		return pieces{}, err
	}
	first := sets.number()
	lookUp(first, first, p.first)
	return pieces{room, first}, parallel.Ranges(ctx, workers, g.N(), 16*nodesPerTask, func(_, from, to int) error {
		lookUp(room[from:to], p.of[from:to], sets)
		return nil
	})
}

// joinNeighbors joins a piece to those of its neighbours that are in its group, until it reaches the group's first.
func (f forest) joinNeighbors(own uint32, neighbors, group []uint32) {
	root, goal := f.find(own), group[own]
	for _, other := range neighbors {
		if root == goal {
			return
		}
		if one(group[other] == goal)&one(atomic.LoadUint32(&f[other]) != root) != 0 {
			root = f.union(root, other)
		}
	}
}
