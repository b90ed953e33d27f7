package storage

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// AnyLabel makes an index cover every node.
const AnyLabel LabelID = math.MaxUint32

// Index describes an index on properties of the nodes with a label, or of the relationships of a type.
// It is ordered by [value.Order], so 1 finds 1.0.
type Index struct {
	Name string
	// OfRels says that it covers the relationships of Type, and not the nodes with Label.
	OfRels bool
	Label  LabelID
	Type   TypeID
	// Keys is never empty, and must not be changed. With several, the index holds only the elements that have them
	// all, each under the list of its values.
	Keys []KeyID
	// Unique refuses any write that would give two of the elements the same values.
	Unique bool
	// Elements indexes a list under each of its items rather than as a whole. It is for one key.
	Elements bool
}

type index struct {
	Index
	tree
}

func newIndex(described Index, header tableHeader) index {
	ends := 0
	if described.OfRels {
		ends = len(element{}.ends)
	}
	return index{described, tree{newTable(newTreeLayout(len(described.Keys), ends), header)}}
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

// CreateIndex builds an index over the existing nodes or relationships.
func (tx *Tx) CreateIndex(ctx context.Context, described Index) error {
	if err := tx.writeError(); err != nil {
		return err
	}
	if tx.findIndex(described.Name) != nil {
		return diag.New(diag.Semantic, "IndexAlreadyExists", "there is already an index named %s", described.Name)
	}
	ix := newIndex(described, tableHeader{})
	if err := ix.update(ctx, tx, indexChange{added: ix.contents(tx)}); err != nil {
		return err
	}
	tx.setIndexes(append(tx.indexes, ix))
	return nil
}

// ClusteringIndexPrefix starts the name of an index that a clustering made for itself, and that goes with it.
const ClusteringIndexPrefix = "clustering:"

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

func (ix *index) coversNode(tx *Tx, node NodeID) bool {
	return !ix.OfRels && (ix.Label == AnyLabel || tx.HasLabel(node, ix.Label))
}

func (ix *index) coversType(t TypeID) bool { return ix.OfRels && ix.Type == t }

func (ix *index) reads(key KeyID) bool { return slices.Contains(ix.Keys, key) }

func (ix *index) properties(tx *Tx) *properties {
	if ix.OfRels {
		return &tx.relProps
	}
	return &tx.nodeProps
}

// keyOf returns what the index would hold a node or relationship under, or null.
func (ix *index) keyOf(tx *Tx, id uint32) value.Value {
	return ix.keyWith(tx, id, ix.Keys[0], ix.properties(tx).get(tx, id, ix.Keys[0]))
}

// keyWith is keyOf if one of the index's properties had the value v.
func (ix *index) keyWith(tx *Tx, id uint32, replaced KeyID, v value.Value) value.Value {
	if len(ix.Keys) == 1 || v.IsNull() {
		return v
	}
	values := make([]value.Value, len(ix.Keys))
	for i, key := range ix.Keys {
		values[i] = v
		if key != replaced {
			values[i] = ix.properties(tx).get(tx, id, key)
		}
		if values[i].IsNull() {
			return value.Null
		}
	}
	return value.List(values)
}

// contents returns all that the index should hold.
func (ix *index) contents(tx *Tx) (list postingList) {
	list.staging = tx.staging
	first := ix.Keys[0]
	count := ix.properties(tx).of(first).count()
	switch {
	case count == 0:
	case ix.OfRels:
		count = min(count, tx.TypeCount(ix.Type))
		for r := range tx.relsOfType(ix.Type) {
			list.add(ix, relElement(r), ix.keyOf(tx, r.ID), count)
		}
	default:
		for node, v := range tx.nodeProps.of(first).all(tx) {
			if ix.coversNode(tx, node) {
				list.add(ix, element{id: node}, ix.keyWith(tx, node, first, v), count)
			}
		}
	}
	return list
}
