package incremental

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/parallel"
)

// Found is the result of a full run.
type Found struct {
	Graph *graph.Graph
	// Nodes gives the lasting number of each node of Graph, in increasing order.
	Nodes       []uint32
	Overlapping bool
	Partition   cluster.Partition
	Cover       cluster.Cover
	// Levels holds partitions that nest with each other and with Partition, finest first.
	Levels     []cluster.Partition
	Modularity float64
	// IDs, if set, are the ids that the communities must have.
	IDs []int64
}

// Count returns the number of communities.
func (f Found) Count() int {
	if f.Overlapping {
		return len(f.Cover)
	}
	return f.Partition.Count()
}

// Memberships returns a function that gives the communities of a node of f.Graph. It is safe for concurrent use.
func (f Found) Memberships() func(v int) []uint32 {
	if !f.Overlapping {
		return func(v int) []uint32 { return f.Partition[v : v+1] }
	}
	memberships := f.Cover.Memberships(len(f.Nodes))
	return func(v int) []uint32 { return memberships[v] }
}

func (f Found) sizes() []int {
	sizes := make([]int, f.Count())
	if f.Overlapping {
		for community, members := range f.Cover {
			sizes[community] = len(members)
		}
		return sizes
	}
	for _, community := range f.Partition {
		sizes[community]++
	}
	return sizes
}

// Replace makes a new version from a full run. It returns the id of each community found.
func (c *Clustering) Replace(ctx context.Context, f Found) ([]int64, Outcome, error) {
	of, sizes := f.Memberships(), f.sizes()
	before := make([][]int64, c.Graph.Limit())
	oldSizes, shared := map[int64]int{}, map[cluster.Pair]int{}
	for v, ids := range c.Labels {
		before[v] = ids
		for _, id := range ids {
			oldSizes[id]++
		}
	}
	for i, v := range f.Nodes {
		for _, id := range before[v] {
			for _, community := range of(i) {
				shared[cluster.Pair{Old: id, New: community}]++
			}
		}
	}
	numbers := make([]uint32, len(sizes))
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	c.Overlapping = c.Overlapping && f.Overlapping // for the matching: a partition on either side is unambiguous
	ids := f.IDs
	if ids == nil {
		ids = c.inherit(shared, oldSizes, numbers, func(community uint32) int { return sizes[community] })
	}
	moves := movesTo(before, f.Nodes, of, ids)
	outcome := Outcome{moves, cluster.Events(moves, func(id int64) int { return oldSizes[id] })}
	return ids, outcome, c.Start(ctx, f, ids)
}

func movesTo(before [][]int64, nodes []uint32, of func(int) []uint32, ids []int64) (moves []cluster.Move) {
	i, after := 0, []int64{}
	for v := range uint32(len(before)) {
		move := cluster.Move{Node: v, Before: before[v]}
		if i < len(nodes) && nodes[i] == v {
			after = after[:0]
			for _, community := range of(i) {
				after = append(after, ids[community])
			}
			slices.Sort(after)
			move.After = after
			i++
		}
		if !isStill(move) {
			move.After = slices.Clone(move.After)
			moves = append(moves, move)
		}
	}
	return moves
}

// Start stores a full run under the given ids, with no regard to what was there.
func (c *Clustering) Start(ctx context.Context, f Found, ids []int64) error {
	c.Store.Clear()
	*c.Totals = Totals{Overlapping: f.Overlapping, NextID: c.NextID, NextNumber: uint32(len(ids)), Modularity: f.Modularity}
	communities := make([]Community, len(ids))
	for community, size := range f.sizes() {
		communities[community].Size = size
		c.Communities += int64(min(size, 1))
		c.NextID = max(c.NextID, ids[community]+1)
	}
	var err error
	if of := f.Memberships(); f.Overlapping {
		err = Spread(ctx, c.Store.Texts(coverTable), f.Nodes, func(v int) string { return encodeList(0, of(v)) })
	} else {
		err = c.startPartition(ctx, f, communities)
	}
	if err != nil {
		return err
	}
	return c.Store.Texts(communityTable).Fill(ctx, len(ids), func(i int) string { return encodeRecord(ids[i], communities[i]) })
}

// Spread fills a table that is indexed by lasting node numbers: entry nodes[v] becomes at(v). nodes must increase.
func Spread[T any](ctx context.Context, table Table[T], nodes []uint32, at func(v int) T) error {
	if len(nodes) == 0 || int(nodes[len(nodes)-1]) == len(nodes)-1 {
		return table.Fill(ctx, len(nodes), at)
	}
	places := make([]uint32, nodes[len(nodes)-1]+1) // one above the node's place
	for v, node := range nodes {
		places[node] = uint32(v) + 1
	}
	return table.Fill(ctx, len(places), func(node int) (entry T) {
		if places[node] != 0 {
			entry = at(int(places[node]) - 1)
		}
		return entry
	})
}

func (c *Clustering) startPartition(ctx context.Context, f Found, communities []Community) error {
	if err := addWeights(ctx, f.Graph, f.Partition, communities); err != nil {
		return err
	}
	for _, community := range communities {
		c.Weight += community.Out
		c.Inner += community.Inner
	}
	c.Unit, c.Peak, c.Reviewed = c.Weight, c.Weight, c.Weight
	for _, community := range communities {
		c.Expected += c.expected(community)
	}
	if err := c.startPaths(ctx, f); err != nil {
		return err
	}
	return Spread(ctx, c.Store.Numbers(partitionTable), f.Nodes, func(v int) int64 { return int64(f.Partition[v]) + 1 })
}

// addWeights adds each node's weights to its community. The order of the sums does not depend on the threads.
func addWeights(ctx context.Context, g *graph.Graph, p cluster.Partition, communities []Community) error {
	type weights struct{ out, in, inner float64 }
	const batch, block = 1 << 16, 1 << 10
	nodes := make([]weights, min(g.N(), batch))
	for first := 0; first < g.N(); first += batch {
		count := min(batch, g.N()-first)
		err := parallel.Ranges(ctx, parallel.Workers(0), count, block, func(_, from, to int) error {
			for i := from; i < to; i++ {
				nodes[i].out, nodes[i].in, nodes[i].inner = weigh(g, p, uint32(first+i))
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, node := range nodes[:count] {
			c := &communities[p[first+i]]
			c.Out, c.In, c.Inner = c.Out+node.out, c.In+node.in, c.Inner+node.inner
		}
	}
	return nil
}

// weigh returns v's share of its community's sums.
func weigh(g *graph.Graph, p cluster.Partition, v uint32) (out, in, inner float64) {
	own, loop, total := p[v], g.Loop(v), float64(g.Degree(v))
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
			if total += g.Weights[arc]; p[g.Targets[arc]] == own {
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
