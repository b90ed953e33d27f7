package stored

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage"
)

// logArray has an entry of items for each transaction that has changed the subgraph since the latest version.
const logArray = "log"

// logItems says where the subgraph has changed. What is there now can be read from the graph, and what a node had from
// the latest version, so only an edge needs its old state.
type logItems struct {
	edges []incremental.EdgeChange
	nodes []uint32
}

// logLimit is the most items that a log may hold. An update costs about 100 times as much for a change as a full run
// does for a relationship. On a small graph both are quick, so updates, which move fewer labels, get more room.
func logLimit(tx *storage.Tx) int64 {
	const (
		least                 = 64
		smallShare, smallRoom = 4, 20_000 // a small graph may log a quarter of its size, up to about this many items
		updateCost            = 100
	)
	size := int64(tx.RelCount() + tx.NodeCount())
	return least + min(size/smallShare, smallRoom+size/updateCost)
}

// arcBudget is the most arcs that an update may read, as a few changes can still set off a lot of work. It reads an
// arc for about eight times what a full run does, and each relationship is two, so this allows about a full run's time.
func arcBudget(tx *storage.Tx) int {
	const least = 2_000_000 // reading this many is quick, however small the graph
	return least + tx.RelCount()/4
}

func (c *Clustering) saveLog() {
	log := c.array(logArray)
	switch {
	case c.LogLost:
		c.dropLog()
	case len(c.unlogged.edges)+len(c.unlogged.nodes) > 0:
		b := varint.Append(varint.Append(nil, uint32(len(c.unlogged.nodes))), c.unlogged.nodes...)
		b = varint.Append(b, uint32(len(c.unlogged.edges)))
		for _, edge := range c.unlogged.edges {
			b = varint.Append(b, edge.U, edge.V)
			if edge.Before.Present {
				b = varint.AppendFloats(append(b, 1), edge.Before.Weight-edge.Before.Negative, edge.Before.Forward)
			} else {
				b = append(b, 0)
			}
		}
		texts{log}.Set(uint32(log.Len()), string(b))
	}
}

func (c *Clustering) dropLog() {
	c.unlogged = logItems{}
	if c.array(logArray).Len() > 0 {
		c.tx.DropTables(c.prefix() + logArray)
	}
}

// clearPending notes that the latest version is up to date.
func (c *Clustering) clearPending() {
	c.dropLog()
	c.Pending, c.Logged, c.LogLost = 0, 0, false
}

// readLog returns each noted edge and node once, in order.
func (c *Clustering) readLog() logItems {
	var all logItems
	for r := readBytes(c.array(logArray)); r.More(); {
		for range r.Int() {
			all.nodes = append(all.nodes, r.Uint32())
		}
		for range r.Int() {
			edge := incremental.EdgeChange{U: r.Uint32(), V: r.Uint32()}
			if r.Int() != 0 {
				edge.Before = incremental.NetLink(r.Float(), r.Float())
			}
			all.edges = append(all.edges, edge)
		}
	}
	all.nodes = append(all.nodes, c.unlogged.nodes...)
	all.edges = append(all.edges, c.unlogged.edges...)
	slices.Sort(all.nodes)
	all.edges = firstOfEachPair(all.edges) // which has its state at the latest version
	all.nodes = slices.Compact(all.nodes)
	return all
}

// firstOfEachPair sorts some edges, and keeps the first item for each.
func firstOfEachPair(edges []incremental.EdgeChange) []incremental.EdgeChange {
	type key struct { // sorting these is several times as fast as a stable sort of the items
		pair  uint64
		place int
	}
	keys := alloc.Make[key](len(edges))
	for i, edge := range edges {
		keys[i] = key{uint64(edge.U)<<32 | uint64(edge.V), i}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.pair, b.pair), a.place-b.place) })
	keys = slices.CompactFunc(keys, func(a, b key) bool { return a.pair == b.pair })
	first := alloc.Make[incremental.EdgeChange](len(keys))
	for i, k := range keys {
		first[i] = edges[k.place]
	}
	return first
}

// netChange compares the noted places with the latest version.
func (c *Clustering) netChange(
	ctx context.Context, noted logItems, latest *incremental.Clustering, view *subgraph.View,
) (change incremental.Change, counts neighborCounts, err error) {
	edges := slices.Clone(noted.edges)
	err = view.WithHubs().Spread(ctx, len(edges), func(view *subgraph.View, from, to int) {
		for i := from; i < to; i++ {
			edges[i].After = view.Link(edges[i].U, edges[i].V)
		}
	})
	if err != nil {
		return change, nil, err
	}
	change.Edges, counts = c.cutHubs(slices.DeleteFunc(edges, isUnchanged), view)
	key, inLatest := c.key(), latest.Nodes()
	for _, node := range noted.nodes {
		had, has := inLatest(node), view.Has(node)
		label, isMember := latest.Label(node), has && !view.IsLinker(node)
		switch {
		case !had && has:
			change.Added = append(change.Added, node)
		case had && !has:
			change.Removed = append(change.Removed, node)
		case (label != nil) != isMember:
			change.Recast = append(change.Recast, node)
		}
		if ids, _ := c.parseLabel(c.tx.NodeProperty(node, key)); isMember && !slices.Equal(ids, label) {
			change.Edits = append(change.Edits, incremental.Edit{Node: node, IDs: ids})
		}
	}
	return change, counts, nil
}

func isUnchanged(edge incremental.EdgeChange) bool { return edge.Before == edge.After }
