package transfer

import (
	"slices"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// setNodeProperties stores the values that the files give. An empty cell leaves a stored value alone.
func (l *loader) setNodeProperties() error {
	for _, set := range l.graph.Nodes {
		if err := l.conformNodes(set); err != nil {
			return err
		}
		if len(set.Numbers) == 0 {
			continue
		}
		if err := l.toNodes(set.Numbers); err != nil {
			return err
		}
		for _, column := range set.Columns {
			if err := l.tx.WriteInParts(l.ctx, func() error { return l.setColumn(set.Numbers, column) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// setColumn stores a column whose rows describe some nodes, a part at a time.
func (l *loader) setColumn(nodes []storage.NodeID, column *records.Column) error {
	const workBytes = 24
	cut := l.room.Cut(nodes, workBytes+column.Bytes()/len(nodes))
	l.room.Hold(int64(cut.Bytes), "the import, with the rows of some neighbouring nodes,")
	defer l.room.Release(int64(cut.Bytes))
	if len(cut.Sizes) == 1 {
		return l.setPart(nodes, column)
	}
	parts, columns := spill.Split(l.room, cut, nodes, nodes), column.Split(cut, nodes)
	for i := range parts {
		if err := l.setPart(parts[i], columns[i]); err != nil {
			return err
		}
		spill.Drop(l.room, &parts[i])
		columns[i].Free()
	}
	return nil
}

func (l *loader) setPart(described []storage.NodeID, column *records.Column) error {
	entries := make([]uint64, 0, column.Entries()) // the node, above its row
	for row := range column.Rows() {
		entries = append(entries, uint64(described[row])<<32|uint64(row))
	}
	slices.Sort(entries)
	slices.Reverse(entries) // so that a node's last row is kept
	entries = slices.CompactFunc(entries, func(a, b uint64) bool { return a>>32 == b>>32 })
	slices.Reverse(entries)
	if l.graph.Merge {
		entries = l.keepChanges(column, entries)
	}
	nodes := make([]storage.NodeID, len(entries))
	for i, entry := range entries {
		nodes[i] = storage.NodeID(entry >> 32)
	}
	return l.setProperty(column.Name, nodes, func(i int) value.Value { return column.At(int(uint32(entries[i]))) })
}

// setProperty stores a column on nodes that are in increasing order and have their labels. It refuses a clustering's
// property, as the next update would take the values for edited labels and replace them.
func (l *loader) setProperty(name string, nodes []storage.NodeID, at func(i int) value.Value) error {
	if node, owned := stored.Owned(l.tx, name, nodes); owned {
		return diag.New(diag.Constraint, "", "the column %s has the name of a clustering that covers %s, whose next update would replace its values",
			name, l.tx.DescribeNode(node)).WithHint("%s", l.otherName(name))
	}
	_, err := l.tx.SetNodeProperties(l.ctx, l.tx.MakeKey(name), nodes, at)
	return err
}

// otherName says how to keep both a column and the clustering of that name.
func (l *loader) otherName(name string) string {
	switch {
	case l.graph == nil:
		return "add the graph to another database, or under a label that the clustering does not cover"
	case name == l.names.IDProperty:
		return "store the ids under another name with --id-property"
	}
	return "give the column another name, such as " + name + "_imported: in the file or, for a table, by listing all of its titles with --columns"
}
