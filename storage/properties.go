package storage

import (
	"cmp"
	"context"
	"iter"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

// MaxValueBytes is the most that one property may hold. Each item of a list counts 8 bytes, plus its text.
const MaxValueBytes = 64 << 20

// NodeProperty returns a node's property, or null. A string points into the cache, so clone one that is kept long.
func (tx *Tx) NodeProperty(node NodeID, key KeyID) value.Value {
	return tx.nodeProps.get(tx, node, key)
}

// RelProperty returns a relationship's property, or null.
func (tx *Tx) RelProperty(rel value.RelID, key KeyID) value.Value {
	return tx.relProps.get(tx, rel, key)
}

// NodeProperties returns all of a node's properties as a map.
func (tx *Tx) NodeProperties(node NodeID) value.Value { return tx.nodeProps.asMap(tx, node) }

// RelProperties returns all of a relationship's properties as a map.
func (tx *Tx) RelProperties(rel value.RelID) value.Value { return tx.relProps.asMap(tx, rel) }

// SampleNodeProperty yields the values of a property, or those of some runs of nodes if there are many. It begins at a
// node, and wraps round.
func (tx *Tx) SampleNodeProperty(key KeyID, from NodeID) iter.Seq2[NodeID, value.Value] {
	return tx.nodeProps.of(key).sample(tx, from)
}

// SampleRelProperty is [Tx.SampleNodeProperty] for relationships.
func (tx *Tx) SampleRelProperty(key KeyID, from value.RelID) iter.Seq2[value.RelID, value.Value] {
	return tx.relProps.of(key).sample(tx, from)
}

// NodeKeyCount returns the number of nodes that have a property.
func (tx *Tx) NodeKeyCount(key KeyID) int { return tx.nodeProps.of(key).count() }

// RelKeyCount returns the number of relationships that have a property.
func (tx *Tx) RelKeyCount(key KeyID) int { return tx.relProps.of(key).count() }

// CommonNodeKeys returns the keys that are worth trying on any node, which leaves out those that few nodes have if there
// are many. The caller must not change them.
func (tx *Tx) CommonNodeKeys() []KeyID { return tx.nodeProps.common }

// SetNodeProperty sets a property, or removes it if v is null, and returns the value that was there.
func (tx *Tx) SetNodeProperty(node NodeID, key KeyID, v value.Value) (old value.Value, err error) {
	if err := cmp.Or(tx.writeError(), tx.requireNode(node), checkStorable(v)); err != nil {
		return value.Null, err
	}
	old = tx.nodeProps.set(tx, node, key, v)
	if value.Identical(old, v) {
		return old, tx.Err()
	}
	tx.noteProperty(node, key)
	return old, tx.reindex(element{id: node}, func(ix *index) (value.Value, value.Value) {
		if ix.reads(key) && ix.coversNode(tx, node) {
			return ix.keyWith(tx, node, key, old), ix.keyWith(tx, node, key, v)
		}
		return value.Null, value.Null
	})
}

// SetRelProperty sets a property, or removes it if v is null, and returns the value that was there.
func (tx *Tx) SetRelProperty(r Rel, key KeyID, v value.Value) (old value.Value, err error) {
	if err := cmp.Or(tx.writeError(), checkStorable(v)); err != nil {
		return value.Null, err
	}
	if !tx.RelExists(r) {
		return value.Null, tx.deleted("relationship")
	}
	old = tx.relProps.set(tx, r.ID, key, v)
	if value.Identical(old, v) {
		return old, tx.Err()
	}
	tx.noteRel(r)
	return old, tx.reindex(relElement(r), func(ix *index) (value.Value, value.Value) {
		if ix.coversType(r.Type) && ix.reads(key) {
			return ix.keyWith(tx, r.ID, key, old), ix.keyWith(tx, r.ID, key, v)
		}
		return value.Null, value.Null
	})
}

// SetNodeProperties sets one property on many nodes, given in strictly increasing order, and returns how many values
// differed. Only those are written. It calls at from several goroutines, and perhaps again for the same node.
func (tx *Tx) SetNodeProperties(ctx context.Context, key KeyID, nodes []NodeID, at func(i int) value.Value) (changed int, err error) {
	if err := tx.writeError(); err != nil {
		return 0, err
	}
	for i, node := range nodes {
		if i > 0 && node <= nodes[i-1] {
			panic("storage: SetNodeProperties needs nodes in increasing order")
		}
		if err := tx.requireNode(node); err != nil {
			return 0, err
		}
	}
	before := tx.Freeze()
	changed, err = tx.nodeProps.setEach(ctx, tx, key, len(nodes), func(i int) uint32 { return nodes[i] }, at)
	if err != nil || changed == 0 {
		return 0, cmp.Or(err, tx.Err())
	}
	for i := 0; i < len(nodes) && tx.tracking(); i++ {
		if !value.Identical(before.NodeProperty(nodes[i], key), tx.NodeProperty(nodes[i], key)) {
			tx.noteProperty(nodes[i], key)
		}
	}
	for i := range tx.indexes {
		if ix := &tx.indexes[i]; !ix.OfRels && ix.reads(key) {
			err := tx.changeIndex(ctx, ix, func(change *indexChange) {
				for _, node := range nodes {
					if ix.coversNode(tx, node) {
						change.replace(ix, element{id: node}, ix.keyOf(before, node), ix.keyOf(tx, node), changed)
					}
				}
			})
			if err != nil {
				return 0, err
			}
		}
	}
	return changed, tx.Err()
}

func checkStorable(v value.Value) error {
	if kind := v.Kind(); kind.IsStorable() && !kind.HasContents() {
		return nil
	}
	room := MaxValueBytes
	return checkNested(v, 0, &room)
}

func checkNested(v value.Value, depth int, room *int) error {
	*room -= len(v.Text()) + 8*len(v.List())
	switch {
	case !v.Kind().IsStorable():
		return diag.New(diag.Type, "InvalidPropertyType", "a property cannot hold a %s", v.Kind()).
			WithHint("it can hold a boolean, a number, a string, a date, a time, a duration, or a list of those")
	case *room < 0:
		return diag.New(diag.Limit, "", "a property can hold at most %d MiB", MaxValueBytes>>20)
	case v.Kind() == value.KindList && depth == codec.MaxNesting:
		return diag.New(diag.Limit, "", "lists in a property can nest at most %d deep", codec.MaxNesting)
	}
	for _, item := range v.List() {
		if err := checkNested(item, depth+1, room); err != nil {
			return err
		}
	}
	return nil
}
