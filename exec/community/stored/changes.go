package stored

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// comparison finds what a transaction, or a move of the window, has done to one clustering's subgraph. It sees the hubs'
// edges too.
type comparison struct {
	*Clustering
	earlier     *storage.Tx
	before, now *subgraph.View
	label       storage.KeyID
	inputs      []storage.KeyID
	room        int64                    // the items that the log may still take
	edges       []incremental.EdgeChange // those that it has noted, whose earlier links finish reads
	rels        [2][]storage.Rel
}

// noteChanges adds the transaction's changes to the pending ones.
func (c *Clustering) noteChanges(ctx context.Context) error {
	if !slices.ContainsFunc(c.tx.Indexes(), func(ix storage.Index) bool { return ix.Name == c.indexName() }) {
		return diag.New(diag.Constraint, "", "the clustering %s needs its index %s", c.Property, c.indexName()).
			WithHint("CALL clustering.drop(%s) removes both", value.String(c.Property))
	}
	changes := c.tx.Changes()
	if len(changes.Rels)+len(changes.Nodes)+len(changes.Properties) == 0 && !changes.Overflow {
		return nil
	}
	d := c.compare(c.tx.Before(), c.Selection)
	if changes.Overflow {
		return d.finish(ctx, d.compareAll(ctx))
	}
	return d.finish(ctx, d.compareTouched(changes))
}

// compare starts a comparison of an earlier state and selection with the present ones.
func (c *Clustering) compare(earlier *storage.Tx, selection subgraph.Selection) *comparison {
	return &comparison{
		Clustering: c, earlier: earlier, label: c.key(), inputs: c.keysOf(c.Inputs), room: logLimit(c.tx) - c.Logged,
		before: subgraph.Open(earlier, selection.WithHubs()), now: subgraph.Open(c.tx, c.Selection.WithHubs()),
	}
}

func (c *Clustering) keysOf(properties []string) (keys []storage.KeyID) {
	for _, name := range properties {
		if key, known := c.tx.Key(name); known {
			keys = append(keys, key)
		}
	}
	return keys
}

// finish logs the edges, and passes on the comparison's error. Where a filter or the window has failed, a full run will
// report that.
func (d *comparison) finish(ctx context.Context, err error) error {
	if d.now.Undecided() {
		d.Pending++
		d.loseLog()
	}
	if err != nil || d.LogLost {
		return err
	}
	err = d.before.Spread(ctx, len(d.edges), func(before *subgraph.View, from, to int) {
		for i := from; i < to; i++ {
			d.edges[i].Before = before.Link(d.edges[i].U, d.edges[i].V)
		}
	})
	d.unlogged.edges = append(d.unlogged.edges, d.edges...)
	return err
}

func (d *comparison) compareTouched(changes storage.Changes) error {
	rels := slices.Clone(changes.Rels)
	slices.SortFunc(rels, func(a, b storage.Rel) int { return cmp.Compare(a.ID, b.ID) })
	for _, r := range slices.Compact(rels) {
		d.compareRel(r, d.before.HasRel(r), d.now.HasRel(r))
	}
	nodes := slices.Clone(changes.Nodes)
	filtered := d.keysOf(d.Selection.NodeFilterProperties())
	for _, set := range changes.Properties {
		if set.Key == d.label || slices.Contains(d.inputs, set.Key) || slices.Contains(filtered, set.Key) {
			nodes = append(nodes, set.Node)
		}
	}
	slices.Sort(nodes)
	for _, node := range slices.Compact(nodes) {
		if err := d.compareNode(node); err != nil {
			return err
		}
	}
	return nil
}

