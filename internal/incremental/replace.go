package incremental

import (
	"context"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// RelabelPenalty is what an update must gain for each unit of strength that it relabels. Many partitions score almost
// alike, and without a penalty the labels would wander among them.
const RelabelPenalty = 0.005

// Found is the result of a full run.
type Found struct {
	Graph *graph.Graph
	// Sums stands in for a Graph that was never loaded. It holds each community of Partition, as an [Adder] leaves it.
	Sums []Community
	// Nodes gives the lasting number of each node of Graph, in increasing order.
	Nodes []uint32
	// Linkers marks the nodes of Graph that get no label. It is nil unless the clustering tells them apart.
	Linkers     []bool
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
	sizes := alloc.Make[int](f.Count())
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
	old := c.readVersion()
	sizes := f.MemberCounts()
	oldSizes := make(map[int64]int, c.Communities)
	for number, size := range old.sizes {
		if size > 0 {
			oldSizes[old.ids[number]] = size
		}
	}
	numbers := cluster.Identity(len(sizes))
	c.Overlapping = c.Overlapping && f.Overlapping // for the matching: a partition on either side is unambiguous
	ids := f.IDs
	if ids == nil {
		ids = c.inherit(old.overlaps(f), oldSizes, numbers, func(community uint32) int { return sizes[community] })
	}
	moves := old.movesTo(f, ids)
	outcome := NewOutcome(func(yield func(cluster.Move) bool) {
		moves(func(move cluster.Move) bool { return yield(move) && (len(move.Before) < 2 || ctx.Err() == nil) }) // only overlaps take long
	}, oldSizes)
	if err := ctx.Err(); err != nil {
		return nil, Outcome{}, err
	}
	outcome.Moves = moves
	return ids, outcome, c.Start(ctx, f, ids)
}

// overlaps counts the nodes that the version's communities share with those found.
func (v *version) overlaps(f Found) []cluster.Overlap {
	found := f.Cover
	if !f.Overlapping {
		found = f.Partition.Cover()
	}
	overlaps := found.Overlaps(len(v.ids), func(i uint32) ([]uint32, int) {
		if f.isLinker(int(i)) || v.isLinker(f.Nodes[i]) {
			return nil, 0
		}
		return v.of(f.Nodes[i]), 1
	})
	for i, overlap := range overlaps {
		overlaps[i].Old = v.ids[overlap.Old]
	}
	return overlaps
}

// movesTo yields the moves that turn the version into the communities found, which have the given ids.
func (v *version) movesTo(f Found, ids []int64) iter.Seq[cluster.Move] {
	of := f.Memberships()
	return func(yield func(cluster.Move) bool) {
		i := 0
		before := []int64{}
		after := []int64{}
		for node, had := range v.has {
			move := cluster.Move{Node: uint32(node)}
			if had && !v.isLinker(move.Node) {
				before = appendIDs(before[:0], v.of(move.Node), v.ids)
				move.Before = before
			}
			if i < len(f.Nodes) && f.Nodes[i] == move.Node {
				if !f.isLinker(i) {
					after = appendIDs(after[:0], of(i), ids)
					move.After = after
				}
				i++
			}
			if !changesNothing(move) && !yield(move) {
				return
			}
		}
	}
}

// Start stores a full run under the given ids, with no regard to what was there.
func (c *Clustering) Start(ctx context.Context, f Found, ids []int64) error {
	var former [][]int64
	parentLevels := f.parentLevels()
	if parentLevels != nil {
		former = c.formerParents(f)
	}
	c.Store.Clear()
	*c.Totals = Totals{Overlapping: f.Overlapping, NextID: c.NextID, Modularity: f.Modularity}
	communities := f.Sums
	if communities == nil {
		communities = alloc.Make[Community](len(ids))
	}
	for community, size := range f.sizes() {
		communities[community].Size = size
		c.NextID = max(c.NextID, ids[community]+1)
	}
	for _, members := range f.MemberCounts() {
		c.Communities += int64(min(members, 1))
	}
	if err := c.startLinkers(ctx, f); err != nil {
		return err
	}
	var err error
	of := f.Memberships()
	if f.Overlapping {
		err = FillByNode(ctx, c.Store.Texts(coverTable), f.Nodes, func(v int) string { return encodeList(0, of(v)) })
	} else {
		err = c.startPartition(ctx, f, communities)
	}
	if err != nil {
		return err
	}
	var parents [][]uint32
	if parentLevels != nil {
		communities, parents = addParents(parentLevels, communities)
		ids = slices.Concat(ids, c.parentIDs(communities, parents, former))
	}
	if err := c.startPaths(ctx, f, parents); err != nil {
		return err
	}
	c.NextNumber = uint32(len(ids))
	return c.Store.Texts(communityTable).Fill(ctx, len(ids), func(i int) string { return encodeRecord(ids[i], communities[i]) })
}

// FillByNode fills a table that is indexed by lasting node numbers: entry nodes[v] becomes at(v). nodes must increase.
func FillByNode[T any](ctx context.Context, table Table[T], nodes []uint32, at func(v int) T) error {
	if len(nodes) == 0 || int(nodes[len(nodes)-1]) == len(nodes)-1 {
		return table.Fill(ctx, len(nodes), at)
	}
	places := alloc.Make[uint32](nodes[len(nodes)-1] + 1) // one above the node's place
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
	if f.Graph != nil {
		if err := addWeights(ctx, f.Graph, f.Partition, communities); err != nil {
			return err
		}
	}
	c.Store.Numbers(flagTable).Set(format2Flag, 1)
	if f.Graph == nil {
		c.Store.Numbers(flagTable).Set(roughFlag, 1)
	}
	c.start(communities)
	if f.Graph != nil && f.Graph.Negative != nil {
		if err := c.startNegative(ctx, f.Graph.Negative, f.Partition, communities); err != nil {
			return err
		}
	}
	return FillByNode(ctx, c.Store.Numbers(partitionTable), f.Nodes, func(v int) int64 { return int64(f.Partition[v]) + 1 })
}
