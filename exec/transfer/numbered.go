package transfer

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// The label and the type that an import gives by default.
const DefaultLabel, DefaultType = records.DefaultLabel, records.DefaultType

// Numbered is a graph that comes from no file. Its nodes have the ids 0 to Nodes-1, and one more property.
type Numbered struct {
	Label, Type      string
	Nodes            int
	Sources, Targets []uint32
	Property         string
	At               func(id int) value.Value // called from several goroutines
}

// LoadNumbered adds a graph as [Load] would, under a label that no node has yet. It uses the edges up.
func LoadNumbered(ctx context.Context, tx *storage.Tx, g Numbered) error {
	label := tx.MakeLabel(g.Label)
	if tx.LabelCount(label) > 0 {
		return diag.New(diag.Argument, "", "there are already nodes with the label %s", g.Label).
			WithHint("give the new nodes another, as with {label: 'Planted'}, or use an empty database")
	}
	l := &loader{ctx: ctx, tx: tx, names: Names{IDProperty: records.DefaultIDProperty}, nodes: make([]storage.NodeID, g.Nodes)}
	first, err := l.createRun(g.Nodes, []storage.LabelID{label})
	if err != nil {
		return err
	}
	l.firstNew = first
	for id := range l.nodes {
		l.nodes[id] = first + storage.NodeID(id)
	}
	if err := l.setProperty(l.names.IDProperty, l.nodes, func(id int) value.Value { return value.Int(int64(id)) }); err != nil {
		return err
	}
	if err := l.setProperty(g.Property, l.nodes, g.At); err != nil {
		return err
	}
	_, err = l.constrain(g.Label)
	if err := cmp.Or(err, l.toNodes(g.Sources), l.toNodes(g.Targets)); err != nil {
		return err
	}
	return tx.CreateRels(ctx, storage.RelBatch{Sources: g.Sources, Targets: g.Targets, Type: tx.MakeType(g.Type)})
}