// compareAll serves a transaction too large to have been tracked, which may still have left the subgraph as it was.
func (d *comparison) compareAll(ctx context.Context) error {
	for node := range d.tx.NodeLimit() {
		if node%storage.ChunkNodes == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := d.compareNode(node); err != nil {
			return err
		}
		for i, view := range [...]*subgraph.View{d.before, d.now} {
			d.rels[i] = d.rels[i][:0]
			if view.Has(node) {
				d.rels[i] = view.AppendRels(d.rels[i], node, storage.Out)
			}
		}
		for had, has := d.rels[0], d.rels[1]; len(had)+len(has) > 0; {
			switch {
			case len(had) > 0 && len(has) > 0 && had[0] == has[0]:
				d.compareRel(had[0], true, true)
				had, has = had[1:], has[1:]
			case len(has) == 0 || len(had) > 0 && cmp.Or(cmp.Compare(had[0].Target, has[0].Target), cmp.Compare(had[0].ID, has[0].ID)) < 0:
				d.compareRel(had[0], true, false)
				had = had[1:]
			default:
				d.compareRel(has[0], false, true)
				has = has[1:]
			}
		}
	}
	return nil
}

func (d *comparison) compareRel(r storage.Rel, had, has bool) {
	if had != has || has && math.Float64bits(d.before.StatedWeight(r)) != math.Float64bits(d.now.StatedWeight(r)) {
		d.Pending++
		d.noteEdge(r.Source, r.Target)
	}
}

func (d *comparison) compareNode(node uint32) error {
	had, has := d.before.Has(node), d.now.Has(node)
	differs := func(key storage.KeyID) bool {
		return !value.Identical(d.earlier.NodeProperty(node, key), d.tx.NodeProperty(node, key))
	}
	wasMember, isMember := had && !d.before.IsLinker(node), has && !d.now.IsLinker(node)
	edited := isMember && differs(d.label)
	if edited || isMember && !wasMember {
		if err := d.checkLabel(node, edited); err != nil {
			return err
		}
	}
	if wasMember && !isMember && !differs(d.label) {
		d.departed = append(d.departed, node)
	}
	if had && has && slices.ContainsFunc(d.inputs, differs) {
		d.loseLog()
	} else if had == has && wasMember == isMember && !edited {
		return nil
	}
	d.Pending++
	if d.reserve() {
		d.unlogged.nodes = append(d.unlogged.nodes, node)
	}
	// A node that enters or leaves by its labels or properties takes along relationships that were not touched themselves.
	if had != has && d.earlier.NodeExists(node) && d.tx.NodeExists(node) && !d.LogLost {
		view := d.now
		if had {
			view = d.before
		}
		for _, neighbor := range view.Neighbors([]uint32{node}, node) {
			d.noteEdge(node, neighbor)
		}
	}
	return nil
}

// checkLabel refuses a value that cannot be a label, on a node of the subgraph that was given it or has brought it in.
func (d *comparison) checkLabel(node uint32, edited bool) error {
	label := d.tx.NodeProperty(node, d.label)
	if _, fits := d.parseLabel(label); fits {
		return nil
	}
	wanted := "an integer"
	if d.Overlapping {
		wanted = "a list of integers"
	}
	err := diag.New(diag.Type, "", "%s is a clustering, so on %s it must be %s, not %.80s", d.Property, d.tx.DescribeNode(node), wanted, label)
	if !edited {
		return err.WithHint("the node is entering the clustering's subgraph, so move the value to another property first")
	}
	return err.WithHint("CALL clustering.drop(%s, {keepLabels: true}) makes it a plain property", value.String(d.Property))
}

func (d *comparison) noteEdge(a, b uint32) {
	u, v := min(a, b), max(a, b)
	if last := len(d.edges) - 1; last >= 0 && d.edges[last].U == u && d.edges[last].V == v {
		return
	}
	if d.reserve() {
		d.edges = append(d.edges, incremental.EdgeChange{U: u, V: v})
	}
}

// reserve makes room for one item in the log, or gives the log up.
func (d *comparison) reserve() bool {
	d.room--
	if d.room < 0 {
		d.loseLog()
	}
	if !d.LogLost {
		d.Logged++
	}
	return !d.LogLost
}

// loseLog gives up the log, so that the next update is a full run.
func (c *Clustering) loseLog() {
	c.LogLost = true
	c.unlogged = logItems{}
}
