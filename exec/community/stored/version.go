package stored

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Update answers the pending changes, and returns how many labels moved. It makes no new version if they cancel out
// and the window is the same. It returns [incremental.ErrNeedsFullRun] if they need [Clustering.Replace], as they do
// when update is nil.
func (c *Clustering) Update(ctx context.Context, update func(context.Context, *incremental.Step) error) (moved int, err error) {
	if c.LogLost {
		return 0, incremental.ErrNeedsFullRun
	}
	latest, view := c.open()
	latest.Room = max(memory.From(ctx).Room(), 1)
	noted := c.readLog()
	change, counts, err := c.netChange(ctx, noted, latest, view)
	if err = cmp.Or(err, view.Err()); err != nil {
		return 0, err
	}
	outcome := incremental.NoOutcome()
	if change.Len() > 0 {
		if update == nil {
			return 0, incremental.ErrNeedsFullRun
		}
		outcome, err = latest.Update(ctx, change, c.AlgorithmStore(), update)
		if err = cmp.Or(view.Err(), err); err != nil {
			return 0, err
		}
		c.record(outcome)
	} else {
		c.recordMovedWindow()
	}
	c.saveCounts(counts)
	c.clearPending()
	if err := c.relabel(ctx, slices.Collect(outcome.Moves), noted.nodes, latest); err != nil {
		return 0, err
	}
	return outcome.Moved, c.followUpdate(outcome.Tallies)
}

// relabel writes the labels of the nodes that moved, and puts right those of the noted nodes. It overwrites moves.
func (c *Clustering) relabel(ctx context.Context, moves []cluster.Move, noted []uint32, latest *incremental.Clustering) error {
	for _, node := range noted {
		if _, moved := slices.BinarySearchFunc(moves, node, func(m cluster.Move, node uint32) int { return cmp.Compare(m.Node, node) }); moved {
			continue
		}
		if ids := latest.Label(node); ids != nil {
			if err := c.setLabel(node, ids); err != nil {
				return err
			}
		}
	}
	// A node that has left may be gone, or hold a value of its own by now.
	moves = slices.DeleteFunc(moves, func(m cluster.Move) bool { return m.After == nil && !c.holds(m.Node, m.Before) })
	const few = 64 // a bulk write has a fixed cost
	if len(moves) > few {
		nodes := alloc.Make[storage.NodeID](len(moves))
		for i, move := range moves {
			nodes[i] = move.Node
		}
		return c.setLabels(ctx, nodes, func(i int) value.Value { return Label(moves[i].After, c.Overlapping) })
	}
	for _, move := range moves {
		if err := c.setLabel(move.Node, move.After); err != nil {
			return err
		}
	}
	return nil
}

func (c *Clustering) setLabel(node uint32, ids []int64) error {
	label := Label(ids, c.Overlapping)
	if !c.tx.NodeExists(node) || value.Identical(label, c.tx.NodeProperty(node, c.key())) {
		return nil
	}
	c.written++
	_, err := c.tx.SetNodeProperty(node, c.key(), label)
	return err
}

func (c *Clustering) setLabels(ctx context.Context, nodes []storage.NodeID, at func(i int) value.Value) error {
	changed, err := c.tx.SetNodeProperties(ctx, c.key(), nodes, at)
	c.written += changed
	return err
}

// Replace makes a version from a full run, and returns how many labels moved. The first version takes the given ids;
// later ones inherit theirs.
func (c *Clustering) Replace(
	ctx context.Context, found incremental.Found, ids []int64, merges *cluster.Dendrogram, hubs []subgraph.Hub,
) (moved int, err error) {
	places, members := found.Members()
	if err := c.unlabelAllBut(ctx, members); err != nil {
		return 0, err
	}
	if err := c.indexWindow(ctx); err != nil {
		return 0, err
	}
	c.saveHubs(hubs)
	latest, _ := c.open()
	first := c.Version == 0
	wasOverlapping := c.Overlapping
	outcome := incremental.NoOutcome()
	if first {
		err = latest.Start(ctx, found, ids)
	} else {
		ids, outcome, err = latest.Replace(ctx, found)
	}
	if err != nil {
		return 0, err
	}
	c.record(outcome)
	c.clearPending()
	if merges != nil && found.Linkers != nil {
		merges = merges.Among(places)
	}
	c.saveDendrogram(members, merges)
	if err := c.followFullRun(ctx, found); err != nil {
		return 0, err
	}
	reindex := first || wasOverlapping != c.Overlapping
	if reindex && !first {
		if err := c.tx.DropIndex(c.indexName()); err != nil {
			return 0, err
		}
	}
	label := Labeller(found, ids)
	if err := c.setLabels(ctx, members, func(i int) value.Value { return label(int(places[i])) }); err != nil || !reindex {
		return outcome.Moved, err
	}
	return outcome.Moved, c.tx.CreateIndex(ctx,
		storage.Index{Name: c.indexName(), Label: storage.AnyLabel, Keys: []storage.KeyID{c.key()}, Elements: c.Overlapping})
}
