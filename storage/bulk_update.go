package storage

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/internal/value"
)

// SetRelProperties is [Tx.SetRelProperty] for several properties of many relationships, which must exist and be in
// strictly increasing order of number. A column's rows are places in rels. It edits each chunk once.
func (tx *Tx) SetRelProperties(ctx context.Context, rels []Rel, properties []RelColumn) error {
	if err := tx.writeError(); err != nil || len(rels) == 0 {
		return err
	}
	for i, r := range rels {
		if i > 0 && r.ID <= rels[i-1].ID {
			panic("storage: SetRelProperties needs relationships in increasing order")
		}
		tx.noteRel(r)
	}
	before := tx.Freeze()
	number := func(i int) uint32 { return rels[i].ID }
	for _, property := range properties {
		if _, err := tx.relProps.setEach(ctx, tx, property.Key, len(rels), number, property.At); err != nil {
			return cmp.Or(tx.Err(), err)
		}
	}
	return tx.reindexRels(ctx, len(rels), func(i int) Rel { return rels[i] }, func(ix *index, r Rel) (old, now value.Value) {
		return ix.keyOf(before, r.ID), ix.keyOf(tx, r.ID)
	})
}
