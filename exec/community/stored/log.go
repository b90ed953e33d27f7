package stored

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage"
)

// logArray has an entry of notes for each transaction that has changed the subgraph since the latest version.
const logArray = "log"

// notes says where the subgraph has changed. What is there now can be read from the graph, and what a node had from
// the latest version, so only a link needs its old state.
type notes struct {
	links []incremental.EdgeChange
	nodes []uint32
}

// logLimit is the most items that a log may hold. An update costs about 100 times as much for a change as a full run
// does for a relationship. On a small graph both are quick, so updates, which move fewer labels, get more room.
func logLimit(tx *storage.Tx) int64 {
	size := int64(tx.RelCount() + tx.NodeCount())
	return 64 + min(size/4, 20_000+size/100)
}

// arcBudget is the most arcs that an update may read, as a few changes can still set off a lot of work. It reads an
// arc for about four times what a full run does, and each relationship is two, so this allows twice a full run's time.
func arcBudget(tx *storage.Tx) int { return 2_000_000 + tx.RelCount() }

func (c *Clustering) saveLog() {
	log := c.array(logArray)
	switch {
	case c.Lost:
		c.dropLog()
	case len(c.fresh.links)+len(c.fresh.nodes) > 0:
		b := varint.Append(varint.Append(nil, uint32(len(c.fresh.nodes))), c.fresh.nodes...)
		b = varint.Append(b, uint32(len(c.fresh.links)))
		for _, link := range c.fresh.links {
			b = varint.Append(b, link.U, link.V)
			if link.Before.Present {
				b = varint.AppendFloats(append(b, 1), link.Before.Weight, link.Before.Forward)
			} else {
				b = append(b, 0)
			}
		}
		texts{log}.Set(uint32(log.Len()), string(b))
	}
}

func (c *Clustering) dropLog() {
	c.fresh = (notes{})
	if c.array(logArray).Len() > 0 {
		c.tx.DropTables(c.prefix() + logArray)
	}
}

// clearPending notes that the latest version is up to date.
func (c *Clustering) clearPending() {
	c.dropLog()
	c.Pending, c.Logged, c.Lost = 0, 0, false
}

// readLog returns each noted link and node once, in order.
func (c *Clustering) readLog() notes {
	var all notes
	for r := readBytes(c.array(logArray)); r.More(); {
		for range r.Int() {
			all.nodes = append(all.nodes, r.Uint32())
		}
		for range r.Int() {
			link := incremental.EdgeChange{U: r.Uint32(), V: r.Uint32()}
			if r.Int() != 0 {
				link.Before = incremental.Link{Present: true, Weight: r.Float(), Forward: r.Float()}
			}
			all.links = append(all.links, link)
		}
	}
	all.nodes, all.links = append(all.nodes, c.fresh.nodes...), append(all.links, c.fresh.links...)
	slices.Sort(all.nodes)
	// The first note of a link has its state at the latest version.
	slices.SortStableFunc(all.links, func(a, b incremental.EdgeChange) int { return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V)) })
	all.links = slices.CompactFunc(all.links, func(a, b incremental.EdgeChange) bool { return a.U == b.U && a.V == b.V })
	all.nodes = slices.Compact(all.nodes)
	return all
}

// netChange compares the noted places with the latest version.
func (c *Clustering) netChange(noted notes, latest *incremental.Clustering, view *subgraph.View) (change incremental.Change) {
	for _, link := range noted.links {
		link.After = view.Link(link.U, link.V)
		if link.After != link.Before {
			change.Edges = append(change.Edges, link)
		}
	}
	key := c.key()
	for _, node := range noted.nodes {
		had, has := latest.Label(node), view.Has(node)
		if had == nil && has {
			change.Added = append(change.Added, node)
		} else if had != nil && !has {
			change.Removed = append(change.Removed, node)
		}
		if ids, _ := c.parseLabel(c.tx.NodeProperty(node, key)); has && !slices.Equal(ids, had) {
			change.Edits = append(change.Edits, incremental.Edit{Node: node, IDs: ids})
		}
	}
	return change
}
