package stored

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// MoveWindow gives the clustering's window other bounds. The relationships that enter and leave are pending changes.
func (c *Clustering) MoveWindow(ctx context.Context, from, to value.Value) error {
	old := c.Selection
	if old.Window.Property == "" {
		return diag.New(diag.Argument, "", "the clustering %s has no window to move", c.Property).
			WithHint("write it again with one, such as {window: {property: 'at', from: date('2024-03-01')}}")
	}
	window := subgraph.Window{Property: old.Window.Property, From: from, To: to}
	if err := window.Check(); err != nil || window.Equal(old.Window) {
		return err
	}
	moved := c.Definition
	moved.Selection.Window = window
	moved.Config = value.Map(append(slices.Clone(c.Config.Fields()), value.Field{Key: "window", Value: window.Setting()}))
	c.Define(moved)
	if err := c.indexWindow(ctx); err != nil {
		return err
	}
	if err := c.compareWindows(ctx, old); err != nil {
		return err
	}
	if c.Pending == 0 { // no update will follow
		c.recordMovedWindow()
	}
	return nil
}

// recordMovedWindow makes a version with the same labels, if the latest has other bounds than the clustering.
func (c *Clustering) recordMovedWindow() {
	window := c.Selection.Window
	if window.Property == "" {
		return
	}
	if latest := c.Record(c.Version); !window.Equal(subgraph.Window{Property: window.Property, From: latest.From, To: latest.To}) {
		c.record(incremental.NoOutcome())
	}
}

// compareWindows notes the changes from an old selection that differs only in its window's bounds.
func (c *Clustering) compareWindows(ctx context.Context, old subgraph.Selection) error {
	d := c.compare(c.tx, old)
	if ranges, found := old.Window.Crossed(c.Selection.Window); found {
		return d.finish(ctx, d.compareRanges(ctx, ranges))
	}
	// Bounds of a new type must suit the values, or every later update would fail.
	if err := d.finish(ctx, d.compareAll(ctx)); err != nil || !d.now.Undecided() {
		return err
	}
	return d.now.Err()
}

// compareRanges compares the relationships whose place in time is in some ranges.
func (d *comparison) compareRanges(ctx context.Context, ranges []storage.Range) error {
	key, known := d.tx.Key(d.Selection.Window.Property)
	if !known {
		return nil
	}
	var crossed []storage.Rel
	for _, relType := range d.types() {
		for _, r := range ranges {
			for _, rel := range d.tx.RelsInRange(relType, key, r) {
				crossed = append(crossed, rel)
			}
		}
	}
	// In this order, the graph is read from one end to the other.
	slices.SortFunc(crossed, func(a, b storage.Rel) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target))
	})
	for _, rel := range crossed {
		if err := ctx.Err(); err != nil {
			return err
		}
		d.compareRel(rel, d.before.Passes(rel), d.now.Passes(rel))
	}
	return nil
}

// types returns the chosen types of relationship that the graph has.
func (c *Clustering) types() (types []storage.TypeID) {
	for i, name := range c.tx.TypeNames() {
		if c.Selection.Types == nil || slices.Contains(c.Selection.Types, name) {
			types = append(types, storage.TypeID(i))
		}
	}
	return types
}

func (c *Clustering) windowIndexName(relType storage.TypeID) string {
	return c.indexName() + ":window:" + c.tx.TypeNames()[relType]
}

// indexWindow makes sure that each chosen type has an index on the window's property, and drops the clustering's other
// indexes of relationships. An index that somebody else made serves too.
func (c *Clustering) indexWindow(ctx context.Context) error {
	var types []storage.TypeID
	var keys []storage.KeyID
	if property := c.Selection.Window.Property; property != "" {
		types, keys = c.types(), []storage.KeyID{c.tx.MakeKey(property)}
	}
	serves := func(ix storage.Index) bool { return slices.Contains(types, ix.Type) && slices.Equal(ix.Keys, keys) }
	if err := c.dropWindowIndexes(serves); err != nil {
		return err
	}
	for _, relType := range types {
		if slices.ContainsFunc(c.tx.Indexes(), func(ix storage.Index) bool { return ix.OfRels && ix.Type == relType && serves(ix) }) {
			continue
		}
		if err := c.tx.CreateIndex(ctx, storage.Index{Name: c.windowIndexName(relType), OfRels: true, Type: relType, Keys: keys}); err != nil {
			return err
		}
	}
	return nil
}

func (c *Clustering) dropWindowIndexes(keep func(storage.Index) bool) error {
	for _, ix := range c.tx.Indexes() {
		if ix.OfRels && ix.Name == c.windowIndexName(ix.Type) && !keep(ix) {
			if err := c.tx.DropIndex(ix.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
