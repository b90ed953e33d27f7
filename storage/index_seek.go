package storage

import (
	"iter"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// Range is the values from From up to To that are of a kind to be compared with them. A null bound is absent.
type Range struct {
	From, To value.Value
	// Closed includes To itself.
	Closed bool
	// Leading is for an index on several properties. The bounds are those of the last, and the others have these values.
	Leading []value.Value
}

// leastValue comes before all others in [value.Order].
var leastValue = value.Map(nil)

// start returns a key that no key of the range comes before, and from which they all follow without a gap.
func (r *Range) start() value.Value {
	from := r.From
	switch {
	case from.IsNull() && r.To.IsNull():
		from = leastValue
	case from.IsNull():
		from = value.LeastLike(r.To)
	}
	if len(r.Leading) == 0 {
		return from
	}
	return value.List(append(slices.Clip(r.Leading), from))
}

// reaches reports whether a key that is not before the start is in the range. It returns the last property's value.
func (r *Range) reaches(key value.Value) (last value.Value, within bool) {
	last = key
	if count := len(r.Leading); count > 0 {
		values := key.List()
		if len(values) != count+1 || !slices.EqualFunc(values[:count], r.Leading, value.Equivalent) {
			return value.Null, false
		}
		last = values[count]
	}
	if !canBound(r.From, last) || !canBound(r.To, last) {
		return last, false
	}
	order := value.Order(last, r.To) // null comes after every value
	return last, order < 0 || order == 0 && r.Closed
}

// canBound reports whether a bound is absent or can be compared with v.
func canBound(bound, v value.Value) bool {
	if bound.Kind() == value.KindFloat || v.Kind() == value.KindFloat && bound.IsNumber() {
		return v.IsNumber() && !math.IsNaN(v.Float()) && !math.IsNaN(bound.Float())
	}
	return bound.IsNull() || bound.Kind() == v.Kind()
}

// Seek appends, in increasing order, the nodes that an index holds under key.
func (tx *Tx) Seek(dst []NodeID, name string, key value.Value) []NodeID {
	tx.requireIndex(name).scan(tx, key, func(p posting) bool {
		if !value.Equivalent(p.key, key) {
			return false
		}
		dst = append(dst, p.id)
		return true
	})
	return dst
}

// SeekFrom yields, in order, an index's nodes whose keys are not before from. The index must not change meanwhile.
func (tx *Tx) SeekFrom(name string, from value.Value) iter.Seq2[value.Value, NodeID] {
	return func(yield func(value.Value, NodeID) bool) {
		tx.requireIndex(name).scan(tx, from, func(p posting) bool { return yield(p.key, p.id) })
	}
}

// SeekNodes yields the nodes that an index holds in a range, by value and then by number, each with the value of the
// index's last property. The index must not change meanwhile.
func (tx *Tx) SeekNodes(name string, r Range) iter.Seq2[value.Value, NodeID] {
	return func(yield func(value.Value, NodeID) bool) {
		tx.requireIndex(name).scan(tx, r.start(), func(p posting) bool {
			v, within := r.reaches(p.key)
			return within && yield(v, p.id)
		})
	}
}

// SeekRels is [Tx.SeekNodes] for an index of relationships. It reads nothing but the index.
func (tx *Tx) SeekRels(name string, r Range) iter.Seq2[value.Value, Rel] {
	return func(yield func(value.Value, Rel) bool) {
		ix := tx.requireIndex(name)
		ix.scan(tx, r.start(), func(p posting) bool {
			v, within := r.reaches(p.key)
			return within && yield(v, p.rel(ix.Type))
		})
	}
}

// RelsInRange yields the relationships of a type whose property lies in a range, with its value, in no set order.
// With an index on just that property it costs what it yields, and without one it reads every relationship.
// Nothing may be written meanwhile.
func (tx *Tx) RelsInRange(t TypeID, key KeyID, r Range) iter.Seq2[value.Value, Rel] {
	for i := range tx.indexes {
		if ix := &tx.indexes[i]; ix.coversType(t) && len(ix.Keys) == 1 && ix.reads(key) {
			return tx.SeekRels(ix.Name, r)
		}
	}
	return func(yield func(value.Value, Rel) bool) {
		start := r.start()
		for rel := range tx.relsOfType(t) {
			v, within := r.reaches(tx.RelProperty(rel.ID, key))
			if within && !v.IsNull() && value.Order(v, start) >= 0 && !yield(v, rel) {
				return
			}
		}
	}
}

// EstimateRange returns about how many entries an index has in a range, without reading them. It counts in whole
// leaves, so it gives 0 for many a range of under some thousands.
func (tx *Tx) EstimateRange(name string, r Range) int {
	return tx.requireIndex(name).estimate(tx, r.start(), func(key value.Value) bool {
		_, within := r.reaches(key)
		return within
	})
}

var noIndex = newIndex(Index{}, tableHeader{})

// requireIndex returns an index. If there is none of that name, the transaction fails and the index is empty.
func (tx *Tx) requireIndex(name string) *index {
	ix := tx.findIndex(name)
	if ix == nil {
		tx.fail(noSuchIndex(name))
		return &noIndex
	}
	return ix
}
