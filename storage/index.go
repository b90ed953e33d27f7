package storage

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// AnyLabel makes an index cover every node.
const AnyLabel LabelID = math.MaxUint32

// Index describes an index on a property of nodes. It is ordered by [value.Order], so 1 finds 1.0.
type Index struct {
	Name  string
	Label LabelID
	Key   KeyID
	// Unique refuses any write that would give two of the nodes one value.
	Unique bool
	// Elements indexes a list under each of its items rather than as a whole.
	Elements bool
}

type index struct {
	Index
	tree
}

// Indexes returns the indexes in the order of their creation.
func (tx *Tx) Indexes() []Index {
	described := make([]Index, len(tx.indexes))
	for i := range tx.indexes {
		described[i] = tx.indexes[i].Index
	}
	return described
}

// SchemaVersion differs between any two states of an open store whose indexes differ, rolled-back ones included.
func (tx *Tx) SchemaVersion() uint64 { return tx.schemaVersion }

func (tx *Tx) findIndex(name string) *index {
	for i := range tx.indexes {
		if tx.indexes[i].Name == name {
			return &tx.indexes[i]
		}
	}
	return nil
}

// IndexSize returns the number of entries in an index.
func (tx *Tx) IndexSize(name string) int {
	if ix := tx.findIndex(name); ix != nil {
		return ix.count
	}
	return 0
}

// CreateIndex builds an index over the existing nodes.
func (tx *Tx) CreateIndex(ctx context.Context, described Index) error {
	if err := tx.writeError(); err != nil {
		return err
	}
	if tx.findIndex(described.Name) != nil {
		return diag.New(diag.Semantic, "IndexAlreadyExists", "there is already an index named %s", described.Name)
	}
	ix := index{described, tree{newTable(treeLayout, tableHeader{})}}
	if err := ix.update(ctx, tx, indexChange{added: ix.contents(tx)}); err != nil {
		return err
	}
	tx.setIndexes(append(tx.indexes, ix))
	return nil
}

// DropIndex removes an index.
func (tx *Tx) DropIndex(name string) error {
	if err := tx.writeError(); err != nil {
		return err
	}
	if tx.findIndex(name) == nil {
		return noSuchIndex(name)
	}
	tx.setIndexes(slices.DeleteFunc(tx.indexes, func(ix index) bool { return ix.Name == name }))
	return nil
}

func noSuchIndex(name string) error {
	return diag.New(diag.Semantic, "IndexNotFound", "there is no index named %s", name)
}

func (tx *Tx) setIndexes(indexes []index) {
	tx.indexes, tx.schemaVersion, tx.changed = indexes, uint64(tx.store.nextEpoch()), true
}

// Seek appends, in increasing order, the nodes that an index holds under v.
func (tx *Tx) Seek(dst []NodeID, name string, v value.Value) []NodeID {
	tx.scanIndex(name, v, func(key value.Value, node NodeID) bool {
		if !value.Equivalent(key, v) {
			return false
		}
		dst = append(dst, node)
		return true
	})
	return dst
}

// SeekFrom yields, in order, an index's entries whose values are not before from. The index must not change meanwhile.
func (tx *Tx) SeekFrom(name string, from value.Value) iter.Seq2[value.Value, NodeID] {
	return func(yield func(value.Value, NodeID) bool) { tx.scanIndex(name, from, yield) }
}

func (tx *Tx) scanIndex(name string, from value.Value, yield func(value.Value, NodeID) bool) {
	if ix := tx.findIndex(name); ix != nil {
		ix.scan(tx, posting{key: from}, yield)
	} else {
		tx.fail(noSuchIndex(name))
	}
}

func (ix *index) covers(tx *Tx, node NodeID) bool {
	return ix.Label == AnyLabel || tx.HasLabel(node, ix.Label)
}

// contents returns all that the index should hold.
func (ix *index) contents(tx *Tx) (list postingList) {
	if count := tx.NodeKeyCount(ix.Key); count > 0 {
		for node, v := range tx.nodeColumns[ix.Key].all(tx) {
			if ix.covers(tx, node) {
				list.add(ix, node, v, count)
			}
		}
	}
	return list
}

// reindex moves one node in every index, from the old value that values gives for the index to the new.
func (tx *Tx) reindex(node NodeID, values func(*index) (old, now value.Value)) error {
	for i := range tx.indexes {
		ix := &tx.indexes[i]
		old, now := values(ix)
		if old.IsNull() && now.IsNull() {
			continue
		}
		var change indexChange
		change.replace(ix, node, old, now, 1)
		if err := ix.update(context.Background(), tx, change); err != nil {
			return err
		}
	}
	return tx.Err()
}

func (ix *index) update(ctx context.Context, tx *Tx, change indexChange) error {
	removed, added := &change.removed, &change.added
	if removed.size()+added.size() == 0 {
		return nil
	}
	removed.sort()
	added.sort()
	if err := ix.change(ctx, tx, removed, true); err != nil {
		return err
	}
	for i := 0; i < added.size() && ix.Unique; i++ {
		key := added.at(i).key
		if i > 0 && value.Equivalent(added.at(i-1).key, key) || ix.holds(tx, key) {
			return ix.duplicate(tx, key)
		}
	}
	return cmp.Or(ix.change(ctx, tx, added, false), tx.Err())
}

func (ix *index) holds(tx *Tx, key value.Value) (held bool) {
	if ix.count > 0 {
		ix.scan(tx, posting{key: key}, func(first value.Value, _ NodeID) bool {
			held = value.Equivalent(first, key)
			return false
		})
	}
	return held
}

func (ix *index) duplicate(tx *Tx, key value.Value) error {
	nodes := "nodes"
	if ix.Label != AnyLabel {
		nodes = tx.names.labels.list[ix.Label] + " nodes"
	}
	return diag.New(diag.Unique, "UniquenessViolation", "two %s would have the %s %.200s, which must be unique",
		nodes, tx.names.keys.list[ix.Key], key)
}
