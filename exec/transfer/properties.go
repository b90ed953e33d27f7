package transfer

import (
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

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
