package stored

import (
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// The log has edges as they are before hubs are cut off, and an update works out which nodes have become hubs or stopped
// being so. It adds to stored counts, so that a change at a hub does not read that hub's relationships.

// neighborArray holds the number of a node's neighbours in the latest version, before hubs are cut off. Every hub has an
// entry. Another node gets one when it is counted, which is needed only if it has more than MaxDegree relationships.
const neighborArray = "neighbors"

// neighborCounts holds the entries of neighborArray that the pending changes replace.
type neighborCounts map[uint32]value.Value

func (c *Clustering) isHubCount(count value.Value) bool {
	return count.Int() > int64(c.Selection.MaxDegree)
}

// cutHubs turns changes from before hubs are cut off into those of the view, and tells the view its hubs.
func (c *Clustering) cutHubs(edges []incremental.EdgeChange, view *subgraph.View) ([]incremental.EdgeChange, neighborCounts) {
	if c.Selection.MaxDegree == 0 {
		return edges, nil
	}
	uncut, counts := view.WithHubs(), c.recount(edges, view.WithHubs())
	array := c.array(neighborArray)
	wasHub := func(node uint32) bool { return c.isHubCount(array.Get(node)) }
	isHub := func(node uint32) bool {
		if count, changed := counts[node]; changed {
			return c.isHubCount(count)
		}
		return wasHub(node)
	}
	view.KnowHubs(isHub)
	for node := range counts {
		if wasHub(node) == isHub(node) || !uncut.Has(node) {
			continue
		}
		for _, neighbor := range uncut.Neighbors([]uint32{node}, node) {
			u, v := min(node, neighbor), max(node, neighbor)
			link := uncut.Link(u, v)
			edges = append(edges, incremental.EdgeChange{U: u, V: v, Before: link, After: link})
		}
	}
	edges = firstOfEachPair(edges)
	for i, edge := range edges {
		if wasHub(edge.U) || wasHub(edge.V) {
			edges[i].Before = incremental.Link{}
		}
		if isHub(edge.U) || isHub(edge.V) {
			edges[i].After = incremental.Link{}
		}
	}
	return slices.DeleteFunc(edges, isUnchanged), counts
}

// recount returns the counts of the nodes that have gained or lost a neighbour.
func (c *Clustering) recount(edges []incremental.EdgeChange, uncut *subgraph.View) neighborCounts {
	gains := map[uint32]int64{}
	for _, edge := range edges {
		if gain := int64(bit.Of(edge.After.Present) - bit.Of(edge.Before.Present)); gain != 0 && edge.U != edge.V {
			gains[edge.U] += gain
			gains[edge.V] += gain
		}
	}
	array, counts := c.array(neighborArray), neighborCounts{}
	for node, gain := range gains {
		known := array.Get(node)
		switch {
		case gain == 0:
		case uncut.Degree(node) <= c.Selection.MaxDegree || !uncut.Has(node):
			if !known.IsNull() {
				counts[node] = value.Null
			}
		case known.IsNull():
			counts[node] = value.Int(int64(uncut.CountNeighbors(node)))
		default:
			counts[node] = value.Int(known.Int() + gain)
		}
	}
	return counts
}

func (c *Clustering) saveCounts(counts neighborCounts) {
	for node, count := range counts {
		c.array(neighborArray).Set(node, count)
	}
}

// saveHubs replaces the counts with those of a full run.
func (c *Clustering) saveHubs(hubs []subgraph.Hub) {
	c.tx.DropTables(c.prefix() + neighborArray)
	for _, hub := range hubs {
		c.array(neighborArray).Set(hub.Node, value.Int(int64(hub.Neighbors)))
	}
}

// checkCounts verifies the stored counts, as the pending changes leave them.
func (c *Clustering) checkCounts(pending neighborCounts, uncut *subgraph.View) error {
	if c.Selection.MaxDegree == 0 {
		return nil
	}
	array := c.array(neighborArray)
	for _, node := range uncut.Nodes() {
		count, changed := pending[node]
		if !changed {
			count = array.Get(node)
		}
		found := value.Int(int64(uncut.CountNeighbors(node)))
		if (!count.IsNull() || c.isHubCount(found)) && !value.Identical(count, found) {
			return fmt.Errorf("node %d has %s neighbours, but is recorded with %s", node, found, count)
		}
	}
	return nil
}
