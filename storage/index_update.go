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
		var change indexChange
		for j := range count {
			if r := at(j); ix.coversType(r.Type) {
				old, now := keys(ix, r)
				change.replace(ix, relElement(r), old, now, count-j)
			}
		}
		if err := ix.update(ctx, tx, change); err != nil {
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
		repeats := i > 0 && value.Equivalent(added.at(i-1).key, key) || ix.holds(tx, key, 1)
		if !repeats {
			continue
		}
		if !tx.together || len(ix.Keys) == 1 {
			return ix.duplicate(tx, key)
		}
		tx.repeated = append(tx.repeated, repeatedKey{ix.Name, key})
	}
	return cmp.Or(ix.change(ctx, tx, added, false), tx.Err())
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
