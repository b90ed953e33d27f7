package engine

import (
	"context"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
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

// union reports whether a and b were apart.
func (f forest) union(a, b uint32) bool {
	for {
		if a, b = f.find(a), f.find(b); a == b {
			return false
		}
		if atomic.CompareAndSwapUint32(&f[max(a, b)], max(a, b), min(a, b)) {
			return true
		}
	}
}

// Split returns the connected pieces of the groups that label gives. Every label must be below the number of nodes.
// Separating unlinked parts never lowers modularity or the Potts score.
func Split(ctx context.Context, g *graph.Graph, label []uint32, workers int) (cluster.Partition, error) {
	// Linking each node to its first neighbour in the group does most of the work, with no contention.
	piece := allocate[uint32](g.N())
	err := parallel.Ranges(ctx, workers, g.N(), nodesPerTask, func(_, from, to int) error {
		for v := uint32(from); v < uint32(to); v++ {
			piece[v] = v
			for _, u := range g.Neighbors(v) {
				if u > v {
					break
				}
				if label[u] == label[v] {
					piece[v] = u
					break
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	group := make([]uint32, 0, g.N()/4)
	for v, parent := range piece {
		if parent == uint32(v) {
			piece[v], group = uint32(len(group)), append(group, label[v])
		} else {
			piece[v] = piece[parent]
		}
	}
	return piece, join(ctx, g, piece, group, piece, workers)
}

// join merges the pieces that touch and are in the same group, and writes each node's merged piece to merged.
// Pieces are numbered in order of their first nodes, before and after.
func join(ctx context.Context, g *graph.Graph, piece, group, merged []uint32, workers int) error {
	var groups uint32
	for _, c := range group {
		groups = max(groups, c+1)
	}
	// Once a group is in one piece its nodes are skipped, which in a dense graph happens early.
	apart := make([]int32, groups)
	for _, c := range group {
		apart[c]++
	}
	sets := forest(identity(make([]uint32, len(group))))
	err := parallel.Ranges(ctx, workers, g.N(), nodesPerTask, func(_, from, to int) error {
		for v := uint32(from); v < uint32(to); v++ {
			own := piece[v]
			c := group[own]
			if atomic.LoadInt32(&apart[c]) == 1 {
				continue
			}
			for _, u := range g.Neighbors(v) {
				if other := piece[u]; one(other != own)&one(group[other] == c) != 0 && sets.union(own, other) {
					atomic.AddInt32(&apart[c], -1)
				}
			}
		}
		return nil
	})
	var count uint32
	for p, parent := range sets {
		if parent == uint32(p) {
			sets[p] = count
			count++
		} else {
			sets[p] = sets[parent]
		}
	}
	for v, p := range piece {
		merged[v] = sets[p]
	}
	return err
}
