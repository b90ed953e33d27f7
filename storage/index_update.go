package storage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// indexChange gathers the edits to one index.
type indexChange struct{ removed, added postingList }

// replace notes that an element's key changes. About expected elements' keys will do so in all.
func (c *indexChange) replace(ix *index, e element, old, now value.Value, expected int) {
	if !value.Equivalent(old, now) {
		c.removed.add(ix, e, old, expected)
		c.added.add(ix, e, now, expected)
	}
}

// reindex moves one element in every index, from the old key that keys gives for the index to the new.
func (tx *Tx) reindex(e element, keys func(*index) (old, now value.Value)) error {
	for i := range tx.indexes {
		ix := &tx.indexes[i]
		old, now := keys(ix)
		if old.IsNull() && now.IsNull() {
			continue
		}
		var change indexChange
		change.replace(ix, e, old, now, 1)
		if err := ix.update(context.Background(), tx, change); err != nil {
			return err
		}
	}
	return tx.Err()
}

// reindexRels is reindex for count relationships at once, of which at gives each.
func (tx *Tx) reindexRels(ctx context.Context, count int, at func(i int) Rel, keys func(*index, Rel) (old, now value.Value)) error {
	for i := range tx.indexes {
		ix := &tx.indexes[i]
		if !ix.OfRels {
			continue
		}
		err := tx.changeIndex(ctx, ix, func(change *indexChange) {
			for j := range count {
				if r := at(j); ix.coversType(r.Type) {
					old, now := keys(ix, r)
					change.replace(ix, relElement(r), old, now, count-j)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return tx.Err()
}

// changeIndex makes the edits that gather lists, at once or else when [Tx.WriteInParts] ends.
func (tx *Tx) changeIndex(ctx context.Context, ix *index, gather func(*indexChange)) error {
	change := tx.indexChanges[ix.Name]
	if change == nil {
		change = new(indexChange)
		change.removed.staging, change.added.staging = tx.staging, tx.staging
	}
	gather(change)
	if tx.indexChanges == nil {
		return ix.update(ctx, tx, *change)
	}
	tx.indexChanges[ix.Name] = change
	return cmp.Or(change.removed.err, change.added.err)
}

// WriteInParts calls write, and only when it returns changes the indexes for the bulk writes that it made. So one write that
// is cut into parts has the result, the cost and the errors of the whole. No two parts may change one element's key.
func (tx *Tx) WriteInParts(ctx context.Context, write func() error) error {
	tx.indexChanges = map[string]*indexChange{}
	defer func() { tx.indexChanges = nil }()
	err := write()
	for i := 0; i < len(tx.indexes) && err == nil; i++ {
		if ix := &tx.indexes[i]; tx.indexChanges[ix.Name] != nil {
			err = ix.update(ctx, tx, *tx.indexChanges[ix.Name])
		}
	}
	return cmp.Or(err, tx.Err())
}

func (ix *index) update(ctx context.Context, tx *Tx, change indexChange) error {
	err := change.removed.inOrder(ctx, ix, func(removed *postingList) error { return ix.change(ctx, tx, removed, true) })
	if err != nil {
		return err
	}
	wasEmpty, previous := ix.count == 0, value.Null
	return change.added.inOrder(ctx, ix, func(added *postingList) error {
		for i := 0; i < added.size() && ix.Unique; i++ {
			key := added.at(i).key
			repeats := value.Equivalent(previous, key) || !wasEmpty && ix.holds(tx, key, 1)
			previous = key
			if !repeats {
				continue
			}
			if !tx.together || len(ix.Keys) == 1 {
				return ix.duplicate(tx, key)
			}
			tx.repeated = append(tx.repeated, repeatedKey{ix.Name, key})
		}
		return cmp.Or(ix.change(ctx, tx, added, false), tx.Err())
	})
}

// repeatedKey is a key that a unique index has held twice.
type repeatedKey struct {
	index string
	key   value.Value
}

// WriteTogether calls write, and checks uniqueness over several properties only when it returns. Properties are set one
// at a time, so on the way an element may pass through the values of another.
func (tx *Tx) WriteTogether(write func() error) error {
	if tx.together {
		return write()
	}
	tx.together = true
	defer func() { tx.together, tx.repeated = false, nil }()
	if err := write(); err != nil {
		return err
	}
	for _, repeated := range tx.repeated {
		if ix := tx.findIndex(repeated.index); ix != nil && ix.holds(tx, repeated.key, 2) {
			return ix.duplicate(tx, repeated.key)
		}
	}
	return nil
}

// holds reports whether the index has at least so many elements under key.
func (ix *index) holds(tx *Tx, key value.Value, least int) bool {
	if ix.count < least {
		return false
	}
	ix.scan(tx, key, func(p posting) bool {
		if !value.Equivalent(p.key, key) {
			return false
		}
		least--
		return least > 0
	})
	return least == 0
}

func (ix *index) duplicate(tx *Tx, key value.Value) error {
	values, rule := []value.Value{key}, "unique"
	if len(ix.Keys) > 1 {
		values, rule = key.List(), "unique together"
	}
	properties := make([]string, len(values))
	for i, v := range values {
		properties[i] = fmt.Sprintf("the %s %.200s", tx.KeyNames()[ix.Keys[i]], v)
	}
	err := diag.New(diag.Unique, "UniquenessViolation", "two %s would have %s, which must be %s",
		ix.subject(tx), strings.Join(properties, " and "), rule)
	err.Cause = &DuplicateError{Keys: ix.Keys, Values: values}
	return err
}

// DuplicateError is the cause of a breach of uniqueness: the values that two elements would share.
type DuplicateError struct {
	Keys   []KeyID
	Values []value.Value
}

func (*DuplicateError) Error() string { return "duplicate values" }

// subject names what the index covers, in the plural.
func (ix *index) subject(tx *Tx) string {
	switch {
	case ix.OfRels:
		return tx.TypeNames()[ix.Type] + " relationships"
	case ix.Label == AnyLabel:
		return "nodes"
	}
	return tx.LabelNames()[ix.Label] + " nodes"
}
