package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// NodeLimit returns a number above that of every node. Deleted nodes leave gaps below it.
func (tx *Tx) NodeLimit() NodeID { return tx.nodeLimit }

// NodeCount returns the number of nodes.
func (tx *Tx) NodeCount() int { return tx.nodes.count }

// LabelCount returns the number of nodes that have a label.
func (tx *Tx) LabelCount(label LabelID) int {
	count := 0
	for set, members := range tx.labelSetCounts {
		if slices.Contains(tx.names.labelSets[set], label) {
			count += members
		}
	}
	return count
}

// NodeExists reports whether a node has been created and not deleted.
func (tx *Tx) NodeExists(node NodeID) bool { return !tx.nodes.get(tx, node).IsNull() }

// Labels returns a node's labels in increasing order. The caller must not change them.
func (tx *Tx) Labels(node NodeID) []LabelID { return tx.names.labelsOf(tx.nodes.get(tx, node)) }

// HasLabel reports whether a node has a label.
func (tx *Tx) HasLabel(node NodeID, label LabelID) bool {
	return slices.Contains(tx.Labels(node), label)
}

// AppendNodes appends the nodes from from up to to that have all the labels.
func (tx *Tx) AppendNodes(dst []NodeID, from, to NodeID, labels []LabelID) []NodeID {
	wanted := func(set value.Value) bool {
		has := tx.names.labelsOf(set)
		return !set.IsNull() && !slices.ContainsFunc(labels, func(l LabelID) bool { return !slices.Contains(has, l) })
	}
	for to = min(to, tx.nodeLimit); from < to; {
		first := from / columnSlots * columnSlots
		c, end := tx.nodes.chunk(tx, from/columnSlots), min(first+columnSlots, to)
		if set, uniform := c.base.Constant(); uniform && len(c.patch) == 0 {
			if last := min(end, first+uint32(c.size)); wanted(set) && from < last {
				dst = appendRun(dst, from, last)
			}
		} else {
			for node := from; node < end; node++ {
				if wanted(tx.nodes.get(tx, node)) {
					dst = append(dst, node)
				}
			}
		}
		from = end
	}
	return dst
}

func appendRun(dst []NodeID, from, to NodeID) []NodeID {
	start := len(dst)
	dst = slices.Grow(dst, int(to-from))[:start+int(to-from)]
	run := dst[start:]
	for i := range run {
		run[i] = from + NodeID(i)
	}
	return dst
}

// CreateNode adds a node.
func (tx *Tx) CreateNode(labels []LabelID) (NodeID, error) {
	node, set, err := tx.numberNodes(1, labels)
	if err == nil {
		tx.nodes.set(tx, node, set)
	}
	return node, cmp.Or(err, tx.Err())
}

// CreateNodes adds count nodes with the same labels, numbered from first on.
func (tx *Tx) CreateNodes(ctx context.Context, count int, labels []LabelID) (first NodeID, err error) {
	first, set, err := tx.numberNodes(count, labels)
	if err == nil {
		_, err = tx.nodes.setEach(ctx, tx, count, placesFrom(first), func(int) value.Value { return set })
	}
	return first, cmp.Or(err, tx.Err())
}

func (tx *Tx) numberNodes(count int, labels []LabelID) (first NodeID, labelSet value.Value, err error) {
	if err := tx.writeError(); err != nil {
		return 0, value.Null, err
	}
	if count > int(mostNumbers-tx.nodeLimit) {
		return 0, value.Null, diag.New(diag.Limit, "", "a database can create at most %d nodes, deleted ones included", uint32(mostNumbers)).
			WithHint("export the graph and import it into a new database, which numbers the nodes afresh")
	}
	first, set := tx.nodeLimit, tx.makeLabelSet(labels)
	tx.nodeLimit += uint32(count)
	tx.labelSetCounts = addAt(tx.labelSetCounts, set, count)
	for node := first; node < tx.nodeLimit && tx.tracking(); node++ {
		tx.noteNode(node)
	}
	return first, value.Int(int64(set)), nil
}

// DeleteNode removes a node and its properties, if it is still there. It refuses one that has relationships.
func (tx *Tx) DeleteNode(node NodeID) error {
	if err := tx.writeError(); err != nil || !tx.NodeExists(node) {
		return err
	}
	if tx.Degree(node, Out, nil)+tx.Degree(node, In, nil) > 0 {
		return diag.New(diag.Constraint, "DeleteConnectedNode", "cannot delete %s, which still has relationships", tx.DescribeNode(node)).
			WithHint("DETACH DELETE removes them too")
	}
	for _, key := range tx.nodeProps.vacate(tx, node) {
		if _, err := tx.SetNodeProperty(node, key, value.Null); err != nil {
			return err
		}
	}
	tx.labelSetCounts[tx.nodes.set(tx, node, value.Null).Int()]--
	tx.noteNode(node)
	return tx.Err()
}

// AddLabel gives a node a label, and reports whether it lacked it.
func (tx *Tx) AddLabel(node NodeID, label LabelID) (changed bool, err error) {
	if err := cmp.Or(tx.writeError(), tx.requireNode(node)); err != nil || tx.HasLabel(node, label) {
		return false, err
	}
	tx.setLabels(node, append(slices.Clip(tx.Labels(node)), label))
	return true, tx.reindex(element{id: node}, func(ix *index) (old, now value.Value) {
		if !ix.OfRels && ix.Label == label {
			now = ix.keyOf(tx, node)
		}
		return old, now
	})
}

// RemoveLabel takes a label off a node, and reports whether it had it.
func (tx *Tx) RemoveLabel(node NodeID, label LabelID) (changed bool, err error) {
	if err := cmp.Or(tx.writeError(), tx.requireNode(node)); err != nil || !tx.HasLabel(node, label) {
		return false, err
	}
	tx.setLabels(node, slices.DeleteFunc(slices.Clone(tx.Labels(node)), func(l LabelID) bool { return l == label }))
	return true, tx.reindex(element{id: node}, func(ix *index) (old, now value.Value) {
		if !ix.OfRels && ix.Label == label {
			old = ix.keyOf(tx, node)
		}
		return old, now
	})
}

func (tx *Tx) setLabels(node NodeID, labels []LabelID) {
	set := tx.makeLabelSet(labels)
	tx.labelSetCounts = addAt(tx.labelSetCounts, set, 1)
	tx.labelSetCounts[tx.nodes.set(tx, node, value.Int(int64(set))).Int()]--
	tx.noteNode(node)
}

func (tx *Tx) requireNode(node NodeID) error {
	if tx.NodeExists(node) {
		return nil
	}
	return tx.deleted("node")
}

// deleted is the error for an entity that is missing, unless a failed read is why.
func (tx *Tx) deleted(what string) error {
	return cmp.Or[error](tx.Err(), diag.New(diag.EntityNotFound, "DeletedEntityAccess", "the %s has been deleted", what))
}
