package percolate

import (
	"context"
	"iter"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/clique"
)

// A block is a part of the graph that no community runs out of. Each of its edges is in k-2 of its triangles or more,
// and they all hang together by triangles.
type block struct {
	*clique.Matrix
	nodes []uint32 // by row, the densest first
}

func wholeMatrix(o *clique.Oriented) *clique.Matrix {
	m := clique.NewMatrix(o)
	m.Load(cluster.Identity(len(o.Nodes)), nil)
	return m
}

// blocks divides the edges that may be in a k-clique. It stops early if the allowance does.
func blocks(o *clique.Oriented, k int, a *allowance) iter.Seq[block] {
	return func(yield func(block) bool) {
		if !a.spend(0, len(o.Nodes)*len(o.Nodes)/2) { // a few matrices
			return
		}
		m := wholeMatrix(o)
		dropLooseEdges(m, k, a)
		for u := range m.Ranks {
			for v := m.Row(u).First(); v >= 0 && a.err == nil; v = m.Row(u).First() {
				edges := takeEdges(m, u, v, a)
				if a.err != nil {
					return
				}
				var b block
				if b, a.err = newBlock(a.ctx, o.Nodes, edges); a.err != nil || !yield(b) {
					return
				}
			}
		}
	}
}

// dropLooseEdges leaves the k-truss.
func dropLooseEdges(m *clique.Matrix, k int, a *allowance) {
	common := make(clique.Set, m.Words)
	for dropped := true; dropped; {
		dropped = false
		for u := range m.Ranks {
			for v := range m.Row(u).All {
				if v < u && a.spend(m.Words, 0) && common.Intersect(m.Row(u), m.Row(v)) < k-2 {
					m.Row(u).Remove(v)
					m.Row(v).Remove(u)
					dropped = true
				}
			}
		}
	}
}

// takeEdges removes an edge and all that it reaches by triangles, and returns them.
func takeEdges(m *clique.Matrix, u, v int, a *allowance) (edges []graph.Edge) {
	const edgeBytes = 96 // here, and in the block's graph
	taken := make([]clique.Set, len(m.Ranks))
	mark := func(from, to int) {
		if taken[from] == nil {
			taken[from] = make(clique.Set, m.Words)
		}
		taken[from].Add(to)
	}
	take := func(from, to int) {
		mark(from, to)
		mark(to, from)
		edges = append(edges, graph.Edge{Source: uint32(from), Target: uint32(to), Weight: 1})
		a.spend(0, edgeBytes)
	}
	common := make(clique.Set, m.Words)
	take(u, v)
	for next := 0; next < len(edges) && a.spend(6*m.Words, 0); next++ {
		ends := [...]int{int(edges[next].Source), int(edges[next].Target)}
		for _, end := range ends {
			common.Intersect(m.Row(ends[0]), m.Row(ends[1]))
			common.Subtract(taken[end])
			for third := range common.All {
				take(end, third)
			}
		}
	}
	for row, others := range taken {
		m.Row(row).Subtract(others)
	}
	return edges
}

// newBlock ranks the ends of some edges afresh. nodes gives the node that each end stands for.
func newBlock(ctx context.Context, nodes []uint32, edges []graph.Edge) (block, error) {
	g, err := graph.New(len(nodes), edges)
	if err != nil {
		return block{}, err
	}
	o, err := clique.Orient(ctx, g, 1, 1)
	if err != nil {
		return block{}, err
	}
	return block{wholeMatrix(o), cluster.Partition(nodes).Of(o.Nodes)}, nil
}
