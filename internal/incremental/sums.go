package incremental

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Adder adds the weights of nodes to their communities. The order of the sums does not depend on the threads.
type Adder struct {
	Partition   cluster.Partition
	Communities []Community
	Workers     int
	shares      []struct{ out, in, inner float64 }
}

// Add takes some rows of the graph. Row i is that of nodes[i], or of node i if nodes is nil.
func (a *Adder) Add(ctx context.Context, rows *graph.Graph, nodes []uint32) error {
	const batch, block = 1 << 16, 1 << 10
	communityOf := func(row int) uint32 {
		if nodes == nil {
			return a.Partition[row]
		}
		return a.Partition[nodes[row]]
	}
	for first := 0; first < rows.N(); first += batch {
		count := min(batch, rows.N()-first)
		a.shares = slices.Grow(a.shares[:0], count)[:count]
		err := parallel.Ranges(ctx, a.Workers, count, block, func(_, from, to int) error {
			for i := from; i < to; i++ {
				share := &a.shares[i]
				share.out, share.in, share.inner = weigh(rows, a.Partition, uint32(first+i), communityOf(first+i))
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, share := range a.shares {
			a.Communities[communityOf(first+i)].addWeights(Community{Out: share.out, In: share.in, Inner: share.inner, Loops: rows.Loop(uint32(first + i))})
		}
	}
	return nil
}

// addWeights adds the weights of all g's nodes to their communities.
func addWeights(ctx context.Context, g *graph.Graph, p cluster.Partition, communities []Community) error {
	adder := Adder{Partition: p, Communities: communities, Workers: parallel.Workers(0)}
	return adder.Add(ctx, g, nil)
}

// Modularity returns that of a partition at a resolution, given its communities. It is NaN when nothing weighs anything.
func Modularity(communities []Community, resolution float64) float64 {
	var t Totals
	t.start(communities)
	if t.Weight == 0 {
		return math.NaN()
	}
	return t.Inner/t.Weight - float64(resolution*t.Expected)
}

// weigh returns a row's share of the sums of its node's community, own.
func weigh(g *graph.Graph, p cluster.Partition, v, own uint32) (out, in, inner float64) {
	loop := g.Loop(v)
	total := float64(g.Degree(v))
	if g.Weights == nil {
		inside := 0
		for _, neighbor := range g.Neighbors(v) {
			if p[neighbor] == own {
				inside++
			}
		}
		inner = float64(inside)
	} else {
		total = 0
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			total += g.Weights[arc]
			if p[g.Targets[arc]] == own {
				inner += g.Weights[arc]
			}
		}
	}
	out = total / 2
	if g.Directed() {
		out = 0
		for _, forward := range g.Forward[g.Offsets[v]:g.Offsets[v+1]] {
			out += forward
		}
	}
	return out + loop, total - out + loop, inner/2 + loop
}
