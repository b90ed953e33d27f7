package stored

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Check verifies that each clustering's labels, sums and log agree with the graph, and its history with its labels.
func Check(ctx context.Context, tx *storage.Tx) error {
	set, err := Read(ctx, tx)
	if err != nil {
		return cmp.Or[error](tx.Err(), diag.New(diag.Damaged, "", "%v", err))
	}
	for _, c := range set.All {
		if err := c.check(ctx); err != nil {
			return cmp.Or[error](ctx.Err(), tx.Err(), diag.New(diag.Damaged, "", "the clustering %s does not fit the graph: %v", c.Property, err).
				WithHint("CALL clustering.drop(%s) and write it again", value.String(c.Property)))
		}
	}
	return tx.Err()
}

func (c *Clustering) check(ctx context.Context) error {
	if err := c.checkHistory(ctx); err != nil {
		return err
	}
	if err := c.checkAnnotations(); err != nil {
		return err
	}
	latest, view := c.open()
	noted := c.readLog()
	if behind := c.LogLost || len(noted.edges)+len(noted.nodes) > 0; behind != (c.Pending > 0) || behind && c.Live {
		return fmt.Errorf("its log does not match its %d pending changes", c.Pending)
	}
	if c.LogLost {
		return nil // nothing says how the graph has changed, and the next update starts afresh
	}
	labelled := alloc.Make[bool](view.Limit())
	key := c.key()
	isNoted := func(node uint32) bool {
		_, found := slices.BinarySearch(noted.nodes, node)
		return found
	}
	for node, ids := range latest.Labels {
		label := Label(ids, c.Overlapping)
		labelled[node] = true
		if !isNoted(node) && !value.Identical(label, c.tx.NodeProperty(node, key)) {
			return fmt.Errorf("node %d has the label %.80s in place of %.80s", node, c.tx.NodeProperty(node, key), label)
		}
	}
	inLatest := latest.Nodes()
	for node := range view.Limit() {
		if !isNoted(node) && (inLatest(node) != view.Has(node) || labelled[node] != view.IsMember(node)) {
			return fmt.Errorf("node %d entered or left it unnoticed", node)
		}
	}
	change, counts, err := c.netChange(ctx, noted, latest, view)
	if err != nil {
		return err
	}
	if err := c.checkCounts(counts, view.WithHubs()); err != nil {
		return err
	}
	return latest.Check(ctx, change.Edges)
}
