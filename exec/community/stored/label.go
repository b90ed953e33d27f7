package stored

import (
	"slices"

	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// Labeller returns a function that gives the label of each node of a full run. It is safe for concurrent use.
func Labeller(found incremental.Found, ids []int64) func(v int) value.Value {
	if !found.Overlapping {
		return func(v int) value.Value { return value.Int(ids[found.Partition[v]]) }
	}
	of := found.Memberships()
	return func(v int) value.Value {
		items := make([]value.Value, len(of(v)))
		for i, community := range of(v) {
			items[i] = value.Int(ids[community])
		}
		slices.SortFunc(items, value.Order)
		return value.List(items)
	}
}

// Label spells a node's ids as its property holds them: nil as null, and one id of a partition as an integer.
func Label(ids []int64, overlapping bool) value.Value {
	if ids == nil {
		return value.Null
	}
	if len(ids) == 1 && !overlapping {
		return value.Int(ids[0])
	}
	items := make([]value.Value, len(ids))
	for i, id := range ids {
		items[i] = value.Int(id)
	}
	return value.List(items)
}

// parseLabel is the inverse of [Label]. It reports whether the label is of the clustering's type.
func (c *Clustering) parseLabel(label value.Value) (ids []int64, fits bool) {
	if label.IsNull() {
		return nil, true
	}
	if !c.Overlapping {
		return []int64{label.Int()}, label.Kind() == value.KindInt
	}
	for _, item := range label.List() {
		if item.Kind() != value.KindInt {
			return nil, false
		}
		ids = append(ids, item.Int())
	}
	slices.Sort(ids)
	return slices.Compact(ids), label.Kind() == value.KindList
}
